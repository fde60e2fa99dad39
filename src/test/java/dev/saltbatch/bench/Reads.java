package dev.saltbatch.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Times the routes that read, on a million minion rows of 100,000 machines, while a rollout on all of them runs. */
final class Reads {
    private static final String JOB = "fun: 'a.b', batch_delay: 0, exclusive: false, ";
    private static final String FLEET = JOB + "tgt: '*', batch: 5000, arg: [0], ";

    private final Report report;
    private final Random random = new Random(1);
    private final List<String> ended = new ArrayList<>();
    private final Set<String> broken = ConcurrentHashMap.newKeySet();

    Reads(Report report) {
        this.report = report;
    }

    void measure() {
        try (var site = new Load.Site(100_000)) {
            site.salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                    ((Number) job.arg().get(0)).longValue(), "ok", broken.contains(minion) ? 1 : 0));
            for (int night = 1; night <= 7; night++) {
                ended.add(end(site, site.api.submit(FLEET + "name: 'patch night " + night + "'"), "succeeded"));
            }
            String mended = withCatchUpsAndARetry(site);
            String undone = withARollback(site);
            ended.addAll(List.of(mended, undone));
            for (int small = 0; small < 100; small++) {
                end(
                        site,
                        site.api.submit(
                                "name: 'restart', tgt: ['a10', 'a11', 'a12'], batch: 10, batch_delay: 0, steps: [{run_on: 'a1', fun: 'a.drain', arg: [0]}, {fun: 'a.b', arg: [0]}], run_on_limit: 10"),
                        "succeeded");
            }

            report.line("| route | first call | median | p99 |%n|---|---|---|---|");
            time(site, this::ofBatches);
            site.api
                    .post("/api/v1/rollouts/" + mended + "/retry", Json.fields("not_before: '2999-01-01T00:00:00Z'"))
                    .expect(202);
            time(site, running -> ofRollouts(running, mended, undone));
            site.api.post("/api/v1/rollouts/" + mended + "/cancel", null);
            Patience.until(() -> rollout(site, mended).hasNonNull("finished_at"));
            time(site, running -> ofMachines(createdAt(site, ended.get(6)), createdAt(site, mended)));
        }
    }

    /** Twenty minions come back in two turns. A hundred fail, and a retry mends ninety of those. */
    private String withCatchUpsAndARetry(Load.Site site) {
        List<String> down =
                IntStream.range(0, 20).mapToObj(number -> "c" + number * 499).toList();
        List<String> failing = IntStream.range(0, 100)
                .mapToObj(number -> (char) ('a' + number % 10) + "" + (5001 + number))
                .toList();
        broken.addAll(failing);
        site.salt.with(master -> down.forEach(minion -> master.kill(master.minions.get(minion))));
        String jid = site.api.submit(FLEET + "name: 'patch night 8', max_failures: 200, wait_for_down: 3600");
        site.api.finished(jid);
        for (List<String> back : List.of(down.subList(0, 10), down.subList(10, 20))) {
            site.salt.with(master -> back.forEach(minion -> master.revive(master.minions.get(minion))));
            int left = down.size() - down.indexOf(back.get(9)) - 1;
            Patience.until(() -> rollout(site, jid).at("/counts/pending").asInt() == left);
        }
        end(site, jid, "failed");
        failing.subList(10, 100).forEach(broken::remove);
        site.api.steer(jid, "retry").expect(202);
        end(site, jid, "failed");
        broken.clear();
        assertThat(rollout(site, jid).at("/counts/failed").asInt()).isEqualTo(10);
        return jid;
    }

    /** The rollback fails on five minions. */
    private String withARollback(Load.Site site) {
        String jid = end(
                site, site.api.submit(FLEET + "name: 'release', rollback: [{fun: 'a.undo', arg: [0]}]"), "succeeded");
        broken.addAll(List.of("a0", "a10", "a100", "a1000", "a2"));
        site.api.steer(jid, "rollback").expect(202);
        end(site, jid, "rollback_failed");
        broken.clear();
        return jid;
    }

    private static JsonNode rollout(Load.Site site, String jid) {
        return site.api.get("/api/v1/rollouts/" + jid).expect(200);
    }

    private static String createdAt(Load.Site site, String jid) {
        return rollout(site, jid).get("created_at").asString();
    }

    private static String end(Load.Site site, String jid, String state) {
        JsonNode rollout = site.api
                .get("/api/v1/rollouts/" + jid + "?wait=finished&wait_timeout=300")
                .expect(200);
        assertThat(rollout.get("state").asString()).isEqualTo(state);
        site.salt.with(master -> master.cache.clear());
        return jid;
    }

    /** A path below {@code /api/v1}, and how many items its answer must have; -1 for any number. */
    private record Route(String title, int items, Supplier<String> path) {}

    private List<Route> ofBatches(String running) {
        Supplier<String> any = () -> "/batches/" + anyOf(running);
        return List.of(
                new Route("a batch", -1, any),
                new Route("the batches", 100, () -> "/batches"),
                new Route("the batches, by minion", -1, () -> "/batches?minion=" + anyMinion()),
                new Route("100 minions of a batch", 100, () -> any.get() + "/minions?cursor=" + cursor(anyMinion())),
                new Route(
                        "1,000 minions of a batch",
                        1000,
                        () -> any.get() + "/minions?limit=1000&cursor=" + cursor(anyMinion())),
                new Route("the running minions of a batch", -1, () -> "/batches/" + running + "/minions?state=running"),
                new Route("the failed minions of a batch", -1, () -> any.get() + "/minions?state=failed"));
    }

    private List<Route> ofRollouts(String running, String mended, String undone) {
        Supplier<String> any = () -> "/rollouts/" + anyOf(running);
        return List.of(
                new Route("a rollout", -1, any),
                new Route("a rollout whose retry has not ended", -1, () -> "/rollouts/" + mended),
                new Route("the rollouts", 100, () -> "/rollouts"),
                new Route("100 minions of a rollout", 100, () -> any.get() + "/minions?cursor=" + cursor(anyMinion())),
                new Route(
                        "the 10 failed minions of a rollout",
                        10,
                        () -> "/rollouts/" + mended + "/minions?standing=failed"),
                new Route(
                        "the pending minions of a rollout (none)",
                        0,
                        () -> "/rollouts/" + mended + "/minions?standing=pending"),
                new Route(
                        "the unchanged minions of a rollout (none)",
                        0,
                        () -> "/rollouts/" + mended + "/minions?standing=unchanged"),
                new Route(
                        "the 5 minions whose rollback failed",
                        5,
                        () -> "/rollouts/" + undone + "/minions?standing=rollback_failed"));
    }

    private List<Route> ofMachines(String night7, String night8) {
        return List.of(
                new Route("a minion's history", -1, () -> "/minions/" + anyMinion() + "/history"),
                new Route("100 runs of an executor", 100, () -> "/minions/a1/history"),
                new Route("100 machines", 100, () -> "/minions?cursor=" + cursor("default/" + anyMinion() + "/")),
                new Route("the 4 machines of a name", 4, () -> "/minions?name=restart"),
                new Route(
                        "the 10 machines that are behind", 10, () -> "/minions?name=patch&no_success_since=" + night8),
                new Route(
                        "the machines that are behind (none)",
                        0,
                        () -> "/minions?name=patch&no_success_since=" + night7),
                new Route(
                        "100 machines that are behind, of all",
                        100,
                        () -> "/minions?name=release&no_success_since=" + night7));
    }

    private String anyOf(String running) {
        return random.nextBoolean() ? running : ended.get(random.nextInt(ended.size()));
    }

    private String anyMinion() {
        return (char) ('a' + random.nextInt(9)) + "" + random.nextInt(10_000);
    }

    private static String cursor(String position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
    }

    /** Each group of routes has a running rollout of its own, since one would end before all have been timed. */
    private void time(Load.Site site, Function<String, List<Route>> routesWith) {
        String running = site.api.submit(JOB + "name: 'highstate', tgt: '*', batch: 1000, arg: [2000]");
        site.api.awaitValue(running, "/state", "running");
        List<Route> routes = routesWith.apply(running);
        var millis = new HashMap<Route, List<Double>>();
        for (int round = 0; round < 600; round++) {
            for (Route route : routes) {
                long start = System.nanoTime();
                Http.Answer answer = site.api.get("/api/v1" + route.path().get());
                millis.computeIfAbsent(route, none -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
                int items = answer.expect(200).path("items").size();
                assertThat(route.items()).as(route.title()).isIn(-1, items);
            }
        }
        for (Route route : routes) {
            List<Double> warm = millis.get(route).subList(100, 600);
            report.line(
                    "| %s | %.0f ms | %.1f ms | %.1f ms |",
                    route.title(), millis.get(route).get(0), Report.quantile(warm, 0.5), Report.quantile(warm, 0.99));
        }
        assertThat(site.api.batch(running).get("state").asString()).isEqualTo("running");
        site.api.steer(running, "cancel");
        end(site, running, "cancelled");
    }
}
