package dev.saltbatch.dashboard;

import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.annotation.Order;
import org.springframework.core.codec.DecodingException;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** A form is first read by the check against forged requests, before any controller. One that cannot be read is the sender's fault. */
@Component
@Order(-2) // just before Spring Boot's error page
class UnreadableForms implements WebExceptionHandler {
    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        if (NestedExceptionUtils.getMostSpecificCause(error) instanceof DataBufferLimitException) {
            return Mono.error(new ResponseStatusException(HttpStatus.CONTENT_TOO_LARGE));
        }
        return Mono.error(
                error instanceof DecodingException ? new ResponseStatusException(HttpStatus.BAD_REQUEST) : error);
    }
}
