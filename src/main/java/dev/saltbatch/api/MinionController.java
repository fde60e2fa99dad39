package dev.saltbatch.api;

import dev.saltbatch.Account;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.scheduler.Batches;
import dev.saltbatch.scheduler.Database;
import dev.saltbatch.scheduler.port.BatchReader;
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
class MinionController {
    private final Batches batches;
    private final BatchReader reader;
    private final Database database;

    MinionController(Batches batches, BatchReader reader, Database database) {
        this.batches = batches;
        this.reader = reader;
        this.database = database;
    }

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
        return batches.get(Batches.jid(jid))
                .flatMap(batch -> database.run(() -> Page.of(
                        reader.minions(batch.jid(), states, after, size + 1),
                        size,
                        minion -> minion.id().value(),
                        minion -> MinionJson.of(batch, minion))));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read a minion's attempts and its return")
    Mono<MinionJson.Detail> getMinion(
            @PathVariable String jid, @PathVariable String id, @AuthenticationPrincipal Account caller) {
        return batches.get(Batches.jid(jid))
                .flatMap(batch -> batches.minion(batch, id)
                        .map(work -> MinionJson.Detail.of(
                                batch, work.minion(), work.attempts(), batch.isOperatedBy(caller))));
    }
}
