package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.batch.spec.read.RequestReader;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.BatchSteering;
import dev.saltbatch.service.BatchSubmissions;
import dev.saltbatch.service.Previews;
import dev.saltbatch.service.RequestRefused;
import dev.saltbatch.service.Retries;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.Submission;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The forms that start and steer batches. Each ends by going to the batch's page. */
@Controller
class ActionController {
    private static final Duration PREVIEW_WAIT = Duration.ofMinutes(5);
    private static final Set<String> CONFIRMED = Set.of("cancel", "kill", "retry", "change", "resume");

    private final BatchSubmissions submissions;
    private final BatchQueries queries;
    private final BatchSteering commands;
    private final Retries retries;
    private final Previews previews;

    ActionController(
            BatchSubmissions submissions,
            BatchQueries queries,
            BatchSteering commands,
            Retries retries,
            Previews previews) {
        this.submissions = submissions;
        this.queries = queries;
        this.commands = commands;
        this.retries = retries;
        this.previews = previews;
    }

    @GetMapping("/new")
    Rendering blankForm() {
        return form(Map.of("batch", "10%", "master", RequestReader.DEFAULT_MASTER))
                .build();
    }

    private Rendering.Builder<?> form(Map<String, String> values) {
        return Rendering.view("new").modelAttribute("form", values).modelAttribute("masters", queries.masterNames());
    }

    /** A start is only offered for the very form that was previewed. */
    @PostMapping("/new")
    Mono<Rendering> previewOrStart(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return formOf(exchange)
                .flatMap(values -> Mono.defer(() -> {
                            Map<String, ?> request = StartForm.request(values);
                            submissions.check(request);
                            String key = values.get("start");
                            if (key != null && key.endsWith(StartForm.fingerprint(request))) {
                                return submissions
                                        .submit(new Submission(request, caller.name(), key), caller)
                                        .map(ActionController::goTo);
                            }
                            return previews.preview(request, caller, PREVIEW_WAIT)
                                    .map(plan -> form(values)
                                            .modelAttribute("plan", plan)
                                            .modelAttribute("start", UUID.randomUUID() + StartForm.fingerprint(request))
                                            .build());
                        })
                        .onErrorResume(
                                error -> error instanceof BadRequest || error instanceof RequestRefused,
                                error -> Mono.just(form(values)
                                        .status(HttpStatus.BAD_REQUEST)
                                        .modelAttribute("problem", String.valueOf(error.getMessage()))
                                        .build())));
    }

    @GetMapping("/batches/{jid}/confirm/{action}")
    Mono<Rendering> confirm(@PathVariable String jid, @PathVariable String action) {
        if (!CONFIRMED.contains(action)) {
            throw noSuchAction();
        }
        return queries.get(BatchQueries.jid(jid))
                .map(batch -> Rendering.view("confirm")
                        .modelAttribute("batch", batch)
                        .modelAttribute("action", action)
                        .modelAttribute("key", UUID.randomUUID())
                        .build());
    }

    @PostMapping("/batches/{jid}/{action}")
    Mono<Rendering> act(
            @PathVariable String jid,
            @PathVariable String action,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        Jid batch = BatchQueries.jid(jid);

        return formOf(exchange)
                .flatMap(form -> {
                    Map<String, ?> credentials = form.containsKey("password")
                            ? Map.of("credentials", only(form, "username", "password", "eauth"))
                            : Map.of();
                    if (action.equals("retry")) {
                        var body = new HashMap<String, Object>(credentials);
                        body.put(
                                "states",
                                List.copyOf(only(form, "failed", "down", "skipped", "timed_out")
                                        .keySet()));
                        return retries.retry(batch, body, caller, form.get("key"));
                    }
                    Mono<BatchSteering.Steered> steered = switch (action) {
                        case "pause" -> commands.steer(batch, Command.Kind.PAUSE, caller);
                        case "resume" -> commands.resume(batch, credentials, caller);
                        case "cancel" -> commands.steer(batch, Command.Kind.CANCEL, caller);
                        case "kill" -> commands.steer(batch, Command.Kind.KILL, caller);
                        case "change" ->
                            commands.change(
                                    batch, only(form, "batch", "batch_delay", "batch_wait", "max_failures"), caller);
                        default -> throw noSuchAction();
                    };
                    return steered.map(BatchSteering.Steered::batch);
                })
                .map(ActionController::goTo);
    }

    private static RequestRefused noSuchAction() {
        return new RequestRefused(RequestRefused.Kind.NOT_FOUND, "There is no such action.");
    }

    /** The fields that were filled in. */
    private static Mono<Map<String, String>> formOf(ServerWebExchange exchange) {
        return exchange.getFormData().map(data -> {
            var form = new HashMap<>(data.toSingleValueMap());
            form.values().removeIf(value -> value == null || value.isBlank());
            return form;
        });
    }

    private static Map<String, String> only(Map<String, String> form, String... names) {
        var some = new TreeMap<>(form);
        some.keySet().retainAll(List.of(names));
        return some;
    }

    private static Rendering goTo(BatchView batch) {
        return Rendering.redirectTo("/batches/" + batch.jid()).build();
    }
}
