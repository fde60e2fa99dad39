package dev.saltbatch.lab;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Records a real master's events, through a stream of its own. */
public final class Bus implements AutoCloseable {
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final Stream<String> lines;
    private final Lab lab;

    private volatile boolean ended;

    public Bus(Lab lab) {
        this(lab, lab.url());
    }

    /** Through another way to the lab, such as its second master or a gateway. */
    public Bus(Lab lab, String url) {
        this.lab = lab;
        var api = new Http(url);
        String token = api.post("/login", Lab.credentials("admin"))
                .json()
                .at("/return/0/token")
                .asString();
        lines = api.with("X-Auth-Token", token).lines("/events");
        var reader = new Thread(this::read);
        reader.setDaemon(true);
        reader.start();
    }

    private void read() {
        try {
            lines.filter(line -> line.startsWith("data:")).forEach(line -> events.add(Json.tree(line.substring(5))));
        } catch (UncheckedIOException closed) {
            // by close(), or by the other end
        }
        ended = true;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** The data of the events so far whose tag matches. */
    public List<JsonNode> tagged(String regex) {
        return events.stream()
                .filter(event -> event.get("tag").asString().matches(regex))
                .map(event -> event.get("data"))
                .toList();
    }

    /** Waits for a batch's {@code done}, and then for an event of its own, so that a repeat would have shown. */
    public void awaitDone(String jid) {
        Patience.until(() -> !tagged("salt/batch/" + jid + "/done").isEmpty());
        lab.call(Map.of("client", "runner", "fun", "event.send", "tag", "test/" + jid));
        Patience.until(() -> !tagged("test/" + jid).isEmpty());
    }

    @Override
    public void close() {
        lines.close();
    }
}
