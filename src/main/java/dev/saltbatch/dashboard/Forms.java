package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What the forms that start and steer batches and rollouts share. */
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

    /** The fields that the body of every command has. The credentials are those of a gateway's Salt user. */
    static Map<String, Object> commentAndCredentials(Map<String, String> form) {
        Map<String, Object> body = only(form, "comment");
        if (form.containsKey("password")) {
            body.put("credentials", only(form, "username", "password", "eauth"));
        }
        return body;
    }

    /** {@code subject} is "batch" or "rollout". */
    static String explain(Throwable error, String subject) {
        return error instanceof RequestRefused refusal && refusal.kind() == RequestRefused.Kind.NEWER_PAUSE
                ? overtaken(subject)
                : Labels.message(error);
    }

    static String overtaken(String subject) {
        return "The " + subject
                + " has changed since you looked, so that click did nothing. This is how it stands now.";
    }

    static Rendering goTo(Jid batch) {
        return Rendering.redirectTo("/batches/" + batch).build();
    }

    static Rendering goTo(RolloutView rollout) {
        return Rendering.redirectTo("/rollouts/" + rollout.id()).build();
    }
}
