package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.machine.HistoryFilter;
import dev.saltbatch.machine.Machine;
import dev.saltbatch.machine.MachineFilter;
import dev.saltbatch.machine.MachineHistory;
import dev.saltbatch.machine.MachineRun;
import dev.saltbatch.machine.Machines;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.Glob;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The list of machines, and what ran on one. */
@Controller
record MachinePages(Machines machines, MachineHistory history, BatchQueries queries) {
    private static final int MACHINES = 100;
    private static final int RUNS = 50;

    @GetMapping("/minions")
    Mono<Rendering> list(@RequestParam Map<String, String> query) {
        var fields = new Fields(query);
        var filter = new MachineFilter(
                fields.get("name").text(),
                startOfDay(fields, "no_success_since", 0),
                fields.get("master").text(),
                Glob.holding(fields.get("id").text()));
        return machines.list(filter, after(fields, Machine::parse), MACHINES + 1)
                .map(found -> page(
                        "machines",
                        query,
                        found,
                        MACHINES,
                        status -> status.machine().text()));
    }

    /** The id is in the query, since a path cannot hold every id. */
    @GetMapping("/minion")
    Mono<Rendering> history(
            @RequestParam String id, @RequestParam Map<String, String> query, @AuthenticationPrincipal Account caller) {
        var fields = new Fields(query);
        var filter = new HistoryFilter(
                fields.get("master").text(), startOfDay(fields, "since", 0), startOfDay(fields, "until", 1));
        return history.of(id, filter, after(fields, MachineRun.Position::parse), RUNS + 1, caller)
                .map(found -> page(
                        "machine",
                        query,
                        found,
                        RUNS,
                        run -> run.part().position().text()));
    }

    /** {@code found} has one item more than {@code size} if there is a further page. */
    private <T> Rendering page(
            String view, Map<String, String> query, List<T> found, int size, Function<T, String> position) {
        return Rendering.view(view)
                .modelAttribute("query", query)
                .modelAttribute("masters", queries.masterNames())
                .modelAttribute("items", found.stream().limit(size).toList())
                .modelAttribute("next", found.size() > size ? position.apply(found.get(size - 1)) : "")
                .build();
    }

    private static <T> @Nullable T after(Fields fields, Function<String, Optional<T>> parse) {
        String text = fields.get("after").text();
        return text == null
                ? null
                : parse.apply(text).orElseThrow(() -> fields.bad("after", "this is no place in the list."));
    }

    private static @Nullable Instant startOfDay(Fields fields, String name, int daysLater) {
        String text = fields.get(name).text();
        if (text != null && !text.matches("\\d{4}-\\d\\d-\\d\\d")) {
            throw fields.bad(name, "give a date, such as 2027-01-31.");
        }
        return text == null
                ? null
                : requireNonNull(new Value(name, text + "T00:00:00Z").instant()).plus(Duration.ofDays(daysLater));
    }
}
