package dev.saltbatch.api;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping(BatchController.PATH + "/{jid}/minions")
@Tag(name = "Minions")
record MinionController(BatchQueries queries) {

    @GetMapping
    @Operation(summary = "List a batch's minions")
    Mono<Page<MinionJson>> listMinions(
            @PathVariable String jid,
            @RequestParam(required = false) @Nullable String state,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor) {
        Set<MinionState> states = Parameters.states(MinionState.class, state);
        int size = Parameters.limit(limit);
        String after = Page.positionOf(cursor, MinionId::isValid);
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> queries.minions(batch, states, after, size + 1)
                        .map(rows -> Page.of(rows, size, row -> row.id().value(), row -> MinionJson.of(batch, row))));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read a minion's attempts and its return")
    Mono<MinionJson.Detail> getMinion(
            @PathVariable String jid, @PathVariable String id, @AuthenticationPrincipal Account caller) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> queries.minion(batch, id)
                        .map(details -> MinionJson.Detail.of(batch, details, batch.isOpenTo(caller))));
    }
}
