package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.security.Account;
import dev.saltbatch.summary.Summaries;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping(BatchController.PATH + "/{jid}/summary")
@Tag(name = "Minions")
record SummaryController(BatchQueries queries, Summaries summaries) {
    private static final int RETURN_BYTES = 8 << 20;

    @GetMapping
    @Operation(summary = "Read the results with equal ones folded together, and which states changed or failed where")
    Mono<SummaryJson> getSummary(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        int size = Parameters.limit(limit);
        int skipped = Integer.parseInt(
                requireNonNullElse(Page.positionOf(cursor, position -> position.matches("\\d{1,9}")), "0"));
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> summaries
                        .of(batch, caller, new Summaries.Wanted(skipped, size, false, RETURN_BYTES))
                        .map(summary -> SummaryJson.of(batch, summary, skipped + size)));
    }

    @GetMapping("/minions")
    @Operation(summary = "List all minions of one group of the summary; a group's more_minions is this address")
    Mono<Page<String>> listMinionsOfGroup(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String like,
            @RequestParam(name = "state_key", required = false) @Nullable String stateKey,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        if ((like == null) == (stateKey == null)) {
            throw new BadRequest("like", "give either this or state_key, as a group's more_minions does.");
        }
        int size = Parameters.limit(limit);
        String after = Page.positionOf(cursor, MinionId::isValid);
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> like != null
                        ? summaries.minionsLike(batch, like)
                        : summaries.minionsWithState(batch, requireNonNull(stateKey), caller))
                .flatMapIterable(all -> all)
                .skipWhile(name -> after != null && name.compareTo(new MinionId(after)) <= 0)
                .take(size + 1L)
                .collectList()
                .map(names -> Page.of(names, size, MinionId::value, MinionId::value));
    }
}
