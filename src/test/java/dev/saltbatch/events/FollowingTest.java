package dev.saltbatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Live events, webhooks and the export, through two replicas. */
class FollowingTest {
    private static final String SECRET = "whsec_" + TestDatabase.KEY;
    private static final List<String> FLEET =
            IntStream.range(0, 250).mapToObj(number -> "m" + number).toList();
    private static final int RECEIVER_PORT = Scratch.port();

    private static SimulatedSaltApi salt;
    private static TestDatabase database;
    private static ServiceInJvm one;
    private static ServiceInJvm other;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(
                Stream.concat(FLEET.stream(), Stream.of("=cmd()")).toList());
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                20,
                minion.equals("=cmd()") ? "\1@SUM(1), \"two\"\nlines" : Map.of("a", 1),
                minion.equals("=cmd()") ? -1 : 0));
        database = TestDatabase.create();
        var settings = Json.merged(salt.settings("default"), salt.settings("second"));
        settings.putAll(Map.of(
                "saltbatch.webhooks.chat.url",
                "http://127.0.0.1:" + RECEIVER_PORT + "/hook",
                "saltbatch.webhooks.chat.secret",
                SECRET));
        one = new ServiceInJvm(database, settings);
        other = new ServiceInJvm(database, settings);
    }

    @AfterAll
    static void stop() {
        one.close();
        other.close();
        salt.close();
    }

    /** Reads events until one meets the condition or the stream ends, and returns the last id. */
    private static String read(Stream<String> stream, List<JsonNode> events, Predicate<JsonNode> last) {
        String id = null;
        try (stream) {
            for (Iterator<String> lines = stream.iterator(); lines.hasNext(); ) {
                String line = lines.next();
                id = line.startsWith("id:") ? line.substring(3) : id;
                if (line.startsWith("data:")
                        && events.add(Json.strict(line.substring(5)))
                        && last.test(events.get(events.size() - 1))) {
                    break;
                }
            }
        }
        return id;
    }

    private static List<String> succeededIn(List<JsonNode> events, String jid) {
        return events.stream()
                .filter(event -> event.get("jid").asString().equals(jid))
                .flatMap(event -> event.get("minions").valueStream())
                .filter(minion -> minion.get("state").asString().equals("succeeded"))
                .map(minion -> minion.get("id").asString())
                .toList();
    }

    @Test
    void aReaderOfOneBatchThatMovesToAnotherReplicaMissesNothing() {
        String jid = one.api().submit("tgt: 'm*', fun: 'a.b', batch: 10, batch_delay: 0");
        String path = Api.BATCHES + "/" + jid + "/events";
        var events = new ArrayList<JsonNode>();

        String id = read(
                one.api().lines(path),
                events,
                event -> event.at("/counts/succeeded").asInt() > 20);
        id = read(other.api().with("Last-Event-ID", id).lines(path), events, event -> false);

        assertThat(succeededIn(events, jid)).containsExactlyInAnyOrderElementsOf(FLEET);
        assertThat(events).allMatch(event -> event.get("rollout").asString().equals(jid));
        assertThat(other.api().with("Last-Event-ID", id).get(path).status()).isEqualTo(204);
        other.api().with("Last-Event-ID", "x").get(path).expect(400);
    }

    @Test
    void aReaderOfAllBatchesMissesNothingOfEitherMasterAndAStuckOneDelaysNothing() {
        try (Stream<String> neverRead = one.api().lines("/api/v1/events")) {
            Stream<String> stream = one.api().lines("/api/v1/events");
            List<String> jids = Stream.of("default", "second")
                    .map(master -> one.api()
                            .submit("tgt: 'm*', fun: 'a.b', batch: 20, batch_delay: 0, master: '" + master + "'"))
                    .toList();
            var events = new ArrayList<JsonNode>();

            String id =
                    read(stream, events, event -> event.at("/counts/succeeded").asInt() > 20);
            jids.forEach(one.api()::finished);
            read(
                    other.api().with("Last-Event-ID", id).lines("/api/v1/events"),
                    events,
                    event -> jids.stream()
                            .allMatch(jid -> succeededIn(events, jid).size() >= FLEET.size()));

            jids.forEach(jid -> assertThat(succeededIn(events, jid)).containsExactlyInAnyOrderElementsOf(FLEET));
            assertThat(neverRead.findFirst()).isPresent();
        }
    }

    @Test
    void aReceiverThatWasDownGetsItsMessagesSignedAndInOrder() throws IOException {
        Api api = one.api();
        String jid = api.submit(
                "tgt: ['m1', '=cmd()', 'm2'], order: 'given', fun: 'a.b', batch: [1, 1], approve_stages: true, on_failure: 'pause', batch_delay: 0");
        for (String pause : List.of("awaiting_approval", "max_failures")) {
            api.awaitValue(jid, "/reason_code", pause);
            api.steer(jid, "resume");
        }
        api.finished(jid);
        Patience.until(() -> database.count("webhook WHERE tries > 0 AND batch = '" + jid + "'") > 0);

        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer receiver =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), RECEIVER_PORT), 0);
        receiver.createContext("/hook", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            try {
                new Webhook(SECRET)
                        .verify(
                                body,
                                java.net.http.HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true));
                if (Json.strict(body).at("/data/jid").asString().equals(jid)) {
                    received.add(Json.strict(body).get("type").asString());
                }
            } catch (Exception e) {
                received.add(e.toString());
            }
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        receiver.start();
        try {
            Patience.until(() -> received.size() >= 4);
        } finally {
            receiver.stop(1);
        }

        assertThat(received).containsExactly("batch.started", "batch.awaiting_approval", "batch.paused", "batch.ended");
    }

    @Test
    void resultsAreExportedWholeAndNoCellIsAFormula() {
        String jid = one.api().submit("tgt: '*', fun: 'a.b', batch: '100%'");
        one.api().finished(jid);
        String path = Api.BATCHES + "/" + jid + "/results";

        List<JsonNode> lines =
                other.api().get(path).body().lines().map(Json::strict).toList();
        assertThat(lines)
                .hasSize(251)
                .last()
                .extracting(line -> line.get("return"))
                .isEqualTo(Json.tree("{a: 1}"));
        assertThat(other.api().with("Accept", "text/csv").get(path).body())
                .startsWith(
                        "id,state,reason_code,reason,retcode,started_at,finished_at,return\r\n\"'=cmd()\",\"failed\",")
                .contains(",-1,", "\"'\1@SUM(1), \"\"two\"\"\nlines\"\r\n", "\"{\"\"a\"\":1}\"");
        assertThat(new Api(one.url(), Api.VIEWER).get(path).body())
                .contains("=cmd()")
                .doesNotContain("SUM");
    }
}
