package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gives a browser a page where the API's handlers have answered with a problem: outside the API, that is never what a person wants. */
@Component
class ErrorPages implements WebFilter {
    static boolean isForPage(ServerWebExchange exchange) {
        return !exchange.getRequest().getPath().value().matches("/(api|actuator)/.*");
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String accepted = exchange.getRequest()
                .getHeaders()
                .getOrEmpty(HttpHeaders.ACCEPT)
                .toString();
        if (!accepted.contains(MediaType.TEXT_HTML_VALUE) || !isForPage(exchange)) {
            return chain.filter(exchange);
        }
        var withoutProblems = new ServerHttpResponseDecorator(exchange.getResponse()) {
            @Override
            public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
                if (!MediaType.APPLICATION_PROBLEM_JSON.equalsTypeAndSubtype(
                        getHeaders().getContentType())) {
                    return super.writeWith(body);
                }
                getHeaders().clearContentHeaders();
                return Flux.from(body)
                        .doOnNext(DataBufferUtils::release)
                        .then(Mono.error(new ResponseStatusException(requireNonNull(getStatusCode()))));
            }
        };
        return chain.filter(exchange.mutate().response(withoutProblems).build());
    }
}
