package dev.saltbatch.api;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutSteering;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.Previews;
import java.net.URI;
import java.time.Duration;
import java.util.function.Predicate;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The answers of the routes that give one rollout, or its preview. */
@Component
record RolloutAnswers(RolloutQueries rollouts, BatchQueries batches, Previews ofBatches, RolloutPreviews ofPhases) {
    Mono<PlanJson> preview(Submission asked, Account by, Duration most) {
        return asked.request() instanceof BatchRequest
                ? ofBatches.preview(asked, by, most, false).map(PlanJson::of)
                : ofPhases.preview(asked, by, most, false).map(PlanJson::of);
    }

    Mono<PlanJson> previewOfWaiting(RolloutView rollout, Account by) {
        return rollout.phased() == null
                ? ofBatches.ofWaiting(rollout.latest().jid(), by).map(PlanJson::of)
                : ofPhases.ofWaiting(rollout, by).map(PlanJson::of);
    }

    Mono<RolloutJson> after(Wait wait, RolloutView rollout) {
        Predicate<RolloutView> isThere = now -> wait.isOver(now.latest().status(), now.finishedAt());
        return (isThere.test(rollout) ? Mono.just(rollout) : rollouts.await(rollout.id(), isThere, wait.most()))
                .flatMap(later -> RolloutJson.read(batches, later));
    }

    /** The batch is stored: a 503 from here on would invite the caller to submit it again. */
    Mono<ResponseEntity<RolloutJson>> afterStoring(Wait wait, BatchView batch) {
        return rollouts.get(batch.jid())
                .flatMap(rollout -> RolloutJson.read(batches, rollout)
                        .flatMap(first -> after(wait, rollout).onErrorReturn(StoreUnavailable.class, first)))
                .map(RolloutAnswers::accepted);
    }

    Mono<ResponseEntity<RolloutJson>> of(RolloutSteering.Steered steered) {
        return RolloutJson.read(batches, steered.rollout())
                .map(rollout -> steered.applied() ? ResponseEntity.ok(rollout) : accepted(rollout));
    }

    private static ResponseEntity<RolloutJson> accepted(RolloutJson rollout) {
        return ResponseEntity.accepted()
                .location(URI.create(RolloutController.PATH + "/" + rollout.id()))
                .body(rollout);
    }
}
