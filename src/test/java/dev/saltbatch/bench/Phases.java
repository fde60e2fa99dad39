package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Rollouts with phases and masters on simulated masters, which share the machine with the jar and its PostgreSQL. */
final class Phases {
    private static final int MASTERS = 20;
    private static final int MINIONS = 5000;

    private final Report report;
    private final int runs;

    Phases(Report report, int runs) {
        this.report = report;
        this.runs = runs;
    }

    private static Map<String, SimulatedSaltApi> masters(int count, int minions, Map<String, String> settings) {
        var masters = new LinkedHashMap<String, SimulatedSaltApi>();
        for (int number = 0; number < count; number++) {
            var salt = new SimulatedSaltApi(
                    IntStream.range(0, minions).mapToObj(at -> "a" + at).toList());
            salt.recordsCalls = false;
            masters.put("m" + number + "of" + count, salt);
        }
        masters.forEach((name, salt) -> settings.putAll(salt.settings(name)));
        return masters;
    }

    private static ServiceProcess start(Map<String, String> settings) {
        return new ServiceProcess(settings, List.of(("-Xmx512m " + System.getProperty("jvm", "")).split(" ", 0)))
                .start();
    }

    /** From the request to the rollout's end. */
    private static double seconds(Api api, Map<String, ?> request, int minions) {
        JsonNode rollout = api.ended(
                api.post(Api.ROLLOUTS, Json.merged(Json.fields("tgt: '*', fun: 'a.b', batch_delay: 0"), request))
                        .expect(202)
                        .get("id")
                        .asString());
        assertThat(rollout.at("/counts/done").asInt()).as(rollout.toString()).isEqualTo(minions);
        return Duration.between(
                                Instant.parse(rollout.get("created_at").asString()),
                                Instant.parse(rollout.get("finished_at").asString()))
                        .toMillis()
                / 1e3;
    }

    /** Timed by the masters, from firing a phase's last return to receiving the next phase's ping. The phases take turns on two masters. */
    void gap() {
        var settings = new HashMap<>(TestDatabase.create().settings());
        Map<String, SimulatedSaltApi> masters = masters(2, 10, settings);
        var millis = new CopyOnWriteArrayList<Double>();
        var returnedAt = new AtomicLong();
        masters.values()
                .forEach(salt -> salt.with(master -> master.bus.add(0, event -> {
                    if (event instanceof SimulatedMaster.Returned returned
                            && returned.job().fun().equals("a.b")) {
                        returnedAt.set(System.nanoTime());
                    } else if (event instanceof SimulatedMaster.Published sent
                            && sent.job().fun().equals("test.ping")
                            && sent.job().tgt().equals("*")
                            && returnedAt.get() > 0) {
                        millis.add((System.nanoTime() - returnedAt.getAndSet(0)) / 1e6);
                    }
                })));
        List<String> names = List.copyOf(masters.keySet());
        Map<String, ?> request = Map.of(
                "batch",
                10,
                "phases",
                IntStream.range(0, 100)
                        .mapToObj(at -> Map.of("name", "p" + at, "master", names.get(at % 2)))
                        .toList());
        BiConsumer<String, Api> measure = (what, api) -> {
            millis.clear();
            returnedAt.set(0);
            seconds(api, request, 1000);
            assertThat(millis).hasSize(99);
            report.line(
                    "- %s, 99 times: median %.0f ms, p99 %.0f ms.",
                    what, Report.quantile(millis, 0.5), Report.quantile(millis, 0.99));
        };
        try (var first = start(settings)) {
            Patience.until(() -> Metrics.of(first.api()).sum("master_up") == 2);
            measure.accept("One replica, its first rollout", first.api());
            try (var second = start(settings)) {
                Patience.until(() -> Metrics.of(second.api()).sum("master_up") == 2
                        && Set.copyOf(second.api()
                                                .get("/api/v1/masters")
                                                .expect(200)
                                                .findValuesAsString("owner"))
                                        .size()
                                == 2);
                measure.accept("Two replicas that own one master each, the first rollout of the second", second.api());
            }
        } finally {
            masters.values().forEach(SimulatedSaltApi::close);
        }
    }

    /** The two take turns in one process, after one run of each to warm it up. Both have 5,000 minions at work at a time. */
    void manyMasters() {
        var settings = new HashMap<String, String>();
        Map<String, SimulatedSaltApi> many = masters(MASTERS, MINIONS, settings);
        Map<String, SimulatedSaltApi> one = masters(1, MASTERS * MINIONS, settings);
        List<SimulatedSaltApi> all =
                Stream.concat(many.values().stream(), one.values().stream()).toList();
        try (var service = start(settings)) {
            Patience.until(() -> Metrics.of(service.api()).sum("master_up") == all.size());
            var together = new ArrayList<Double>();
            var alone = new ArrayList<Double>();
            for (int run = 0; run <= runs; run++) {
                alone.add(seconds(
                        service.api(),
                        Map.of("master", one.keySet().iterator().next(), "batch", "5%", "max_failures", 0),
                        MASTERS * MINIONS));
                together.add(seconds(
                        service.api(),
                        Map.of("masters", many.keySet(), "masters_at_once", MASTERS, "batch", "5%"),
                        MASTERS * MINIONS));
                all.forEach(salt -> salt.with(master -> master.cache.clear()));
            }
            report.line(
                    "- 20 masters at once with 5,000 minions each: %.1f s; with the warm-up first %s.%n- One batch of 100,000: %.1f s %s.",
                    Report.quantile(together.subList(1, runs + 1), 0.5),
                    Report.each(together),
                    Report.quantile(alone.subList(1, runs + 1), 0.5),
                    Report.each(alone));
        } finally {
            all.forEach(SimulatedSaltApi::close);
        }
    }
}
