package dev.saltbatch.api;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.RolloutFilter;
import dev.saltbatch.rollout.RolloutLine;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutSubmissions;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping(RolloutController.PATH)
@Tag(name = "Rollouts")
record RolloutController(
        RolloutSubmissions submissions,
        RolloutPreviews previews,
        RolloutQueries rollouts,
        BatchQueries batches,
        RolloutAnswers answers) {
    static final String PATH = "/api/v1/rollouts";
    private static final String METADATA = "metadata.";

    @PostMapping
    @Operation(summary = "Start a rollout")
    @ApiResponse(responseCode = "202", description = "The rollout is stored, and will run.")
    Mono<ResponseEntity<RolloutJson>> submitRollout(
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @AuthenticationPrincipal Account caller,
            JsonBody<PhasedRequest.Own> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        String idempotencyKey = Parameters.text("Idempotency-Key", key);
        return body.useAsSent(sent ->
                        submissions.submit(new Submission(Request.read(sent), caller.name(), idempotencyKey), caller))
                .flatMap(batch -> answers.afterStoring(waiting, batch));
    }

    @PostMapping("/preview")
    @Operation(summary = "Ping only, and show what a rollout would do")
    Mono<PlanJson> previewRollout(
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @AuthenticationPrincipal Account caller,
            JsonBody<PhasedRequest.Own> body) {
        Duration most = Wait.of(null, waitTimeout).most();
        return body.useAsSent(
                sent -> answers.preview(new Submission(Request.read(sent), caller.name(), null), caller, most));
    }

    @GetMapping("/{id}/preview")
    @Operation(summary = "Show all that an approval of the rollout would cover")
    Mono<PlanJson> previewOfWaitingRollout(@PathVariable String id, @AuthenticationPrincipal Account caller) {
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollout -> answers.previewOfWaiting(rollout, caller));
    }

    @GetMapping("/{id}/request")
    @Operation(summary = "Read the request as it was sent, with its phases, and with its secrets masked")
    Mono<Map<String, @Nullable Object>> getRolloutRequest(
            @PathVariable String id, @AuthenticationPrincipal Account caller) {
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollout -> previews.request(rollout, caller));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read a rollout, by its id or by the JID of any of its batches")
    Mono<RolloutJson> getRollout(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollout -> answers.after(waiting, rollout));
    }

    @GetMapping
    @Operation(
            summary = "List rollouts, newest first",
            description = "metadata.KEY=VALUE filters by the request's metadata.")
    @KnownParameters.Prefixed(METADATA)
    Mono<Page<RolloutJson>> listRollouts(
            @RequestParam(required = false) @Nullable String state,
            @RequestParam(required = false) @Nullable String fun,
            @RequestParam(required = false) @Nullable String minion,
            @RequestParam(required = false) @Nullable String master,
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(required = false) @Nullable String template,
            @RequestParam(name = "created_by", required = false) @Nullable String createdBy,
            @RequestParam(name = "approved_by", required = false) @Nullable String approvedBy,
            @RequestParam(required = false) @Nullable String since,
            @RequestParam(required = false) @Nullable String until,
            @RequestParam(name = "rollback_of", required = false) @Nullable String rollbackOf,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            ServerHttpRequest request) {
        var filter = new RolloutFilter(
                Parameters.batchFilter(Set.of(), fun, minion, master, name, createdBy, since, until, null),
                Parameters.states(RolloutState.class, state),
                Parameters.text("template", template),
                Glob.of(Parameters.text("approved_by", approvedBy)),
                metadataIn(request),
                Parameters.batch("rollback_of", rollbackOf));
        int size = Parameters.limit(limit);
        String after = Page.positionOf(cursor, Jid::isValid);
        return rollouts.list(filter, after == null ? null : new Jid(after), size + 1)
                .flatMapIterable(rows -> rows)
                .concatMap(rollout -> RolloutJson.read(batches, rollout))
                .collectList()
                .map(rows -> Page.of(rows, size, RolloutJson::id, rollout -> rollout));
    }

    private static Map<String, String> metadataIn(ServerHttpRequest request) {
        var wanted = new TreeMap<String, String>();
        request.getQueryParams().toSingleValueMap().forEach((parameter, given) -> {
            String value = parameter.startsWith(METADATA) ? Parameters.text("metadata", given) : null;
            if (value != null) {
                wanted.put(
                        requireNonNullElse(Parameters.text("metadata", parameter.substring(METADATA.length())), ""),
                        value);
            }
        });
        return wanted;
    }

    @GetMapping("/{id}/history")
    @Operation(summary = "Read who did what and when, in the rollout and in all its batches")
    Mono<Page<RolloutLine>> rolloutHistory(@PathVariable String id) {
        return rollouts.get(RolloutQueries.id(id)).flatMap(rollouts::history).map(lines -> new Page<>(lines, null));
    }
}
