package dev.saltbatch.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The metrics, and the alerts, dashboard and runbook that rest on them. */
class MonitoringTest {
    private static final Path ALERTS = Path.of("helm/saltbatch/files/alerts.yaml");
    private static final Path ALERT_TESTS = Path.of("src/test/resources/alerts-test.yaml");
    private static final Path RUNBOOK = Path.of("docs/guides/answer-an-alert.md");
    private static final Path METRICS_PAGE = Path.of("docs/reference/metrics.md");

    private static Set<String> found(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(match.groupCount()))
                .collect(Collectors.toSet());
    }

    @Test
    void theMetricsFollowABatchAndEveryQueryNamesOneOfThem() throws IOException {
        TestDatabase database = TestDatabase.create();
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2", "m3", "m4"));
                var proxy = new TcpProxy(database.port());
                var service = new ServiceInJvm(
                        database.via(proxy.port()),
                        Json.merged(
                                Json.merged(
                                        salt.settings("default"),
                                        Map.of(
                                                "saltbatch.webhooks.idle.url",
                                                salt.url(),
                                                "saltbatch.webhooks.idle.format",
                                                "slack",
                                                "saltbatch.webhooks.idle.events",
                                                "schedule.failed")),
                                Map.of(
                                        "saltbatch.monitors.metrics.type",
                                        "prometheus",
                                        "saltbatch.monitors.metrics.url",
                                        salt.url())))) {
            salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                    job.fun().equals("test.sleep") ? 3_600_000 : 300, true, minion.equals("m4") ? 1 : 0));
            Api api = service.api();
            api.finished(api.submit("tgt: '*', fun: 'a.b', batch: 1, batch_delay: 0"));
            salt.fault = (call, passOn) -> call.path("fun").asString().equals("not.allowed")
                    ? SimulatedSaltApi.Reply.page(401, "No")
                    : passOn.get();
            api.finished(api.submit("tgt: '*', fun: 'not.allowed', batch: 1"));
            salt.dropTokensAndStreams();
            api.submit("tgt: '*', fun: 'test.sleep', batch: 3");
            var viewer = new Api(api.url(), Api.VIEWER);

            Metrics metrics = Patience.until(
                    () -> Metrics.of(viewer),
                    now -> now.sum("publishes_total.*job") == 6
                            && now.sum("slots_in_use") == 3
                            && now.sum("minions.*queued") == 1
                            && now.sum("master_up") == 1);

            Map.of(
                            "batches\\{.*running",
                            1,
                            "minions.*queued",
                            1,
                            "batches_ended_total.*failed",
                            2,
                            "attempts_ended_total.*succeeded",
                            3,
                            "attempts_ended_total.*failed",
                            1,
                            "publish_failures_total",
                            1,
                            "lease_owner",
                            1,
                            "master_owned",
                            1,
                            "database_up",
                            1)
                    .forEach((series, value) ->
                            assertThat(metrics.sum(series)).as(series).isEqualTo((double) value));
            assertThat(Stream.of("refill_latency_seconds_count", "stream_lag_seconds_count", "stream_reconnects_total"))
                    .allMatch(series -> metrics.sum(series) > 0);
            assertThat(metrics.text()).doesNotContainPattern("\\d{20}\"").doesNotContain("\"m1\"");
            Set<String> names = found("(?m)^saltbatch_\\w+", metrics.text());
            for (Path file : List.of(ALERTS, Path.of("helm/saltbatch/files/grafana.json"), METRICS_PAGE)) {
                assertThat(found("saltbatch_\\w+", Scratch.read(file)))
                        .as(file.toString())
                        .isNotEmpty()
                        .allMatch(name -> names.contains(name) || names.contains(name + "_bucket"));
            }
            assertThat(new Http(api.url()).get("/actuator/prometheus").status()).isEqualTo(401);

            proxy.block();
            Patience.until(
                    () -> Metrics.of(viewer),
                    now -> now.sum("database_up") == 0 && Double.isNaN(now.sum("slots_in_use")));
            proxy.unblock();
        }
    }

    @Test
    void everyAlertIsTestedAndHasARunbookEntry() {
        Set<String> alerts = found("alert: (\\w+)", Scratch.read(ALERTS));

        assertThat(found("### (Saltbatch\\w+)", Scratch.read(RUNBOOK)))
                .isNotEmpty()
                .isEqualTo(alerts);
        assertThat(found("alertname=\"(\\w+)", Scratch.read(ALERT_TESTS))).isEqualTo(alerts);
        Tools.orSkip(() -> Shell.check("promtool", "--version"));
        assertThat(Shell.check("promtool", "test", "rules", ALERT_TESTS)).contains("SUCCESS");
    }

    @Test
    void theDashboardsQueriesAreValid() {
        var rules =
                Json.strict(Scratch.read(Path.of("helm/saltbatch/files/grafana.json")))
                        .findValuesAsString("expr")
                        .stream()
                        .map(query -> Map.of(
                                "record",
                                "panel",
                                "expr",
                                query.replace("$__rate_interval", "1m"),
                                "labels",
                                Map.of("query", "" + query.hashCode())))
                        .toList();
        Path file = Scratch.write(
                Scratch.folder().resolve("rules.yaml"),
                Json.write(Map.of("groups", List.of(Map.of("name", "panels", "rules", rules)))));

        Tools.orSkip(() -> Shell.check("promtool", "--version"));
        assertThat(Shell.check("promtool", "check", "rules", file)).containsPattern("SUCCESS: \\d\\d rules");
    }

    @Test
    void aReplicaWhoseLeaseThreadHasEndedFailsLiveness() {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        try (var alone = new ServiceInJvm(TestDatabase.create(), Map.of())) {
            alone.api().get("/actuator/health/liveness").expect(200);
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("leases") && !others.contains(thread))
                    .forEach(Thread::interrupt);

            Patience.until(() -> alone.api().get("/actuator/health/liveness").status() == 503);
        }
    }
}
