package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.Previews;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The way from a form to a batch. Each form has a key in its address, and starts at most one batch. */
@Component
public record PreviewedStart(BatchSubmissions submissions, Previews previews) {
    private static final Duration PREVIEW_WAIT = Duration.ofMinutes(5);

    /** The batch that the form has started, if any. */
    public Mono<Jid> startedBy(UUID key, Account caller) {
        return submissions.storedUnder(key.toString(), caller);
    }

    /** A start is for the very request, and the very minions, that were previewed. Anything else is previewed first. */
    public Mono<Rendering> previewOrStart(
            UUID key, Account caller, Map<String, String> typed, Mono<Submission> draft, Rendering.Builder<?> form) {
        Function<Submission, Mono<Rendering>> preview = asked -> previews.preview(asked, caller, PREVIEW_WAIT, true)
                .map(kept -> form.modelAttribute(
                                "shown",
                                asked.launch() == null
                                        ? new ShownPlan(kept.plan())
                                        : new ShownPlan(kept.plan(), kept.mask()::over))
                        .modelAttribute("start", kept.jid())
                        .modelAttribute("previewedAgain", typed.containsKey("start"))
                        .build());
        return startedBy(key, caller)
                .map(Forms::goTo)
                .switchIfEmpty(draft.flatMap(asked -> start(typed.get("start"), asked, caller)
                        .switchIfEmpty(Mono.just(asked).flatMap(preview))))
                .onErrorResume(
                        RequestRefused::isForCaller,
                        error -> Mono.just(
                                Forms.again(form, error, Labels.message(error).replaceFirst("^parameters\\.", ""))));
    }

    private Mono<Rendering> start(@Nullable String preview, Submission asked, Account caller) {
        return Mono.justOrEmpty(preview)
                .flatMap(jid -> previews.kept(BatchQueries.jid(jid), asked))
                .map(plan -> asked.narrowed(
                        asked.request().sent().json(), new ShownPlan(plan).boundRequest(asked.request())))
                .flatMap(bound -> submissions.submit(bound, caller))
                .map(batch -> Forms.goTo(batch.jid()));
    }
}
