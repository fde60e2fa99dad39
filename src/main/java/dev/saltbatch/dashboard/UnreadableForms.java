package dev.saltbatch.dashboard;

import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Reads a page's form before the check against forged requests does, which would take one that is too large or broken for our own fault. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 100)
class UnreadableForms implements WebFilter {
    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        if (!ErrorPages.isForPage(exchange)) {
            return chain.filter(exchange);
        }
        return exchange.getFormData()
                .onErrorMap(error -> new ResponseStatusException(
                        error instanceof DataBufferLimitException
                                ? HttpStatus.CONTENT_TOO_LARGE
                                : HttpStatus.BAD_REQUEST))
                .then(Mono.defer(() -> chain.filter(exchange)));
    }
}
