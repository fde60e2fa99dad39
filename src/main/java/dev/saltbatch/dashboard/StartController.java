package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.Previews;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form for a new batch. Each has a key in its address, and starts at most one batch. */
@Controller
class StartController {
    private static final Duration PREVIEW_WAIT = Duration.ofMinutes(5);

    private final BatchSubmissions submissions;
    private final BatchQueries queries;
    private final Previews previews;

    StartController(BatchSubmissions submissions, BatchQueries queries, Previews previews) {
        this.submissions = submissions;
        this.queries = queries;
        this.previews = previews;
    }

    @GetMapping("/new")
    Mono<Rendering> open(
            @RequestParam(name = "form", required = false) @Nullable UUID key,
            @RequestParam(required = false) @Nullable String again,
            @AuthenticationPrincipal Account caller) {
        Jid earlier = again == null ? null : BatchQueries.jid(again);
        if (key == null) {
            return Mono.just(Rendering.redirectTo(
                            "/new?form=" + UUID.randomUUID() + (earlier == null ? "" : "&again=" + earlier))
                    .build());
        }
        Mono<Rendering> filled = earlier == null
                ? Mono.just(form(key, Map.of("batch", "10%", "master", RequestReader.DEFAULT_MASTER))
                        .build())
                : queries.maskedRequest(earlier, caller)
                        .map(request -> form(key, FilledForm.of(request))
                                .modelAttribute("remarks", FilledForm.remarks(request))
                                .build());
        return submissions
                .storedUnder(key.toString(), caller)
                .map(jid -> Rendering.view("started").modelAttribute("jid", jid).build())
                .switchIfEmpty(filled);
    }

    private Rendering.Builder<?> form(UUID key, Map<String, String> values) {
        return Rendering.view("new")
                .modelAttribute("key", key)
                .modelAttribute("form", values)
                .modelAttribute("masters", queries.masterNames());
    }

    /** A start is for the very request, and the very minions, that were previewed. Anything else is previewed first. */
    @PostMapping("/new")
    Mono<Rendering> previewOrStart(
            @RequestParam("form") UUID key, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange)
                .flatMap(values -> submissions
                        .storedUnder(key.toString(), caller)
                        .map(Forms::goTo)
                        .switchIfEmpty(Mono.defer(() -> {
                            Map<String, ?> request = StartForm.request(values);
                            BatchSpec spec = submissions.check(request);
                            return Mono.justOrEmpty(values.get("start"))
                                    .flatMap(preview -> previews.kept(BatchQueries.jid(preview), request))
                                    .flatMap(plan -> submissions.submit(
                                            new Submission(
                                                    new ShownPlan(spec, plan).boundRequest(request),
                                                    caller.name(),
                                                    key.toString()),
                                            caller))
                                    .map(batch -> Forms.goTo(batch.jid()))
                                    .switchIfEmpty(Mono.defer(
                                                    () -> previews.previewAndKeep(request, caller, PREVIEW_WAIT))
                                            .map(kept -> form(key, values)
                                                    .modelAttribute("shown", new ShownPlan(spec, kept.plan()))
                                                    .modelAttribute("start", kept.jid())
                                                    .modelAttribute("previewedAgain", values.containsKey("start"))
                                                    .build()));
                        }))
                        .onErrorResume(
                                Forms::keepsForm,
                                error -> Mono.just(form(key, values)
                                        .status(Forms.statusOf(error))
                                        .modelAttribute("problem", Labels.message(error))
                                        .build())));
    }
}
