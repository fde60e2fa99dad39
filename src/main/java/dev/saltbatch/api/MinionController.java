package dev.saltbatch.api;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.machine.HistoryFilter;
import dev.saltbatch.machine.Machine;
import dev.saltbatch.machine.MachineFilter;
import dev.saltbatch.machine.MachineHistory;
import dev.saltbatch.machine.MachineRun;
import dev.saltbatch.machine.Machines;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Minions")
record MinionController(BatchQueries queries, Machines machines, MachineHistory history) {
    private static final String OF_BATCH = BatchController.PATH + "/{jid}/minions";
    private static final String OF_FLEET = "/api/v1/minions";

    @GetMapping(OF_BATCH)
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

    @GetMapping(OF_BATCH + "/{id}")
    @Operation(summary = "Read a minion's attempts and its return")
    Mono<MinionJson.Detail> getMinion(
            @PathVariable String jid, @PathVariable String id, @AuthenticationPrincipal Account caller) {
        return queries.get(BatchQueries.jid(jid))
                .flatMap(batch -> queries.minion(batch, id)
                        .map(details -> MinionJson.Detail.of(batch, details, batch.isOpenTo(caller))));
    }

    @GetMapping(OF_FLEET)
    @Operation(summary = "List the known machines, each with its last run and its last success")
    Mono<Page<MachineJson>> listMachines(
            @RequestParam(required = false) @Nullable String name,
            @RequestParam(name = "no_success_since", required = false) @Nullable String noSuccessSince,
            @RequestParam(required = false) @Nullable String master,
            @RequestParam(required = false) @Nullable String id,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor) {
        var filter = new MachineFilter(
                Parameters.text("name", name),
                Parameters.time("no_success_since", noSuccessSince),
                Parameters.text("master", master),
                Glob.of(Parameters.text("id", id)),
                false);
        int size = Parameters.limit(limit);
        return machines.list(filter, positionOf(cursor, Machine::parse), size + 1)
                .map(rows -> Page.of(rows, size, row -> row.machine().text(), MachineJson::of));
    }

    @GetMapping(OF_FLEET + "/{id}/history")
    @Operation(summary = "List what ran on a machine, also as an executor, newest first")
    Mono<Page<MachineJson.RunJson>> listMachineRuns(
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String master,
            @RequestParam(required = false) @Nullable String since,
            @RequestParam(required = false) @Nullable String until,
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        var filter = new HistoryFilter(
                Parameters.text("master", master), Parameters.time("since", since), Parameters.time("until", until));
        int size = Parameters.limit(limit);
        return history.of(id, filter, positionOf(cursor, MachineRun.Position::parse), size + 1, caller)
                .map(runs -> Page.of(runs, size, run -> run.part().position().text(), MachineJson.RunJson::of));
    }

    private static <T> @Nullable T positionOf(@Nullable String cursor, Function<String, Optional<T>> parse) {
        return Optional.ofNullable(
                        Page.positionOf(cursor, text -> parse.apply(text).isPresent()))
                .flatMap(parse)
                .orElse(null);
    }
}
