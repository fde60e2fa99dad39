package dev.saltbatch.api;

import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.Comment;
import dev.saltbatch.rollout.Retries;
import dev.saltbatch.rollout.Rollbacks;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutSteering;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A command answers 200 once it is applied, or 202 if it is only stored so far. */
@RestController
@RequestMapping(RolloutController.PATH + "/{id}")
@Tag(name = "Rollouts")
record RolloutSteeringController(
        RolloutQueries rollouts,
        RolloutSteering commands,
        Retries retries,
        Rollbacks rollbacks,
        RolloutAnswers answers) {

    @PostMapping("/pause")
    @Operation(summary = "Start no further minion, and no catch-up, until the rollout is resumed")
    Mono<ResponseEntity<RolloutJson>> pauseRollout(
            @PathVariable String id, @AuthenticationPrincipal Account caller, JsonBody<Comment> body) {
        return body.use(sent -> commands.steer(RolloutQueries.id(id), Command.Kind.PAUSE, sent, caller))
                .flatMap(answers::of);
    }

    @PostMapping("/resume")
    @Operation(summary = "Go on after a pause, or approve the next stage")
    Mono<ResponseEntity<RolloutJson>> resumeRollout(
            @PathVariable String id, @AuthenticationPrincipal Account caller, JsonBody<BatchSteering.Resumption> body) {
        return body.use(sent -> commands.resume(RolloutQueries.id(id), sent, caller))
                .flatMap(answers::of);
    }

    @PostMapping("/approve")
    @Operation(summary = "Approve what another person has asked for")
    Mono<ResponseEntity<RolloutJson>> approveRollout(
            @PathVariable String id, @AuthenticationPrincipal Account caller, JsonBody<BatchSteering.Answer> body) {
        return body.use(sent -> commands.decide(RolloutQueries.id(id), Command.Kind.APPROVE, sent, caller))
                .flatMap(answers::of);
    }

    @PostMapping("/refuse")
    @Operation(summary = "Cancel what waits for approval, in place of approving it")
    Mono<ResponseEntity<RolloutJson>> refuseRollout(
            @PathVariable String id, @AuthenticationPrincipal Account caller, JsonBody<BatchSteering.Answer> body) {
        return body.use(sent -> commands.decide(RolloutQueries.id(id), Command.Kind.REFUSE, sent, caller))
                .flatMap(answers::of);
    }

    @PostMapping("/cancel")
    @Operation(summary = "Start no further minion, and wait for none; with kill, stop the running jobs too")
    Mono<ResponseEntity<RolloutJson>> cancelRollout(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String kill,
            @AuthenticationPrincipal Account caller,
            JsonBody<Comment> body) {
        return SteeringController.cancel(
                        kill, body, (kind, comment) -> commands.steer(RolloutQueries.id(id), kind, comment, caller))
                .flatMap(answers::of);
    }

    @PostMapping("/retry")
    @Operation(summary = "Try again on the minions that failed, were down, were skipped or were rolled back")
    @ApiResponse(responseCode = "202", description = "The rollout, whose last batch is the retry.")
    Mono<ResponseEntity<RolloutJson>> retryRollout(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @AuthenticationPrincipal Account caller,
            JsonBody<RetryRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        String idempotencyKey = Parameters.text("Idempotency-Key", key);
        return body.use(sent -> rollouts.get(RolloutQueries.id(id))
                        .flatMap(
                                rollout -> retries.retry(rollout, RolloutQueries.id(id), sent, caller, idempotencyKey)))
                .flatMap(batch -> answers.afterStoring(waiting, batch));
    }

    @PostMapping("/rollback")
    @Operation(summary = "Run the rollback steps on every minion that has a part of the change, last first")
    @ApiResponse(responseCode = "202", description = "The rollout, whose last batch is the rollback.")
    Mono<ResponseEntity<RolloutJson>> rollBackRollout(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<RollbackRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return body.use(sent -> rollouts.get(RolloutQueries.id(id))
                        .flatMap(rollout -> rollbacks.rollBack(rollout.id(), sent, caller)))
                .flatMap(batch -> answers.afterStoring(waiting, batch));
    }
}
