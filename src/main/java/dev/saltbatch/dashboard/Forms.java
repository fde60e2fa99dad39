package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What the forms that start and steer batches share. */
final class Forms {
    private Forms() {}

    /** The fields that were filled in. */
    static Mono<Map<String, String>> of(ServerWebExchange exchange) {
        return exchange.getFormData().map(data -> {
            var form = new HashMap<>(data.toSingleValueMap());
            form.values().removeIf(value -> value == null || value.isBlank());
            return form;
        });
    }

    static Map<String, Object> only(Map<String, String> form, String... names) {
        var some = new TreeMap<String, Object>(form);
        some.keySet().retainAll(List.of(names));
        return some;
    }

    static Rendering goTo(Jid batch) {
        return Rendering.redirectTo("/batches/" + batch).build();
    }
}
