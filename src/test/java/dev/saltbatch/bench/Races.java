package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Scratch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Saltbatch beside Salt's own runners, on one real master. Run number n uses seed n. */
final class Races implements AutoCloseable {
    private static final String WEBSOCKET = "Saltbatch, salt-api behind a TLS proxy";
    private static final String ENGINE = "Saltbatch, engine";
    private static final String ASYNC = "salt -b --async";
    private static final String LOCAL_BATCH = "local_batch";

    private final Report report;
    private final int runs;
    private final Map<String, List<Run>> results = new LinkedHashMap<>();
    private Runners thousand;
    private LabOptions.Front front;

    Races(Report report, int runs) {
        this.report = report;
        this.runs = runs;
    }

    private Runners thousand() {
        return thousand(LabOptions.Front.ENGINE);
    }

    private Runners thousand(LabOptions.Front wanted) {
        if (thousand == null || front != wanted) {
            close();
            front = wanted;
            thousand =
                    new Runners(LabOptions.minions(0).ghosts(1000).deadKeys(10).front(wanted));
        }
        return thousand;
    }

    private static Runners.Work onThousand(String shape) {
        return new Runners.Work("ghost-*", 1000, 100, shape);
    }

    private static String usual(int seed) {
        return "median: 2, sigma: 0.8, seed: " + seed;
    }

    private void race(String runner, IntFunction<Run> run) {
        if (runner.matches(System.getProperty("runners", ".*"))) {
            IntStream.rangeClosed(1, runs)
                    .mapToObj(run)
                    .forEach(results.computeIfAbsent(runner, name -> new ArrayList<>())::add);
        }
    }

    void fleet() {
        race(
                WEBSOCKET,
                seed -> thousand(LabOptions.Front.TLS_PROXY).saltbatch("websocket", onThousand(usual(seed)), ""));
        race(
                "Saltbatch, salt-api's own TLS",
                seed -> thousand(LabOptions.Front.OWN_TLS).saltbatch("auto", onThousand(usual(seed)), ""));
        race(
                ENGINE + ", the first batch of a new process",
                seed -> thousand().inNewProcess().saltbatch("auto", onThousand(usual(seed)), ""));
        race(ENGINE, seed -> thousand().saltbatch("auto", onThousand(usual(seed)), ""));
        race(
                ENGINE + ", every setting at its default",
                seed -> thousand().withDefaults("auto", onThousand(usual(seed)), ""));
        race(ASYNC, seed -> thousand().saltAsync(onThousand(usual(seed))));
        race(LOCAL_BATCH, seed -> thousand().localBatch(onThousand(usual(seed))));
        tabulate("fleet");
    }

    void deadKeys() {
        IntFunction<Runners.Work> work = seed -> new Runners.Work("g*", 1000, 100, usual(seed));
        race(ENGINE, seed -> thousand().saltbatch("auto", work.apply(seed), ""));
        race(ASYNC, seed -> thousand().saltAsync(work.apply(seed)));
        tabulate("dead-keys");
    }

    /** The small batches come at even times over the seconds that the large one takes alone. */
    void sharing() {
        IntFunction<Runners.Work> work = seed -> onThousand("median: 0.2, seed: " + seed);
        var alone = new ArrayList<Double>();
        var small = new ArrayList<Double>();
        race("Saltbatch, alone", seed -> {
            Run run = thousand(LabOptions.Front.OWN_TLS).saltbatch("auto", work.apply(seed), "");
            alone.add(run.seconds());
            return run;
        });
        race(
                "Saltbatch, beside the small batches",
                seed -> thousand(LabOptions.Front.OWN_TLS)
                        .besideSmallBatches(work.apply(seed), 56, Report.quantile(alone, 0.5), small::add));
        race(LOCAL_BATCH + ", alone", seed -> thousand(LabOptions.Front.OWN_TLS).localBatch(work.apply(seed)));
        tabulate("sharing");
        report.line(
                "%nA small batch took %.1f s in the median, and at most %.1f s.",
                Report.quantile(small, 0.5), Collections.max(small));
        List<Double> bare = IntStream.range(0, runs)
                .mapToObj(run -> thousand(LabOptions.Front.OWN_TLS).barePublishes(2 * 56))
                .toList();
        report.line(
                "Their pings and jobs are 112 publishes, which take an idle salt-api %.1f s %s.",
                Report.quantile(bare, 0.5), Report.each(bare));
    }

    void learning() {
        IntFunction<Runners.Work> noisy = seed -> onThousand(usual(seed) + ", noise: 0.3");
        // Each seed is another fleet, so the batch's name keeps their histories apart.
        for (String runner : List.of("Saltbatch, first run", "Saltbatch, slowest_first, second run")) {
            String order = runner.contains("first run") ? "name" : "slowest_first";
            race(
                    runner,
                    seed -> thousand()
                            .saltbatch(
                                    "auto", noisy.apply(seed), "order: '" + order + "', name: 'fleet " + seed + "'"));
        }
        race(ASYNC, seed -> thousand().saltAsync(noisy.apply(seed)));
        tabulate("learning");
    }

    void instant() {
        Runners.Work work = onThousand("median: 0");
        race(ENGINE, seed -> thousand().saltbatch("auto", work, ""));
        race(ASYNC, seed -> thousand().saltAsync(work));
        race(LOCAL_BATCH, seed -> thousand().localBatch(work));
        tabulate("instant");
    }

    void pools() {
        for (String runner : List.of(ENGINE, WEBSOCKET)) {
            race(
                    runner,
                    seed -> thousand(runner.equals(ENGINE) ? LabOptions.Front.ENGINE : LabOptions.Front.TLS_PROXY)
                            .inPools(onThousand(usual(seed))));
        }
        tabulate("pools");
    }

    void realMinions() {
        close();
        try (var runners = new Runners(12, 0, LabOptions.Front.TLS_PROXY)) {
            IntFunction<Runners.Work> work = seed -> new Runners.Work("[wd]*", 12, 3, usual(seed));
            race(WEBSOCKET, seed -> runners.saltbatch("websocket", work.apply(seed), ""));
            race(ASYNC, seed -> runners.saltAsync(work.apply(seed)));
            race(LOCAL_BATCH, seed -> runners.localBatch(work.apply(seed)));
        }
        tabulate("real");
    }

    void large() {
        close();
        try (var runners = new Runners(0, 5000, LabOptions.Front.ENGINE)) {
            IntFunction<Runners.Work> work = seed -> new Runners.Work("ghost-*", 5000, 500, usual(seed));
            race(ENGINE, seed -> runners.saltbatch("auto", work.apply(seed), ""));
            race(ASYNC, seed -> runners.saltAsync(work.apply(seed)));
            race(LOCAL_BATCH, seed -> runners.localBatch(work.apply(seed)));
        }
        tabulate("large");
    }

    void sshHosts() {
        close();
        try (var runners = new Runners(LabOptions.minions(0).sshHosts(12))) {
            List<double[]> times =
                    IntStream.range(0, runs).mapToObj(run -> runners.overSsh(3)).toList();
            report.line(
                    "- 12 hosts, window 3, test.sleep 2: Saltbatch %.1f s after its ping, salt-ssh %.1f s.",
                    Report.quantile(times.stream().map(pair -> pair[0]).toList(), 0.5),
                    Report.quantile(times.stream().map(pair -> pair[1]).toList(), 0.5));
        }
    }

    /** The run fails unless every minion succeeds. */
    void slowStream() {
        close();
        try (var runners = new Runners(0, 5000, LabOptions.Front.OWN_TLS)) {
            results.put(
                    "Saltbatch, server-sent events",
                    List.of(runners.saltbatch("sse", new Runners.Work("ghost-*", 5000, 500, usual(1)), "")));
        }
        tabulate("slow-stream");
    }

    /** Each stand-in has a step on one executor before and after its own. All jobs are instant. */
    void stepsOnAnExecutor() {
        for (int limit : List.of(1, 10)) {
            for (int minions : limit == 1 ? List.of(100) : List.of(100, 1000)) {
                double seconds =
                        thousand().withExecutor(minions == 100 ? "ghost-000??" : "ghost-*", "ghost-00999", limit);
                report.line(
                        "- %d stand-ins, run_on_limit %d: %.1f s, or %.1f jobs a second on the executor.",
                        minions, limit, seconds, 2 * minions / seconds);
            }
        }
    }

    private void tabulate(String part) {
        var done = new LinkedHashMap<>(results);
        results.clear();
        report.line(
                "| runner | seconds | × ideal | first start | job publishes | pings | probes | cache reads | each run |%n|---|---|---|---|---|---|---|---|---|");
        boolean hasIdeal = !part.equals("instant"); // jobs of no length would ideally take no time
        var first = new LinkedHashMap<String, Run>();
        done.forEach((runner, all) -> {
            List<Run> sound = all.stream().filter(Run::counts).toList();
            assertThat(!runner.startsWith("Saltbatch") || sound.size() == all.size())
                    .as("the ledger of " + runner)
                    .isTrue();
            Function<ToDoubleFunction<Run.Calls>, String> calls =
                    count -> all.get(0).calls() == null
                            ? ""
                            : Long.toString(Math.round(Report.median(sound, run -> count.applyAsDouble(run.calls()))));
            report.line(
                    "| %s | %.1f | %s | %.1f | %s | %s | %s | %s | %s |",
                    runner,
                    Report.median(sound, Run::seconds),
                    hasIdeal ? Report.rounded(Report.median(sound, Run::ratio), 3) : "",
                    Report.median(sound, Run::untilFirstStart),
                    calls.apply(Run.Calls::jobs),
                    calls.apply(Run.Calls::pings),
                    calls.apply(Run.Calls::probes),
                    calls.apply(Run.Calls::cacheReads),
                    all.stream()
                            .map(run -> run.counts()
                                    ? Report.rounded(run.seconds(), 1)
                                            + (hasIdeal ? " (" + Report.rounded(run.ratio(), 3) + ")" : "")
                                    : "overran or repeated")
                            .collect(Collectors.joining(", ")));
            first.put(runner, all.get(0));
        });
        Scratch.write(Report.FOLDER.resolve(part + ".svg"), SlotPlot.of(first));
    }

    @Override
    public void close() {
        if (thousand != null) {
            thousand.close();
            thousand = null;
        }
    }
}
