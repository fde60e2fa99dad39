package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutSubmissions;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.Previews;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The way from a form to a rollout. Each form has a key in its address, and starts at most one. */
@Component
public record PreviewedStart(
        BatchSubmissions submissions, Previews previews, RolloutSubmissions rollouts, RolloutPreviews ofPhases) {
    private static final Duration PREVIEW_WAIT = Duration.ofMinutes(5);

    /** The batch that the form has started, if any. */
    public Mono<Jid> startedBy(UUID key, Account caller) {
        return submissions.storedUnder(key.toString(), caller);
    }

    /** A start is for the very request, and the very minions, that were previewed. Anything else is previewed first. */
    public Mono<Rendering> previewOrStart(
            UUID key, Account caller, Map<String, String> typed, Mono<Submission> draft, Rendering.Builder<?> form) {
        Function<Submission, Mono<Rendering>> preview = asked -> (asked.request() instanceof PhasedRequest
                        ? previewPhases(asked, caller, form)
                        : previewBatch(asked, caller, form))
                .map(page -> page.modelAttribute("previewedAgain", typed.containsKey("start"))
                        .build());
        return startedBy(key, caller)
                .map(jid -> Forms.goTo(jid))
                .switchIfEmpty(draft.flatMap(asked -> start(typed.get("start"), asked, caller)
                        .switchIfEmpty(Mono.just(asked).flatMap(preview))))
                .onErrorResume(
                        RequestRefused::isForCaller,
                        error -> Mono.just(
                                Forms.again(form, error, Labels.message(error).replaceFirst("^parameters\\.", ""))));
    }

    private Mono<Rendering.Builder<?>> previewBatch(Submission asked, Account caller, Rendering.Builder<?> form) {
        return previews.preview(asked, caller, PREVIEW_WAIT, true)
                .map(kept -> form.modelAttribute(
                                "shown",
                                asked.launch() == null
                                        ? new ShownPlan(kept.plan())
                                        : new ShownPlan(kept.plan(), kept.mask()::over))
                        .modelAttribute("start", kept.jid()));
    }

    private Mono<Rendering.Builder<?>> previewPhases(Submission asked, Account caller, Rendering.Builder<?> form) {
        return ofPhases.preview(asked, caller, PREVIEW_WAIT, true)
                .map(plan ->
                        ShownPhases.of(plan, asked.launch() == null ? UnaryOperator.identity() : plan.mask()::over))
                .map(shown -> form.modelAttribute("phased", shown).modelAttribute("start", shown.token()));
    }

    private Mono<Rendering> start(@Nullable String preview, Submission asked, Account caller) {
        return Mono.justOrEmpty(preview)
                .flatMap(token -> asked.request() instanceof PhasedRequest
                        ? startPhases(token, asked, caller)
                        : startBatch(token, asked, caller))
                .map(Forms::goTo);
    }

    private Mono<BatchView> startBatch(String preview, Submission asked, Account caller) {
        return Mono.just(preview)
                .filter(Jid::isValid)
                .flatMap(jid -> previews.kept(new Jid(jid), asked))
                .map(plan ->
                        asked.narrowed(asked.request().sent().json(), new ShownPlan(plan).boundRequest(asked.batch())))
                .flatMap(bound -> submissions.submit(bound, caller));
    }

    private Mono<BatchView> startPhases(String token, Submission asked, Account caller) {
        return ofPhases.kept(ShownPhases.pingsIn(token), asked)
                .map(plan -> ShownPhases.of(plan, UnaryOperator.identity()))
                .filter(shown -> shown.token().equals(token) && shown.mayStart())
                .flatMap(shown -> rollouts.submit(asked, shown.bounds(), caller));
    }
}
