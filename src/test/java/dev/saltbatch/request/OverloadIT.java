package dev.saltbatch.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The jar in a 512 MB heap, under input that would take it down. After each, it must still run a batch. */
@Tag("matrix")
class OverloadIT {
    private static final int MEGABYTE = 1 << 20;
    private static final int GATEWAY_PORT = Scratch.port();
    private static final int HOOK_PORT = Scratch.port();

    private static SimulatedSaltApi salt;
    private static ServiceProcess service;
    private static Api api;
    private static Http gateway;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(
                IntStream.range(0, 300).mapToObj(number -> "m" + number).toList());
        String large = "x".repeat(900_000);
        salt.with(master -> master.work =
                (job, minion) -> SimulatedMaster.Work.taking(0, job.fun().equals("large.job") ? large : true, 0));
        salt.recordsCalls = false;
        var settings =
                Json.merged(salt.settings("default"), TestDatabase.create().settings());
        settings.put("saltbatch.gateway.port", Integer.toString(GATEWAY_PORT));
        settings.put("saltbatch.webhooks.chat.url", "http://chat_hook:" + HOOK_PORT + "/x");
        settings.put("saltbatch.webhooks.chat.secret", TestDatabase.KEY);
        Path hosts = Scratch.write(Scratch.folder().resolve("hosts"), "127.0.0.1 localhost chat_hook\n");
        service = new ServiceProcess(
                        settings,
                        List.of(
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Xmx512m",
                                "-Djdk.net.hosts.file=" + hosts))
                .start();
        api = service.api();
        gateway = new Http("http://127.0.0.1:" + GATEWAY_PORT);
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @AfterEach
    void itGoesOn() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        assertThat(Api.outcome(api.finished(api.submit("tgt: 'm1', fun: 'a.b', batch: 1"))))
                .isEqualTo("succeeded");
        assertThat(service.log()).doesNotContain("OutOfMemory", "StackOverflow");
    }

    private Socket send(int port, String text) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.add(socket);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private static String statusOf(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes(12), UTF_8).replace("HTTP/1.1 ", "");
    }

    static Stream<Object[]> smallTextsThatGrow() {
        return Stream.of(
                new Object[] {"aliases written out", "- &a " + "x".repeat(100_000) + "\n" + "- *a\n".repeat(10_000)},
                new Object[] {"contains itself", "&a {k: [*a]}"},
                new Object[] {"nested deeper than 100", "[".repeat(50_000)},
                new Object[] {"more than 500000 values", "- &a [" + "1,".repeat(1000) + "]\n" + "- *a\n".repeat(1000)});
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("smallTextsThatGrow")
    void yamlThatGrowsIsRefused(String cause, String body) {
        Http.Answer answer = gateway.with("Content-Type", "application/x-yaml").post("/run", body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.body()).contains(cause);
    }

    @Test
    void millionsOfValuesOrNamesAreRefusedOnBothListeners() {
        String empties =
                "{\"tgt\": \"*\", \"fun\": \"a.b\", \"batch\": 1, \"arg\": [" + "{},".repeat(5_500_000) + "{}]}";
        assertThat(api.post(Api.BATCHES, empties).expect(400).get("detail").asString())
                .contains("saltbatch.limits.values");
        assertThat(gateway.post("/run", empties).body()).contains("saltbatch.limits.values");

        String names =
                IntStream.range(0, 1_400_000).mapToObj(number -> "m" + number).collect(Collectors.joining(","));
        assertThat(api.post(Api.BATCHES, Map.of("tgt", names, "tgt_type", "list", "fun", "a.b", "batch", 1))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("list-names");
    }

    @Test
    void theLargestRequestThatIsAllowedRuns() {
        String jid = api.submit(Map.of(
                "tgt",
                "m1",
                "fun",
                "a.b",
                "batch",
                1,
                "arg",
                "x".repeat(16 * MEGABYTE - 100),
                "not_before",
                "2999-01-01T00:00:00Z"));
        api.steer(jid, "cancel");
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("cancelled/cancelled");
    }

    @Test
    void uploadsThatStallAreRefusedOrClosedAndKeepNoSmallRequestOut() throws IOException {
        String head = " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + Api.OPERATOR
                + "\r\nContent-Type: application/json\r\nContent-Length: ";
        Socket silent = send(GATEWAY_PORT, "POST /run HTTP/1.1\r\nHo");
        Socket atTheApi = send(URI.create(api.url()).getPort(), "POST " + Api.BATCHES + head + "100\r\n\r\n{");
        var uploads = new ArrayList<Socket>();
        for (int upload = 0; upload < 20; upload++) {
            uploads.add(send(GATEWAY_PORT, "POST /run" + head + 16 * MEGABYTE + "\r\n\r\n["));
        }
        api.finished(api.submit("tgt: 'm1', fun: 'a.b', batch: 1"));

        var statuses = new ArrayList<String>();
        for (Socket upload : uploads) {
            statuses.add(statusOf(upload));
        }
        assertThat(statuses).filteredOn("503"::equals).hasSize(19);
        assertThat(statusOf(atTheApi)).isIn("408", "");
        assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void localBatchAndTheExportStreamResultsThatExceedTheHeap() throws IOException {
        var call = Json.fields(
                "client: 'local_batch', tgt: '*', fun: 'large.job', batch: 50, username: 'u', password: 'p', eauth: 'pam'");
        try (InputStream reply = gateway.stream("POST", "/run", List.of(call))) {
            assertThat(reply.transferTo(OutputStream.nullOutputStream())).isBetween(300 * 900_000L, 300 * 900_100L);
        }
        String jid = api.get(Api.BATCHES + "?fun=large.job")
                .json()
                .at("/items/0/jid")
                .asString();
        try (Stream<String> lines = api.lines(Api.BATCHES + "/" + jid + "/results")) {
            assertThat(lines.filter(line -> line.length() > 900_000).count()).isEqualTo(300);
        }
    }

    @Test
    void aWebhookReachesAHostWithAnUnderscore() throws IOException {
        try (var receiver = new ServerSocket(HOOK_PORT, 50, InetAddress.getLoopbackAddress())) {
            receiver.setSoTimeout((int) Patience.LIMIT.toMillis());
            api.submit("tgt: 'm1', fun: 'a.b', batch: 1");
            try (Socket delivery = receiver.accept()) {
                assertThat(new String(delivery.getInputStream().readNBytes(7), UTF_8))
                        .isEqualTo("POST /x");
            }
        }
    }
}
