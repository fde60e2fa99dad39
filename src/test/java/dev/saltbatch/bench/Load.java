package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.store.Switchover;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The jar on its embedded PostgreSQL, in a 512 MB heap, against a simulated master that shares the machine with them. */
final class Load {
    private final Report report;
    private final int runs;

    /** A service, and a fleet on which no job may start twice. */
    static final class Site implements AutoCloseable {
        final SimulatedSaltApi salt;
        final ServiceProcess service;
        final Api api;
        final AtomicInteger starts = new AtomicInteger();

        /** Minions {@code a0} to {@code a9999}, then {@code b0} and so on. A job takes as many milliseconds as its argument says. */
        Site(int minions) {
            salt = new SimulatedSaltApi(IntStream.range(0, minions)
                    .mapToObj(i -> (char) ('a' + i / 10_000) + "" + i % 10_000)
                    .toList());
            salt.recordsCalls = false;
            salt.with(master -> master.work = (job, minion) -> {
                starts.incrementAndGet();
                return SimulatedMaster.Work.taking(((Number) job.arg().get(0)).longValue(), "ok", 0);
            });
            service = new ServiceProcess(
                            salt.settings("default"),
                            List.of(("-Xmx512m " + System.getProperty("service.options", "")).split(" ", 0)))
                    .start();
            api = service.api();
            Patience.until(() -> Metrics.of(api).sum("master_up") == 1);
        }

        String submit(String target, int window, int millis) {
            return api.submit("tgt: " + target + ", batch: " + window + ", fun: 'a.b', arg: [" + millis
                    + "], batch_delay: 0, exclusive: false");
        }

        double seconds(String jid) {
            return secondsOf(api.finished(jid));
        }

        double run(String target, int minions, int window) {
            starts.set(0);
            double seconds = seconds(submit(target, window, 0));
            assertThat(starts).hasValue(minions);
            salt.with(master -> master.cache.clear());
            return seconds;
        }

        double liveMegabytes() {
            Shell.check(Path.of(Shell.java()).resolveSibling("jcmd"), service.pid(), "GC.run");
            return Metrics.of(api).sum("jvm_memory_used_bytes.*\"heap") / 1e6;
        }

        @Override
        public void close() {
            service.close();
            salt.close();
        }
    }

    Load(Report report, int runs) {
        this.report = report;
        this.runs = runs;
    }

    /** From the request to the end. */
    static double secondsOf(JsonNode batch) {
        assertThat(Api.outcome(batch)).isEqualTo("succeeded");
        return Duration.between(
                                Instant.parse(batch.get("created_at").asString()),
                                Instant.parse(batch.get("finished_at").asString()))
                        .toMillis()
                / 1e3;
    }

    /** Timed by the master, from firing a return to receiving the next publish; so both ways over loopback count. */
    void refill() {
        try (var site = new Site(1000)) {
            var millis = new CopyOnWriteArrayList<Double>();
            var returnedAt = new AtomicLong();
            site.salt.with(master -> master.bus.add(0, event -> {
                if (event instanceof SimulatedMaster.Returned returned
                        && returned.job().fun().equals("a.b")) {
                    returnedAt.set(System.nanoTime());
                } else if (event instanceof SimulatedMaster.Published sent
                        && sent.job().fun().equals("a.b")
                        && returnedAt.get() > 0) {
                    millis.add((System.nanoTime() - returnedAt.get()) / 1e6);
                }
            }));
            site.seconds(site.submit("'*'", 1, 20));
            report.line(
                    "- From a return to the next publish, the first %d of a new process: median %.1f ms, p99 %.1f ms.",
                    millis.size(), Report.quantile(millis, 0.5), Report.quantile(millis, 0.99));
        }
    }

    void manyBatches() {
        try (var site = new Site(20)) {
            List<String> jids = IntStream.range(0, 500)
                    .parallel()
                    .mapToObj(i -> site.submit("'*'", 2, 2000))
                    .toList();
            double atOnce = Metrics.of(site.api).sum("batches\\{");
            List<Double> seconds = jids.stream().map(site::seconds).toList();
            assertThat(site.starts).hasValue(10_000);
            report.line(
                    "- %.0f batches at once, each ideally 20 s: quickest %.1f s, median %.1f s, slowest %.1f s.",
                    atOnce, Collections.min(seconds), Report.quantile(seconds, 0.5), Collections.max(seconds));
            double start = Report.now();
            var heap = new ArrayList<Long>();
            for (int batch = 1; batch <= 10_000; batch++) {
                site.run("['a1', 'a2']", 2, 2);
                if (batch % 2000 == 0) {
                    heap.add(Math.round(site.liveMegabytes()));
                }
            }
            report.line(
                    "- 10,000 batches in turn: %.0f s. Live heap after each 2,000, in MB: %s.",
                    Report.now() - start, heap);
        }
    }

    /** Each return is a state run of ten states, with its own times. One minion in a hundred fails, for one of three causes. */
    void summaryAndPage() {
        try (var site = new Site(100_000)) {
            site.salt.with(master -> master.work = (job, minion) -> {
                int number = Integer.parseInt(minion.substring(1));
                boolean fails = number % 100 == 0;
                var states = new HashMap<String, Object>();
                IntStream.range(0, 10)
                        .forEach(state -> states.put(
                                "pkg_|-p" + state + "_|-p_|-installed",
                                Map.of(
                                        "__sls__",
                                        "base",
                                        "__run_num__",
                                        state,
                                        "duration",
                                        number,
                                        "result",
                                        !(fails && state == 9),
                                        "comment",
                                        fails && state == 9 ? "Error " + number % 3 : "Installed",
                                        "changes",
                                        state == 0 ? Map.of("new", "2") : Map.of())));
                return SimulatedMaster.Work.taking(job.arg().isEmpty() ? 0 : 2000, states, fails ? 2 : 0);
            });
            var names = new ArrayList<String>(); // a start from the dashboard names them all
            site.salt.with(master -> names.addAll(master.minions.keySet()));
            String ended = site.api.submit(Json.merged(
                    Json.fields("tgt: '*', batch: 2000, fun: 'state.apply', batch_delay: 0"),
                    Map.of("limit_to", names)));
            site.api.awaitValue(ended, "/counts/targeted", 100_000);
            site.api.finished(ended);
            report.time(
                    "The summary of 100,000 results",
                    () -> assertThat(site.api
                                    .get(Api.BATCHES + "/" + ended + "/summary")
                                    .expect(200)
                                    .get("results"))
                            .hasSize(4));

            site.salt.with(master -> master.cache.clear());
            String running =
                    site.api.submit("tgt: '*', batch: 1000, fun: 'state.apply', arg: ['slow'], batch_delay: 0");
            site.api.awaitValue(running, "/state", "running");
            Http browser = site.api.signedIn(Api.OPERATOR);
            Map.of("ended", ended, "running", running).forEach((state, jid) -> {
                Patience.until(() -> browser.get("/batches/" + jid).body().contains("class=\"map\""));
                report.time(
                        "The page of a batch of 100,000 that is " + state,
                        () -> assertThat(browser.get("/batches/" + jid).status())
                                .isEqualTo(200));
            });
            site.api.steer(running, "cancel");
            site.api.ended(running);
            report.time(
                    "The first page, once the second is cancelled",
                    () -> assertThat(browser.get("/").body()).contains("Left behind"));
        }
    }

    void switchover() {
        for (Switchover.Way way : Switchover.Way.values()) {
            List<Double> seconds = IntStream.range(0, runs)
                    .mapToObj(run -> {
                        try (var site = new Switchover(Tools.postgres())) {
                            return site.during(way).toMillis() / 1e3;
                        }
                    })
                    .toList();
            report.line(
                    "- The old primary is %s: the batch went on %.1f s after the promotion %s.",
                    Text.word(way).replace('_', ' '), Report.quantile(seconds, 0.5), Report.each(seconds));
        }
    }

    void idle() throws InterruptedException {
        try (var site = new Site(1000)) {
            site.run("'*'", 1000, 100);
            site.service.stop();
            site.service.start();

            TimeUnit.SECONDS.sleep(30);
            ProcessHandle process = ProcessHandle.of(site.service.pid()).orElseThrow();
            Duration before = process.info().totalCpuDuration().orElseThrow();
            TimeUnit.SECONDS.sleep(60);
            report.line(
                    "- Idle, over a minute: %.2f%% of a core.",
                    process.info()
                                    .totalCpuDuration()
                                    .orElseThrow()
                                    .minus(before)
                                    .toMillis()
                            / 600.0);
        }
    }
}
