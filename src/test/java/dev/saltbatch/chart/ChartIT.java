package dev.saltbatch.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The Helm chart, on a real kube-apiserver. */
class ChartIT {
    static final Path FIXTURES = Path.of("src/test/resources/kubernetes");
    private static final Path CHART = Path.of("helm/saltbatch");
    private static final String EXAMPLE = "--values=" + CHART.resolve("examples/values.yaml");
    private static final String EVERYTHING = "--values=" + FIXTURES.resolve("everything.yaml");

    private static Kubernetes cluster;

    @BeforeAll
    static void start() {
        cluster = new Kubernetes();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void itInstallsUpgradesAndRollsBack() {
        cluster.check("helm", "lint", "--strict", CHART, EXAMPLE);
        cluster.check("helm", "lint", "--strict", CHART, EXAMPLE, EVERYTHING);
        assertThat(cluster.check("helm", "install", "saltbatch", CHART, EXAMPLE))
                .contains("helm test saltbatch");
        JsonNode first = cluster.get("deployment/saltbatch").get("spec");
        assertThat(first.get("replicas").asInt()).isEqualTo(2);
        assertThat(first.at("/template/spec/containers/0/securityContext/readOnlyRootFilesystem")
                        .asBoolean())
                .isTrue();

        cluster.check("helm", "upgrade", "saltbatch", CHART, EXAMPLE, EVERYTHING);
        assertThat(cluster.get("deployment/saltbatch").at("/spec/template/metadata/annotations/checksum~1settings"))
                .isNotEqualTo(first.at("/template/metadata/annotations/checksum~1settings"));
        String optional = "ingress,networkpolicy,servicemonitor,prometheusrule";
        assertThat(cluster.get(optional).get("items")).hasSize(4);

        cluster.check("helm", "rollback", "saltbatch", "1");
        assertThat(cluster.get("deployment/saltbatch").get("spec")).isEqualTo(first);
        assertThat(cluster.get(optional).get("items")).isEmpty();
    }

    @Test
    void itMeetsTheRestrictedPodSecurityLevel() {
        Function<String, Shell.Result> applyWith = setting -> cluster.run(
                "kubectl",
                "apply",
                "--dry-run=server",
                "--warnings-as-errors",
                "--filename",
                Scratch.write(
                        Scratch.folder().resolve("all.yaml"),
                        cluster.check("helm", "template", "dry", CHART, EXAMPLE, EVERYTHING, "--set", setting)));

        assertThat(applyWith.apply("replicas=3"))
                .matches(result -> result.exitCode() == 0 && result.output().contains("pod/dry-saltbatch-test"));
        assertThat(applyWith.apply("podSecurityContext.runAsNonRoot=false"))
                .matches(result -> result.exitCode() != 0 && result.output().contains("PodSecurity"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image.repository=             | Set image.repository to
            database.url=                 | Set database.url to
            database.credentialsSecret=   | Set database.credentialsSecret to
            encryption.key.key=           | Set encryption.key to {name: SECRET, key: KEY}
            masters=null                  | Set masters.default.url
            masters.east.username=u       | Set masters.east.url to
            masters.default.password.key= | Set masters.default.password to
            tokens=null                   | Set tokens.NAME.secret
            gateway.enabled=true          | Set gateway.tlsSecret to
            ingress.enabled=true          | Set ingress.host to
            serviceMonitor.enabled=true   | Set serviceMonitor.token to
            oidc.clientId=saltbatch       | Set oidc.issuer
            listen.port=99999             | /listen/port
            replicaCount=3                | replicaCount
            """)
    void aMissingOrWrongValueIsNamed(String setting, String sentence) {
        Shell.Result result = cluster.run("helm", "template", CHART, EXAMPLE, "--set", setting);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.output()).contains(sentence);
    }

    @Test
    void theServiceRunsABatchWithJustWhatTheChartRenders() throws Exception {
        Certificate certificate = Certificate.loopback();
        TestDatabase database = TestDatabase.create();
        int port = Scratch.port();
        int gateway = Scratch.port();
        try (var second = new SimulatedSaltApi(List.of("m1"), certificate.forServer());
                var peer = new SimulatedSaltApi(List.of("m1"), certificate.forServer())) {
            var secret = Map.of(
                    "username",
                    database.username(),
                    "password",
                    database.password(),
                    "key",
                    TestDatabase.KEY,
                    "lab",
                    Lab.PASSWORD,
                    "second",
                    SimulatedSaltApi.PASSWORD,
                    "token",
                    Api.OPERATOR,
                    "viewer",
                    Api.VIEWER,
                    "tls.crt",
                    Scratch.read(certificate.pem()),
                    "tls.key",
                    certificate.keyPem());
            cluster.check(
                    "kubectl",
                    "create",
                    "--filename",
                    Scratch.write(
                            Scratch.folder().resolve("secret.json"),
                            Json.write(Json.merged(
                                    Json.fields("apiVersion: 'v1', kind: 'Secret', metadata: {name: 'lab'}"),
                                    Map.of("stringData", secret)))));
            cluster.check(
                    "helm",
                    "install",
                    "real",
                    CHART,
                    "--values",
                    FIXTURES.resolve("lab.yaml"),
                    "--set-literal=database.url=" + database.url(),
                    "--set=masters.default.url=" + Lab.shared().url(),
                    "--set=masters.far-east.url=" + second.url(),
                    "--set=masters.far-east.peers[0].url=" + peer.url(),
                    "--set=listen.port=" + port,
                    "--set=gateway.port=" + gateway);
            JsonNode spec = cluster.get("deployment/real-saltbatch").at("/spec/template/spec");
            var api = new Api("http://127.0.0.1:" + port, Api.OPERATOR);
            assertThat(spec.at("/containers/0/readinessProbe/httpGet/path").asString())
                    .as("with the gateway")
                    .endsWith("/serving");
            Path app = Pod.app();

            try (var service = new Daemon(new Pod(cluster, spec).command(app))) {
                for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                    String path =
                            spec.at("/containers/0/" + probe + "/httpGet/path").asString();
                    service.await(() -> new Http(api.url()).get(path).status() == 200);
                }
                String jid = api.submit(
                        "tgt: 'web-0[02]', fun: 'test.version', batch: 1, batch_delay: 0, batch_presence_ping_timeout: 60");
                assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
                assertThat(Api.outcome(
                                api.finished(api.submit("master: 'far-east', tgt: '*', fun: 'test.echo', batch: 1"))))
                        .isEqualTo("succeeded");
                assertThat(api.get("/api/v1/masters").json().toString())
                        .contains(URI.create(peer.url()).getAuthority());
                api.post(Api.BATCHES, Json.fields("tgt: '*', fun: 'cmd.run', batch: 1"))
                        .expect(403);
                assertThat(Shell.check(
                                "curl",
                                "--silent",
                                "--noproxy",
                                "*",
                                "--cacert",
                                certificate.pem(),
                                "https://127.0.0.1:" + gateway))
                        .contains("local_async");
                assertThat(service.log()
                                .lines()
                                .map(Json::strict)
                                .filter(line -> line.get("message").asString().contains(jid)))
                        .isNotEmpty()
                        .allMatch(line -> line.path("jid").asString("").equals(jid));
            }
            JsonNode test = new YAMLMapper().readTree(cluster.check("helm", "get", "hooks", "real"));
            Process doctor = new Pod(cluster, test.get("spec"))
                    .command(app)
                    .redirectErrorStream(true)
                    .start();
            assertThat(new String(doctor.getInputStream().readAllBytes(), UTF_8))
                    .contains("master far-east", "No faults.");
            assertThat(doctor.waitFor()).isZero();
        }
    }
}
