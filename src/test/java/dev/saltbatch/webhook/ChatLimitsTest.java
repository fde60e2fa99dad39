package dev.saltbatch.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two replicas, and a receiver that answers as the documents of Slack and Mattermost say that they do. */
class ChatLimitsTest {
    private record Post(String hook, long millis, String text) {}

    private static final String JOB = "tgt: '*', fun: 'a.b', batch: 1, exclusive: false, name: ";
    private static final List<Post> POSTS = new CopyOnWriteArrayList<>();
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static HttpServer receiver;

    @AutoClose
    private static SimulatedSaltApi salt;

    @AutoClose
    private static ServiceInJvm one;

    @AutoClose
    private static ServiceInJvm other;

    @BeforeAll
    static void start() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            String hook = call.getRequestURI().getPath().substring(1);
            POSTS.add(new Post(
                    hook,
                    System.currentTimeMillis(),
                    new String(call.getRequestBody().readAllBytes(), UTF_8)));
            boolean isFirst = to(hook).size() == 1;
            if (hook.equals("busy") && isFirst) {
                call.getResponseHeaders().add("Retry-After", "4");
            }
            call.sendResponseHeaders(
                    !isFirst
                            ? 200
                            : Map.of("busy", 429, "archived", 410, "failing", 500, "program", 410)
                                    .get(hook),
                    -1);
            call.close();
        });
        receiver.start();
        salt = new SimulatedSaltApi(List.of("m1"));
        Map<String, String> settings = salt.settings("default");
        for (String hook : List.of("busy", "archived", "failing", "program")) {
            String prefix = "saltbatch.webhooks." + hook;
            settings.put(
                    prefix + ".url", "http://127.0.0.1:" + receiver.getAddress().getPort() + "/" + hook);
            settings.put(prefix + ".format", hook.equals("program") ? "json" : "slack");
            settings.put(prefix + ".secret", TestDatabase.KEY);
            settings.put(prefix + ".names", hook.equals("busy") ? "busy*" : "other");
        }
        one = new ServiceInJvm(DATABASE, settings);
        other = new ServiceInJvm(DATABASE, settings);
    }

    @AfterAll
    static void stop() {
        receiver.stop(0);
    }

    private static List<Post> to(String hook) {
        return POSTS.stream().filter(post -> post.hook().equals(hook)).toList();
    }

    /** Only least waits are checked, which a slow machine cannot shorten. */
    @Test
    void theReplicasTogetherSendOneMessageASecondAndNoneDuringRetryAfter() {
        Stream.of(1, 2, 3).forEach(each -> one.api().submit(JOB + "'busy " + each + "'"));

        List<Post> posts = Patience.until(() -> to("busy"), all -> all.size() == 7);

        assertThat(posts.stream().map(Post::text).distinct()).hasSize(6);
        IntStream.range(1, 7)
                .forEach(at -> assertThat(
                                posts.get(at).millis() - posts.get(at - 1).millis())
                        .isGreaterThanOrEqualTo(at == 1 ? 4000 : 1000));
    }

    @Test
    void aChatsFinalAnswerDropsTheMessageAndAnyOtherIsTriedAgain() {
        one.api().ended(one.api().submit(JOB + "'other'"));
        Patience.until(() -> DATABASE.count("webhook") == 0);

        assertThat(to("archived")).extracting(Post::text).hasSize(2).doesNotHaveDuplicates();
        assertThat(List.of(to("failing"), to("program"))).allSatisfy(posts -> {
            assertThat(posts).hasSize(3);
            assertThat(posts.get(1).text()).isEqualTo(posts.get(0).text());
        });
        assertThat(Metrics.of(one.api()).sum("webhook_given_up_total")
                        + Metrics.of(other.api()).sum("webhook_given_up_total"))
                .isEqualTo(1);
    }

    @Test
    void retryAfterIsSecondsOrADateAndAtMostAnHour() {
        Instant now = Instant.parse("2027-01-01T00:00:00Z");

        assertThat(Stream.of("30", "Fri, 01 Jan 2027 00:02:00 GMT", "999999999", "soon", "-1")
                        .map(header -> Answer.of(429, header, now).pause().toSeconds()))
                .containsExactly(30L, 120L, 3600L, 0L, 0L);
        assertThat(IntStream.of(302, 400, 403, 404, 407, 408, 410, 429, 500, 501, 503)
                        .filter(status -> Answer.of(status, null, now).isFinalInChat()))
                .containsExactly(400, 403, 404, 410, 501);
    }

    @Test
    void aLongMessageIsCutWithoutOpeningItsQuotesAndKeepsItsLink() {
        for (int shift = 0; shift < 12; shift++) {
            List<String> lines =
                    List.of("x".repeat(shift), ChatText.quoted(Collections.nCopies(20, "<@😀".repeat(80))));

            String message = ChatText.message(lines, "\nhttps://link");

            assertThat(message)
                    .hasSizeBetween(3980, 4000)
                    .endsWith("…`\nhttps://link")
                    .doesNotContainPattern("&(?!lt;)|@(?!\u200b)|\\p{Cs}");
        }
    }
}
