package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Http;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The least that any tool can do: it makes its calls to salt-api and skims the stream, but parses and stores nothing. */
final class BareClient implements AutoCloseable {
    private final Http http;
    private final Stream<String> stream;
    private final Iterator<String> lines;

    BareClient(SimulatedSaltApi salt) {
        var anonymous = new Http(salt.url());
        String token = anonymous
                .post("/login", List.of(Map.of("password", SimulatedSaltApi.PASSWORD)))
                .expect(200)
                .at("/return/0/token")
                .asString();
        http = anonymous.with("X-Auth-Token", token);
        stream = http.lines("/events");
        lines = stream.iterator();
    }

    /** The seconds for a ping and an instant job on one minion, which follow a ping of all. */
    double oneMinionAfterAPingOfAll(String minion) {
        publish("*", "test.ping");
        double start = Report.now();
        for (String fun : List.of("test.ping", "a.b")) {
            String tag = publish(List.of(minion), fun) + "/ret/" + minion;
            while (!lines.next().contains(tag)) {
                assertThat(Report.now()).isLessThan(start + 60);
            }
        }
        return Report.now() - start;
    }

    private String publish(Object target, String fun) {
        String reply = http.post(
                        "/", List.of(Map.of("client", "local_async", "tgt", target, "fun", fun, "arg", List.of(0))))
                .body();
        int jid = reply.indexOf("\"jid\":\"") + 7;
        return reply.substring(jid, reply.indexOf('"', jid));
    }

    @Override
    public void close() {
        stream.close();
    }
}
