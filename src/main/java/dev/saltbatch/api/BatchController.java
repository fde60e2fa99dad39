package dev.saltbatch.api;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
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
@RequestMapping(BatchController.PATH)
@Tag(name = "Batches")
record BatchController(BatchSubmissions submissions, BatchQueries queries) {
    static final String PATH = "/api/v1/batches";

    @PostMapping
    @Operation(summary = "Start a batch")
    @ApiResponse(responseCode = "202", description = "The batch is stored, and will run.")
    Mono<ResponseEntity<BatchJson>> submit(
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout,
            @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
            @AuthenticationPrincipal Account caller,
            JsonBody<BatchRequest> body) {
        Wait waiting = Wait.of(wait, waitTimeout);
        String idempotencyKey = Parameters.text("Idempotency-Key", key);
        return body.useAsSent(sent -> submissions.submit(
                        new Submission(BatchRequest.read(sent), caller.name(), idempotencyKey), caller))
                .flatMap(batch -> waiting.afterStoring(queries, batch));
    }

    static ResponseEntity<BatchJson> accepted(BatchJson batch) {
        return ResponseEntity.accepted()
                .location(URI.create(PATH + "/" + batch.jid()))
                .body(batch);
    }

    @GetMapping("/{jid}")
    @Operation(summary = "Read a batch")
    Mono<BatchJson> get(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String wait,
            @RequestParam(name = "wait_timeout", required = false) @Nullable String waitTimeout) {
        Wait waiting = Wait.of(wait, waitTimeout);
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> waiting.on(queries, batch))
                .flatMap(batch -> BatchJson.read(queries, batch));
    }

    @GetMapping
    @Operation(summary = "List batches, newest first")
    Mono<Page<BatchJson>> list(
            @RequestParam(required = false) @Nullable String state,
            @RequestParam(required = false) @Nullable String fun,
            @RequestParam(required = false) @Nullable String minion,
            @RequestParam(required = false) @Nullable String master,
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(name = "created_by", required = false) @Nullable String createdBy,
            @RequestParam(required = false) @Nullable String since,
            @RequestParam(required = false) @Nullable String until,
            @RequestParam(name = "rollback_of", required = false) @Nullable String rollbackOf,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor) {
        BatchFilter filter = Parameters.batchFilter(
                Parameters.states(BatchState.class, state),
                fun,
                minion,
                master,
                name,
                createdBy,
                since,
                until,
                rollbackOf);
        int size = Parameters.limit(limit);
        String after = Page.positionOf(cursor, Jid::isValid);
        return queries.list(filter, after == null ? null : new Jid(after), size + 1)
                .flatMapIterable(rows -> rows)
                .concatMap(batch -> BatchJson.read(queries, batch))
                .collectList()
                .map(rows -> Page.of(rows, size, BatchJson::jid, batch -> batch));
    }

    @GetMapping("/{jid}/history")
    @Operation(summary = "Read who did what and when, and why the batch paused or stopped")
    Mono<Page<BatchEvent.Line>> history(@PathVariable String jid) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(queries::history)
                .map(entries ->
                        new Page<>(entries.stream().map(BatchEvent.Line::of).toList(), null));
    }

    @GetMapping("/{jid}/request")
    @Operation(summary = "Read the request as it was sent, with its secrets masked")
    Mono<Map<String, @Nullable Object>> getRequest(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        return queries.maskedRequest(BatchQueries.jid(jid), caller);
    }
}
