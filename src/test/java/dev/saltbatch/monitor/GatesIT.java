package dev.saltbatch.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.setup.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Gates and silences on a real Prometheus, a real Alertmanager and real Salt. */
class GatesIT {
    private static final Path FOLDER = Scratch.folder();
    private static final Path METRICS = FOLDER.resolve("metrics.txt");
    private static final String RESTARTED = "127.0.0.1:" + Scratch.port();
    private static final List<AutoCloseable> STARTED = new ArrayList<>();
    private static Map<String, String> monitors;
    private static Http alertmanager;
    private static Api api;
    private static Monitors client;

    private static <T extends AutoCloseable> T started(T thing) {
        STARTED.add(0, thing);
        return thing;
    }

    @BeforeAll
    static void start() throws IOException {
        Tools.orSkip(
                () -> Shell.check("prometheus", "--version") + Shell.check("prometheus-alertmanager", "--version"));
        String exporter = "127.0.0.1:" + Scratch.port();
        String metrics = "127.0.0.1:" + Scratch.port();
        String alerts = "127.0.0.1:" + Scratch.port();
        Scratch.write(METRICS, "webapp_error_ratio 0.01\n");
        started(new Daemon(
                "python3",
                "-m",
                "http.server",
                "--bind",
                "127.0.0.1",
                "--directory",
                FOLDER,
                exporter.replaceFirst(".*:", "")));
        Path scraping = Scratch.write(
                FOLDER.resolve("prometheus.yml"),
                "scrape_configs: [{job_name: web, scrape_interval: 1s, metrics_path: /metrics.txt, static_configs: [{targets: ['"
                        + exporter + "']}]}]\nremote_read: [{url: 'http://127.0.0.1:" + Scratch.port()
                        + "', read_recent: true, required_matchers: {job: far}}]");
        started(new Daemon(
                "prometheus",
                "--config.file=" + scraping,
                "--storage.tsdb.path=" + FOLDER.resolve("tsdb"),
                "--web.listen-address=" + metrics));
        alertmanager = new Http("http://" + alerts);
        started(startAlertmanager(alerts));
        Path settings = Scratch.write(
                FOLDER.resolve("monitors.yaml"),
                Manual.filledIn(
                        Manual.block("docs/guides/stop-on-alerts.md", "yaml", "saltbatch.monitors"),
                        "prometheus.example.com:9090",
                        metrics,
                        "alertmanager.example.com:9093",
                        alerts));
        ServerSocket neverAnswers = started(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        monitors = Map.of(
                "spring.config.import",
                "file:" + settings,
                "saltbatch.monitors.alerts.warm-up",
                "1",
                "saltbatch.monitors.restarted.type",
                "alertmanager",
                "saltbatch.monitors.restarted.url",
                "http://" + RESTARTED,
                "saltbatch.monitors.stuck.type",
                "prometheus",
                "saltbatch.monitors.stuck.url",
                "http://127.0.0.1:" + neverAnswers.getLocalPort());
        ServiceInJvm service = started(
                new ServiceInJvm(TestDatabase.create(), Json.merged(Lab.shared().settings(), monitors)));
        api = service.api();
        client = service.bean(Monitors.class);
        Patience.until(() -> new Http("http://" + metrics)
                .get("/api/v1/query?query=webapp_error_ratio")
                .body()
                .contains("0.01"));
        Patience.until(() -> verdictOf("monitor: 'alerts', matchers: ['a=b']").startsWith("pass"));
    }

    private static Daemon startAlertmanager(String address) {
        Path routing = Scratch.write(
                FOLDER.resolve("alertmanager.yml"), "{route: {receiver: nobody}, receivers: [{name: nobody}]}");
        return new Daemon(
                        "prometheus-alertmanager",
                        "--config.file=" + routing,
                        "--storage.path=" + Scratch.folder(),
                        "--web.listen-address=" + address,
                        "--cluster.listen-address=")
                .await(() -> new Http("http://" + address).get("/-/ready").status() == 200);
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable thing : STARTED) {
            thing.close();
        }
    }

    @Test
    void aCanaryThatRaisesTheErrorRateIsUndoneWithNobodyWatching() {
        var ledger = new Ledger();
        Map.of("init", "0.5", "previous", "0.01")
                .forEach((state, ratio) ->
                        Scratch.write(Lab.shared().root().resolve("states/guarded/" + state + ".sls"), """
        {%% do salt['lab.work']('%s', median=0, label='%s', gated=['web-00']) %%}
        release:
          cmd.run:
            - name: echo webapp_error_ratio %s > %s
        """.formatted(
                                        ledger.path(), state, ratio, METRICS)));
        String jid = api.submit(Json.yaml(Manual.filledIn(
                Manual.block("docs/guides/stop-on-alerts.md", "yaml", "guarded-release"),
                "[webapp",
                "[guarded",
                "gate_interval: 15",
                "gate_interval: 1",
                "gate_timeout: 60",
                "gate_timeout: 2")));

        ledger.awaitStarts(1);
        alertmanager.post(
                "/api/v2/alerts",
                List.of(Json.fields("labels: {alertname: 'NodeDown', severity: 'critical', instance: 'web-00:9100'}")));
        assertThat(verdictOf("monitor: 'alerts', matchers: ['severity=critical']"))
                .as("its own alert is silenced")
                .isEqualTo("pass No alert matches.");
        alertmanager.post(
                "/api/v2/alerts",
                List.of(
                        Json.fields(
                                "labels: {alertname: 'NodeDown', severity: 'critical', instance: 'web-00:9100'}, startsAt: '2020-01-01T00:00:00Z', endsAt: '2020-01-02T00:00:00Z'")));
        Patience.until(() -> !alertmanager.get("/api/v2/alerts").body().contains("NodeDown"));
        ledger.openGate();

        JsonNode ended = api.finished(jid);
        assertThat(Api.outcome(ended)).isEqualTo("failed/gate_failed");
        assertThat(ended.at("/gates/0/value").asDouble()).isEqualTo(0.5);
        assertThat(api.signedIn(Api.VIEWER).get("/batches/" + jid).body()).contains("The value is 0.5; max is 0.05.");
        Patience.until(() -> api.get(Api.BATCHES + "?rollback_of=" + jid)
                .json()
                .at("/items/0/state")
                .asString("")
                .equals("succeeded"));
        assertThat(ledger.lines())
                .filteredOn(Ledger.Line::start)
                .extracting(line -> line.minion() + " " + line.label())
                .containsExactly("web-00 init", "web-00 previous");
        Patience.until(
                () -> alertmanager
                        .get("/api/v2/silences")
                        .json()
                        .valueStream()
                        .filter(one -> one.toString().contains("web-00"))
                        .map(one -> one.at("/status/state").asString())
                        .toList(),
                List.of("expired", "expired")::equals);
    }

    private static String verdictOf(String gate) {
        JsonNode reading = api.post(
                        Api.BATCHES + "/preview",
                        Json.fields("tgt: 'ghost-00001', fun: 'a.b', batch: 1, gates: [{" + gate + "}]"))
                .expect(200)
                .at("/gates/0");
        return reading.get("verdict").asString() + " " + reading.get("text").asString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      query: 'up + 0', min: 1, max: 1             | pass The value is 1 for {instance=
      query: '1 / 0', max: 1                      | fail The value is Infinity
      query: 'vector(0) / 0', max: 1              | unknown A value is NaN
      query: 'nothing', max: 1                    | unknown The query has no data
      query: 'nothing', max: 1, no_data: 'pass'   | pass
      query: 'up[1m]', max: 1                     | unknown The answer is no instant vector
      query: 'rate(', max: 1, no_data: 'pass'     | unknown The monitor answered 400.
            query: 'up{job="far"} or vector(0)', max: 1 | unknown The answer may be incomplete.
            query: 'up{job="far"}', empty: true         | unknown The answer may be incomplete.
            query: 'up == 0', empty: true               | pass The query gives no series.
            query: 'up == 1', empty: true               | fail The query gives 1 series, such as up{
            query: 'upp == 0 or absent(upp)', empty: true | fail The query gives 1 series
            query: '1', empty: true                     | unknown The answer is a scalar
      """)
    void aQueryPassesFailsOrIsUnknown(String gate, String verdict) {
        assertThat(verdictOf("monitor: 'metrics', " + gate)).startsWith(verdict);
    }

    @Test
    void anAlertHoldsBatchesThatShareOneQuestionAndAMonitorThatHangsHoldsNoOther() {
        alertmanager.post("/api/v2/alerts", List.of(Json.fields("labels: {alertname: 'DiskFull', team: 'db \"a\"'}")));
        String job = "tgt: 'ghost-00002', fun: 'test.ping', batch: 1, gate_interval: 3600, ";
        String stuck = api.submit(job + "gates: [{monitor: 'stuck', query: 'up', min: 1}]");
        List<String> held = Stream.generate(
                        () -> api.submit(job + "gates: [{monitor: 'alerts', matchers: ['team=~\"db.*\"']}]"))
                .limit(2)
                .toList();

        assertThat(held.stream()
                        .map(jid ->
                                api.awaitValue(jid, "/gates/0/verdict", "fail").at("/gates/0"))
                        .distinct())
                .singleElement()
                .asString()
                .contains("DiskFull");
        assertThat(Api.outcome(api.finished(api.submit(job + "gates: [{monitor: 'metrics', query: 'up', min: 1}]"))))
                .isEqualTo("succeeded");
        assertThat(api.awaitValue(stuck, "/gates/0/verdict", "unknown")
                        .get("reason")
                        .asString())
                .contains("did not answer within 8 s");
        assertThat(api.post(Api.BATCHES, Json.fields(job + "gates: [{monitor: 'alerts', query: 'up', min: 1}]"))
                        .expect(400)
                        .toString())
                .contains("of the type alertmanager");
    }

    @Test
    void anAlertmanagerThatHasJustStartedIsNoPass() {
        String gate = "monitor: 'restarted', matchers: '{severity=\"critical\", team=\"db\"}'";
        try (Daemon unused = startAlertmanager(RESTARTED)) {
            assertThat(verdictOf(gate)).startsWith("unknown Alertmanager has just started");
            String held =
                    api.submit("tgt: 'db-01', fun: 'test.ping', batch: 1, gate_interval: 1, gate_timeout: 0, gates: [{"
                            + gate + "}]");
            Patience.until(
                    () -> api.batch(held).at("/gates/0/verdict").asString("").equals("unknown"));
            assertThat(Api.outcome(api.batch(held)))
                    .as("a warm-up trips nothing")
                    .isEqualTo("running/gate");

            new Http("http://" + RESTARTED)
                    .post(
                            "/api/v2/alerts",
                            List.of(Json.fields("labels: {alertname: 'Down', severity: 'critical', team: 'db'}")));

            assertThat(Api.outcome(api.finished(held))).isEqualTo("failed/gate_failed");
            assertThat(verdictOf(gate)).startsWith("fail");
        }
    }

    @Test
    void aGateThatCouldNeverFailIsRefused() {
        assertThat(api.post(
                                Api.BATCHES,
                                Json.fields(
                                        "tgt: 'x', fun: 'a.b', batch: 1, gates: [{monitor: 'alerts', matchers: ['alertname=A', 'alertname=B']}]"))
                        .expect(400)
                        .get("field")
                        .asString())
                .isEqualTo("gates[0].matchers");
    }

    @Test
    void aReleaseThatBreaksInItsLastStageIsUndone() {
        try (var ledger = new Ledger()) {
            String jid = api.submit(
                    "tgt: ['db-01', 'db-03'], batch: [1, 1], gate_interval: 1, gate_timeout: 0, on_failure: 'rollback',"
                            + "gates: [{monitor: 'alerts', matchers: ['alertname=LastStage']}], "
                            + ledger.work("median: 0, gated: ['db-03']")
                            + ", rollback: [{" + ledger.work("median: 0, label: 'undo'") + "}]");
            ledger.awaitStarts(2);
            alertmanager.post("/api/v2/alerts", List.of(Json.fields("labels: {alertname: 'LastStage'}")));
            ledger.openGate();

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/gate_failed");
            Patience.until(() -> ledger.ended().size() == 4);
            assertThat(ledger.started()).containsExactly("db-01", "db-03", "db-03", "db-01");
        }
    }

    @Test
    void doctorAsksEachMonitor() {
        var findings = new TreeMap<String, Finding.Level>();
        Map<String, String> settings = Json.merged(
                Json.merged(monitors, TestDatabase.create().settings()),
                Map.of("saltbatch.monitors.stuck.url", alertmanager.url()));
        Doctor.examine(
                settings.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toList(),
                "*",
                (subject, finding) -> findings.put(subject, finding.level()));

        assertThat(findings)
                .containsAllEntriesOf(Map.of(
                        "monitor alerts",
                        Finding.Level.OK,
                        "monitor metrics",
                        Finding.Level.OK,
                        "monitor stuck",
                        Finding.Level.FAULT));
    }

    @Test
    void aSilenceThatAnEarlierOwnerLeftIsEndedWithTheSlot() {
        var silence = new Effect.Silence(
                new MinionId("left"),
                "alerts",
                List.of(new LabelMatcher("instance", "=", "left")),
                null,
                Instant.now(),
                Instant.now().plusSeconds(300));
        var ids = new CopyOnWriteArrayList<String>();
        for (int owner = 1; owner <= 2; owner++) {
            int before = ids.size();
            client.silence(new Jid("20260101000000000000"), silence, result -> ids.add(result.id()));
            Patience.until(() -> ids.size() > before);
        }

        var over = new AtomicBoolean();
        client.endSilence("alerts", ids.get(1), () -> over.set(true));

        Patience.until(over::get);
        assertThat(alertmanager
                        .get("/api/v2/silences?filter=instance%3Dleft")
                        .json()
                        .findValuesAsString("state"))
                .isNotEmpty()
                .doesNotContain("active");
    }

    @Test
    void aLaunchsPreviewAsksAGateWhoseLabelLooksLikeASecret() {
        api.send(
                        "PUT",
                        "/api/v1/templates/gated",
                        Json.fields(
                                "request: {tgt: 'ghost-00001', fun: 'a.b', batch: 1, gates: [{monitor: 'metrics', query: 'absent(up{token_type=\"api\"})', min: 1}]}"))
                .expect(200);

        assertThat(api.post("/api/v1/templates/gated/preview", null)
                        .expect(200)
                        .at("/gates/0/verdict")
                        .asString())
                .isEqualTo("pass");
    }
}
