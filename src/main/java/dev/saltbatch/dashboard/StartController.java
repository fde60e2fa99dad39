package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The form for a new batch. */
@Controller
record StartController(
        PreviewedStart starts, BatchQueries queries, BatchSubmissions submissions, RolloutPreviews requests) {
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
                ? Mono.just(form(key, Map.of("batch", "10%", "master", BatchRequest.DEFAULT_MASTER))
                        .build())
                : requests.typedRequest(earlier, caller, false)
                        .map(request -> form(key, FilledForm.of(request))
                                .modelAttribute("remarks", FilledForm.remarks(request))
                                .build());
        return starts.startedBy(key, caller)
                .map(jid -> Rendering.view("started").modelAttribute("jid", jid).build())
                .switchIfEmpty(filled);
    }

    private Rendering.Builder<?> form(UUID key, Map<String, String> values) {
        return Rendering.view("new")
                .modelAttribute("key", key)
                .modelAttribute("form", values)
                // One that is no longer set up is refused by the preview, and does not give way to another.
                .modelAttribute(
                        "masters",
                        Stream.concat(queries.masterNames().stream(), Stream.ofNullable(values.get("master")))
                                .distinct()
                                .toList());
    }

    /** The form with the first mistake in its editor. What is wrong in the other fields is left to the preview. */
    private Mono<Rendering.Builder<?>> checkedForm(UUID key, Map<String, String> typed) {
        return Mono.<Rendering.Builder<?>>fromSupplier(() -> {
            Rendering.Builder<?> page = form(key, typed);
            try {
                submissions.specsOf(StartForm.unfinished(typed));
            } catch (BadRequest e) {
                Mistake mistake = Mistake.in(typed.getOrDefault("more", ""), e);
                if (mistake.line() > 0) {
                    page.modelAttribute("mistake", mistake);
                }
            }
            return page;
        });
    }

    /** The editor asks this as one types. */
    @PostMapping(path = "/new", params = "check")
    Mono<Rendering> check(@RequestParam("form") UUID key, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(typed -> checkedForm(key, typed)).map(Rendering.Builder::build);
    }

    @PostMapping("/new")
    Mono<Rendering> previewOrStart(
            @RequestParam("form") UUID key, @AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        return Forms.of(exchange).flatMap(typed -> {
            Mono<Submission> draft =
                    Mono.fromSupplier(() -> new Submission(StartForm.request(typed), caller.name(), key.toString()));
            return checkedForm(key, typed).flatMap(page -> starts.previewOrStart(key, caller, typed, draft, page));
        });
    }
}
