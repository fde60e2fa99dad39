package dev.saltbatch.api;

import dev.saltbatch.batch.state.Command;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.Retries;
import dev.saltbatch.rollout.Rollbacks;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.submission.Previews;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A command answers 200 once the master's owner has applied it, or 202 if it is only stored so far. */
@RestController
@RequestMapping(BatchController.PATH)
@Tag(name = "Steering")
record SteeringController(
        BatchQueries queries, BatchSteering commands, Retries retries, Previews previews, Rollbacks rollbacks) {
    @PostMapping("/{jid}/pause")
    @Operation(summary = "Start no further minion until the batch is resumed")
    Mono<ResponseEntity<BatchJson>> pause(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, JsonBody<Comment> body) {
        return body.use(sent -> steer(jid, Command.Kind.PAUSE, sent, caller));
    }

    @PostMapping("/{jid}/resume")
    @Operation(summary = "Go on after a pause, or approve the next stage")
    Mono<ResponseEntity<BatchJson>> resume(
            @PathVariable String jid,
            @AuthenticationPrincipal Account caller,
            JsonBody<BatchSteering.Resumption> body) {
        return body.use(sent -> commands.resume(BatchQueries.jid(jid), sent, caller))
                .flatMap(this::answer);
    }

    @PostMapping("/{jid}/approve")
    @Operation(summary = "Approve a batch that another person has submitted, or its next stage")
    Mono<ResponseEntity<BatchJson>> approve(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, JsonBody<BatchSteering.Answer> body) {
        return body.use(sent -> commands.decide(BatchQueries.jid(jid), Command.Kind.APPROVE, sent, caller))
                .flatMap(this::answer);
    }

    @PostMapping("/{jid}/refuse")
    @Operation(summary = "Cancel a batch in place of approving it")
    Mono<ResponseEntity<BatchJson>> refuse(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, JsonBody<BatchSteering.Answer> body) {
        return body.use(sent -> commands.decide(BatchQueries.jid(jid), Command.Kind.REFUSE, sent, caller))
                .flatMap(this::answer);
    }

    @GetMapping("/{jid}/preview")
    @Operation(summary = "Show what a batch that waits for approval would go on to do")
    Mono<PlanJson> previewOfWaiting(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return previews.ofWaiting(BatchQueries.jid(jid), caller).map(PlanJson::of);
    }

    @PostMapping("/{jid}/cancel")
    @Operation(summary = "Start no further minion; with kill, stop the running jobs too")
    Mono<ResponseEntity<BatchJson>> cancel(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String kill,
            @AuthenticationPrincipal Account caller,
            JsonBody<Comment> body) {
        return cancel(kill, body, (kind, comment) -> steer(jid, kind, comment, caller));
    }

    static <T> Mono<T> cancel(
            @Nullable String kill, JsonBody<Comment> body, BiFunction<Command.Kind, Comment, Mono<T>> send) {
        boolean kills =
                Parameters.field("kill", "".equals(kill) ? "true" : kill).flag();
        return body.useAsSent(sent -> {
            if (sent.containsKey("kill")) { // a kill sent here must not pass for a plain cancel
                throw new BadRequest(
                        "kill", "it does not go in the body. To stop the running jobs, add ?kill=true to the address.");
            }
            return send.apply(kills ? Command.Kind.KILL : Command.Kind.CANCEL, RequestReader.read(sent, Comment.class));
        });
    }

    @PatchMapping("/{jid}")
    @Operation(summary = "Change the window, the waits or the failure budget")
    Mono<ResponseEntity<BatchJson>> change(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, JsonBody<ChangeRequest> body) {
        return body.useAsSent(sent -> commands.change(BatchQueries.jid(jid), ChangeRequest.read(sent), caller))
                .flatMap(this::answer);
    }

    @PostMapping("/{jid}/change")
    @Operation(summary = "The same as PATCH, for clients that cannot send it")
    Mono<ResponseEntity<BatchJson>> changeByPost(
            @PathVariable String jid, @AuthenticationPrincipal Account caller, JsonBody<ChangeRequest> body) {
        return change(jid, caller, body);
    }

    private Mono<ResponseEntity<BatchJson>> steer(String jid, Command.Kind kind, Comment body, Account caller) {
        return commands.steer(BatchQueries.jid(jid), kind, body, caller).flatMap(this::answer);
    }

    private Mono<ResponseEntity<BatchJson>> answer(BatchSteering.Steered steered) {
        return BatchJson.read(queries, steered.batch())
                .map(batch -> steered.applied() ? ResponseEntity.ok(batch) : BatchController.accepted(batch));
    }

    @PostMapping("/{jid}/retry")
    @Operation(summary = "Retry the batch's rollout; a retry of a rollback tries the rollback again")
    @ApiResponse(responseCode = "202", description = "The new batch.")
    Mono<ResponseEntity<BatchJson>> retry(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @AuthenticationPrincipal Account caller,
            JsonBody<RetryRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return body.use(sent ->
                        retries.retry(BatchQueries.jid(jid), sent, caller, Parameters.text("Idempotency-Key", key)))
                .flatMap(batch -> waiting.afterStoring(queries, batch));
    }

    @PostMapping("/{jid}/rollback")
    @Operation(summary = "Roll back the batch's rollout")
    @ApiResponse(
            responseCode = "202",
            description = "The rollback. If nobody is left to roll back, it is the latest one.")
    Mono<ResponseEntity<BatchJson>> rollback(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<RollbackRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return body.use(sent -> rollbacks.rollBack(BatchQueries.jid(jid), sent, caller))
                .flatMap(batch -> waiting.afterStoring(queries, batch));
    }

    @PostMapping("/preview")
    @Operation(summary = "Ping only, and show what a batch would do")
    Mono<PlanJson> preview(
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<BatchRequest> body) {
        Duration most = Wait.of(null, waitTimeout).most();
        return body.useAsSent(sent -> previews.preview(
                        new Submission(BatchRequest.read(sent), caller.name(), null), caller, most, false))
                .map(PlanJson::of);
    }
}
