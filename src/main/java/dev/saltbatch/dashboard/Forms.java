package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.setup.ParserThreads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What the forms share. */
public final class Forms {
    private Forms() {}

    /** The fields that were filled in. */
    public static Mono<Map<String, String>> of(ServerWebExchange exchange) {
        return exchange.getFormData().flatMap(data -> ParserThreads.takeOver(filled(data.toSingleValueMap()), true));
    }

    /** A browser sends line breaks as CR LF. */
    public static Map<String, String> filled(Map<String, String> fields) {
        var form = new HashMap<>(fields);
        form.values().removeIf(value -> value == null || value.isBlank());
        form.replaceAll((name, value) -> value.replace("\r\n", "\n"));
        return form;
    }

    /** The form again, with what was wrong. */
    public static Rendering again(Rendering.Builder<?> form, Throwable error, String problem) {
        return form.status(RequestRefused.statusOf(error))
                .modelAttribute("problem", problem)
                .build();
    }

    public static Map<String, Object> only(Map<String, String> form, String... names) {
        var some = new TreeMap<String, Object>(form);
        some.keySet().retainAll(List.of(names));
        return some;
    }

    /** The fields that the body of every command has. The credentials are those of a gateway's Salt user. */
    public static Map<String, Object> commentAndCredentials(Map<String, String> form) {
        Map<String, Object> body = only(form, "comment");
        if (form.containsKey("password")) {
            body.put("credentials", only(form, "username", "password", "eauth"));
        }
        return body;
    }

    /** {@code subject} is "batch" or "rollout". */
    public static String explain(Throwable error, String subject) {
        return error instanceof RequestRefused refusal && refusal.kind() == RequestRefused.Kind.NEWER_PAUSE
                ? overtaken(subject)
                : Labels.message(error);
    }

    public static String overtaken(String subject) {
        return "The " + subject
                + " has changed since you looked, so that click did nothing. This is how it stands now.";
    }

    public static Rendering goTo(Jid batch) {
        return Rendering.redirectTo("/batches/" + batch).build();
    }

    /** For a batch that has just been stored. With phases or masters, only the rollout's page tells the whole story. */
    public static Rendering goTo(BatchView started) {
        return started.phaseNumber() == null
                ? goTo(started.jid())
                : Rendering.redirectTo("/rollouts/" + started.rollout()).build();
    }

    public static Rendering goTo(RolloutView rollout) {
        return Rendering.redirectTo("/rollouts/" + rollout.id()).build();
    }

    /** The page after a command. It says so if the command is only stored yet. */
    public static Rendering after(boolean applied, String address, ServerWebExchange exchange) {
        return applied
                ? Rendering.redirectTo(address).build()
                : NextPageNote.goTo(
                        address,
                        "Your click is stored, but had no effect within seconds. It is carried out as soon as a replica runs this master's batches.",
                        exchange);
    }
}
