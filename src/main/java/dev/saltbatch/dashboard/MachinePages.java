package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.machine.HistoryFilter;
import dev.saltbatch.machine.Machine;
import dev.saltbatch.machine.MachineFilter;
import dev.saltbatch.machine.MachineHistory;
import dev.saltbatch.machine.MachineRun;
import dev.saltbatch.machine.MachineStatus;
import dev.saltbatch.machine.Machines;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.Fields;
import dev.saltbatch.security.Account;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The list of machines, and what ran on one. */
@Controller
record MachinePages(Machines machines, MachineHistory history, BatchQueries queries) {
    private static final int MACHINES = 100;
    private static final int RUNS = 50;

    @GetMapping("/minions")
    Mono<Rendering> list(@RequestParam Map<String, String> query, ServerWebExchange exchange) {
        var fields = new Fields(query);
        var filter = new MachineFilter(
                fields.get("name").text(),
                startOfDay(fields, "no_success_since", 0, ReaderZone.of(exchange)),
                fields.get("master").text(),
                Glob.holding(fields.get("id").text()),
                true);
        return machines.list(filter, after(fields, Machine::parse), MACHINES + 1)
                .zipWhen(
                        found -> queries.getAll(rolloutsOf(found)),
                        (found, firstBatches) -> page(
                                        "machines",
                                        query,
                                        found,
                                        MACHINES,
                                        status -> status.machine().text())
                                .modelAttribute("first", firstBatches)
                                .build());
    }

    private static Set<Jid> rolloutsOf(List<MachineStatus> statuses) {
        return statuses.stream()
                .flatMap(status -> Stream.of(status.lastRun(), status.lastSuccess()))
                .filter(Objects::nonNull)
                .map(MachineStatus.LastRun::rollout)
                .collect(Collectors.toSet());
    }

    /** The id is in the query, since a path cannot hold every id. */
    @GetMapping("/minion")
    Mono<Rendering> history(
            @RequestParam String id,
            @RequestParam Map<String, String> query,
            @AuthenticationPrincipal Account caller,
            ServerWebExchange exchange) {
        var fields = new Fields(query);
        ZoneId zone = ReaderZone.of(exchange);
        var filter = new HistoryFilter(
                fields.get("master").text(),
                startOfDay(fields, "since", 0, zone),
                startOfDay(fields, "until", 1, zone));
        return history.of(id, filter, after(fields, MachineRun.Position::parse), RUNS + 1, caller)
                .map(found -> page(
                                "machine",
                                query,
                                found,
                                RUNS,
                                run -> run.part().position().text())
                        .build());
    }

    /** {@code found} has one item more than {@code size} if there is a further page. */
    private <T> Rendering.Builder<?> page(
            String view, Map<String, String> query, List<T> found, int size, Function<T, String> position) {
        return Rendering.view(view)
                .modelAttribute("query", query)
                .modelAttribute("masters", queries.masterNames())
                .modelAttribute("items", found.stream().limit(size).toList())
                .modelAttribute("next", found.size() > size ? position.apply(found.get(size - 1)) : "");
    }

    private static <T> @Nullable T after(Fields fields, Function<String, Optional<T>> parse) {
        String text = fields.get("after").text();
        return text == null
                ? null
                : parse.apply(text).orElseThrow(() -> fields.bad("after", "this is no place in the list."));
    }

    private static @Nullable Instant startOfDay(Fields fields, String name, int daysLater, ZoneId zone) {
        String text = fields.get(name).text();
        if (text != null && !text.matches("\\d{4}-\\d\\d-\\d\\d")) {
            throw fields.bad(name, "give a date, such as 2027-01-31.");
        }
        return text == null
                ? null
                : ReaderZone.timeOf(name, text, zone)
                        .atZone(zone)
                        .plusDays(daysLater)
                        .toInstant();
    }
}
