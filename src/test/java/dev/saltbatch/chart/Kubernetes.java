package dev.saltbatch.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real kube-apiserver and its etcd on loopback. No pod runs on it. */
final class Kubernetes implements AutoCloseable {
    static final String NAMESPACE = "restricted";

    private final Path bin = Tools.orSkip(Tools::kubernetes);
    private final Path folder = Scratch.folder();
    private final Daemon etcd;
    private final Daemon apiServer;

    Kubernetes() {
        String store = "http://127.0.0.1:" + Scratch.port();
        String peer = "http://127.0.0.1:" + Scratch.port();
        etcd = new Daemon(
                bin.resolve("etcd"),
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=" + store,
                "--advertise-client-urls=" + store,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
        Certificate certificate = Certificate.issue("ip:127.0.0.1");
        Path key = Scratch.write(folder.resolve("key.pem"), certificate.keyPem());
        int port = Scratch.port();
        Scratch.write(folder.resolve("config"), """
                ---
                {kind: Config, current-context: lab, users: [{name: lab, user: {token: lab-token}}],
                 clusters: [{name: lab, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}],
                 contexts: [{name: lab, context: {cluster: lab, user: lab, namespace: %s}}]}
                """.formatted(port, certificate.pem(), NAMESPACE));
        apiServer = new Daemon(
                        bin.resolve("kube-apiserver"),
                        "--etcd-servers=" + store,
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--secure-port=" + port,
                        "--endpoint-reconciler-type=none",
                        "--tls-cert-file=" + certificate.pem(),
                        "--tls-private-key-file=" + key,
                        "--token-auth-file="
                                + Scratch.write(folder.resolve("tokens"), "lab-token,lab,lab,system:masters\n"),
                        "--service-account-key-file=" + certificate.pem(),
                        "--service-account-signing-key-file=" + key,
                        "--service-account-issuer=lab",
                        "--service-cluster-ip-range=10.0.0.0/24")
                .await(() -> run("kubectl", "get", "--raw=/readyz").exitCode() == 0);
        check("kubectl", "apply", "--filename", ChartIT.FIXTURES.resolve("cluster.yaml"));
        check("kubectl", "wait", "--for=condition=Established", "--timeout=2m", "crd", "--all");
    }

    /** Runs helm or kubectl. */
    Shell.Result run(String tool, Object... arguments) {
        return Shell.run(
                Map.of(
                        "KUBECONFIG",
                        folder.resolve("config").toString(),
                        "HOME",
                        folder.toString(),
                        "NO_PROXY",
                        "127.0.0.1"),
                Stream.concat(Stream.of(bin.resolve(tool)), Stream.of(arguments))
                        .toArray());
    }

    String check(String tool, Object... arguments) {
        Shell.Result result = run(tool, arguments);
        assertThat(result.exitCode()).as(result.output()).isZero();
        return result.output();
    }

    JsonNode get(String object) {
        return Json.strict(check("kubectl", "get", object, "--output=json"));
    }

    @Override
    public void close() {
        apiServer.close();
        etcd.close();
    }
}
