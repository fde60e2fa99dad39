package dev.saltbatch.bench;

import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Metrics;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One rollout, as the minions' ledger has it. Times are seconds. */
record Run(
        double requestedAt,
        List<Ledger.Line> lines,
        int minions,
        int window,
        Calls calls,
        UnaryOperator<String> poolOf) {

    /** Each minion is in a pool by itself. */
    Run(double requestedAt, List<Ledger.Line> lines, int minions, int window, Calls calls) {
        this(requestedAt, lines, minions, window, calls, minion -> minion);
    }

    /** One member of each pool may be at work. */
    Run inPoolsOf(UnaryOperator<String> pool) {
        return new Run(requestedAt, lines, minions, window, calls, pool);
    }

    private Collection<List<Ledger.Line>> byPool() {
        return lines.stream()
                .collect(Collectors.groupingBy(line -> poolOf.apply(line.minion())))
                .values();
    }

    /** What Saltbatch asked of the master. */
    record Calls(double jobs, double pings, double probes, double cacheReads) {
        static Calls between(Metrics before, Metrics after) {
            ToDoubleFunction<String> rise = series -> after.sum(series) - before.sum(series);
            return new Calls(
                    rise.applyAsDouble("publishes_total.*job"),
                    rise.applyAsDouble("publishes_total.*\"ping"),
                    rise.applyAsDouble("publishes_total.*(probe|marker)"),
                    rise.applyAsDouble("cache_reads_total"));
        }
    }

    /** From the request to the last job's end. */
    double seconds() {
        return lines.get(lines.size() - 1).time() - requestedAt;
    }

    double untilFirstStart() {
        return lines.get(0).time() - requestedAt;
    }

    /** The same jobs, in the order in which this run started them, through the same window with no overhead. If the window has a slot for each pool, that is the slowest pool's jobs in a row. */
    double ideal() {
        var ends = new HashMap<String, Double>();
        lines.stream().filter(line -> !line.start()).forEach(line -> ends.put(line.minion(), line.time()));
        var slots = new PriorityQueue<>(Collections.nCopies(window, 0.0));
        lines.stream()
                .filter(Ledger.Line::start)
                .forEach(line -> slots.add(slots.remove() + ends.get(line.minion()) - line.time()));
        double slowestPool = byPool().stream()
                .mapToDouble(pool -> pool.stream()
                        .mapToDouble(line -> (line.time() - requestedAt) * (line.start() ? -1 : 1))
                        .sum())
                .max()
                .orElse(0);
        return byPool().size() <= window ? slowestPool : Collections.max(slots);
    }

    double ratio() {
        return seconds() / ideal();
    }

    /** The jobs at work after each line of the ledger. */
    int[] busy() {
        int[] busy = lines.stream().mapToInt(line -> line.start() ? 1 : -1).toArray();
        Arrays.parallelPrefix(busy, Integer::sum);
        return busy;
    }

    /** Each minion ran once, and never more at a time than the window or its pool allows. */
    boolean counts() {
        return lines.size() == 2 * minions
                && lines.stream().map(Ledger.Line::minion).distinct().count() == minions
                && Arrays.stream(busy()).allMatch(jobs -> jobs <= window)
                && byPool().stream()
                        .allMatch(pool -> IntStream.range(0, pool.size())
                                .allMatch(at -> pool.get(at).start() == (at % 2 == 0)));
    }
}
