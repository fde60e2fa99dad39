package dev.saltbatch.setup;

import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Marks the calls that pause, cancel or freeze, from the API and the dashboard. They have threads that no other call can take. The mark
 * is set before the caller is looked up, since that may need the database too.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 50)
public class HaltCalls implements WebFilter {
    private static final List<PathPattern> ROUTES = List.of(
            PathPatternParser.defaultInstance.parse("/api/v1/{list:batches|rollouts}/*/{action:pause|cancel}"),
            PathPatternParser.defaultInstance.parse("/api/v1/masters/*/freeze"),
            PathPatternParser.defaultInstance.parse("/{list:batches|rollouts}/*/{action:pause|cancel|kill}"),
            PathPatternParser.defaultInstance.parse("/freeze"));

    public static boolean isOne(ContextView call) {
        return call.hasKey(HaltCalls.class);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        boolean halts = !request.getMethod().equals(HttpMethod.GET)
                && ROUTES.stream()
                        .anyMatch(route -> route.matches(request.getPath().pathWithinApplication()));
        return halts
                ? chain.filter(exchange).contextWrite(call -> call.put(HaltCalls.class, true))
                : chain.filter(exchange);
    }
}
