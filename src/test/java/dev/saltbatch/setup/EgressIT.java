package dev.saltbatch.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.FakeIssuer;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.security.crypto.bcrypt.BCrypt;
import tools.jackson.databind.JsonNode;

/** The jar behind a real proxy that wants a login, and tunnels only to the issuer's port. Its monitor is a real Prometheus with a password. */
class EgressIT {
    @Test
    void monitorsWebhooksAndTheIssuerAreReachedThroughTheProxyAndTheMasterIsNot() throws Exception {
        Tools.orSkip(() -> Shell.check("tinyproxy", "-v") + Shell.check("prometheus", "--version"));
        Path folder = Scratch.folder();
        int proxyPort = Scratch.port();
        String metrics = "127.0.0.1:" + Scratch.port();
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            received.add(call.getRequestURI().getPath() + " "
                    + call.getRequestHeaders().getFirst("X-Scope-OrgID") + " "
                    + call.getRequestHeaders().getFirst("Via"));
            call.sendResponseHeaders(200, -1);
            call.close();
        });
        receiver.start();
        String other = "127.0.0.1:" + receiver.getAddress().getPort();
        String hosted = Manual.block("docs/reference/settings.md", "yaml", "X-Scope-OrgID");
        Path monitors = Scratch.write(
                folder.resolve("monitors.yaml"),
                Manual.filledIn(hosted, "https://mimir.example.com", "http://" + metrics) + "\n"
                        + Manual.filledIn(hosted, "https://mimir.example.com", "http://" + other, "hosted", "echo"));
        String options = Manual.filledIn(
                                Manual.block("docs/reference/settings.md", "sh", "proxyHost"),
                                "proxy.example.com",
                                "127.0.0.1",
                                "3128",
                                proxyPort)
                        .replaceAll("(?s).*'(.*)'.*", "$1")
                + " -Dhttps.proxyUser=ada -Dhttps.proxyPassword=open";
        // The JVM never sends loopback through a proxy, unless this list is empty.
        List<String> jvm = Stream.of(
                        options, options.replace("https.", "http."), "-Dhttp.nonProxyHosts= -XX:TieredStopAtLevel=1")
                .flatMap(some -> Stream.of(some.split(" ", -1)))
                .toList();

        try (var issuer = new FakeIssuer();
                var salt = new SimulatedSaltApi(List.of("m1"));
                var proxy = new Daemon(
                        "tinyproxy",
                        "-d",
                        "-c",
                        Scratch.write(
                                folder.resolve("proxy.conf"),
                                "Listen 127.0.0.1\nPort %d\nConnectPort %d\nBasicAuth ada open\nLogLevel Connect\nLogFile \"%s\"\n"
                                        .formatted(proxyPort, issuer.port, folder.resolve("proxy.log"))));
                var prometheus = new Daemon(
                        "prometheus",
                        "--config.file=" + Scratch.write(folder.resolve("prometheus.yml"), "{}"),
                        "--web.config.file="
                                + Scratch.write(
                                        folder.resolve("web.yml"),
                                        "basic_auth_users: {saltbatch: '" + BCrypt.hashpw("p:w", BCrypt.gensalt(4))
                                                + "'}"),
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--web.route-prefix=/prometheus",
                        "--web.listen-address=" + metrics)) {
            var settings = Json.merged(
                    Json.merged(salt.settings("default"), issuer.settings()),
                    TestDatabase.create().settings());
            settings.putAll(Map.of(
                    "spring.config.import",
                    "file:" + monitors,
                    "MIMIR_PASSWORD",
                    "p:w",
                    "saltbatch.monitors.nobody.type",
                    "prometheus",
                    "saltbatch.monitors.nobody.url",
                    "http://" + metrics + "/prometheus",
                    "saltbatch.webhooks.chat.url",
                    "http://" + other + "/hook",
                    "saltbatch.webhooks.chat.format",
                    "slack"));
            proxy.await(() -> !Scratch.isFree(proxyPort));
            prometheus.await(() -> prometheus.log().contains("ready to receive"));
            try (var service = new ServiceProcess(settings, jvm).start()) {
                var api = new Api(service.api().url(), issuer.accessToken("sub: 'ada'"));
                var browser = new Http(api.url());
                String gates = Stream.of("hosted", "nobody", "echo")
                        .map(name -> "{monitor: '" + name + "', query: 'vector(1)', min: 1}")
                        .collect(Collectors.joining(","));

                JsonNode preview = api.post(
                                Api.BATCHES + "/preview",
                                Json.fields("tgt: '*', fun: 'a.b', batch: 1, gates: [" + gates + "]"))
                        .expect(200);
                api.finished(api.submit("tgt: '*', fun: 'a.b', batch: 1"));

                assertThat(preview.at("/gates/0/verdict").asString())
                        .as(preview.toString())
                        .isEqualTo("pass");
                assertThat(preview.at("/gates/1").toString()).contains("answered 401");
                assertThat(browser.withCookie(issuer.signIn(browser, "sub: 'ada'"))
                                .get("/")
                                .status())
                        .isEqualTo(200);
                Patience.until(() -> received.stream().anyMatch(call -> call.startsWith("/hook")));
                assertThat(received)
                        .allMatch(call -> call.contains("tinyproxy"))
                        .anyMatch(call -> call.startsWith("/prometheus/api/v1/query platform"));
                assertThat(Scratch.read(folder.resolve("proxy.log")))
                        .contains(
                                "CONNECT 127.0.0.1:" + issuer.port,
                                "GET http://" + metrics + "/prometheus/api/v1/query")
                        .doesNotContain(salt.url());
            }
        } finally {
            receiver.stop(0);
        }
    }
}
