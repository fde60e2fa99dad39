package dev.saltbatch.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Follows a batch to its end, through restarts of the service. */
final class Watcher {
    private static final Set<String> ENDS = Set.of("succeeded", "failed", "timed_out", "down");
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final int FAILURES_SHOWN = 5;

    private final Client client;
    private final Terminal terminal;
    private final String jid;
    private final boolean json;
    private String lastId = "0";
    private String pendingId = "0";
    private String pendingData = "";
    private String lastTrouble = "";
    private Instant lastHeard = Instant.now();

    Watcher(Client client, Terminal terminal, String jid, boolean json) {
        this.client = client;
        this.terminal = terminal;
        this.jid = jid;
        this.json = json;
    }

    /** Returns the exit code for the batch's outcome. */
    int watch() throws InterruptedException {
        String goesOn = "The batch goes on.\n  Watch it again: saltbatch watch " + jid
                + "\n  Cancel it:      saltbatch cancel " + jid;
        var onInterrupt = new Thread(() -> terminal.remark("Detached. " + goesOn));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            return report(follow());
        } catch (Exit.Now e) {
            throw e.code == Exit.NO_SERVICE ? new Exit.Now(e.code, e.getMessage() + " " + goesOn) : e;
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
    }

    private JsonNode follow() throws InterruptedException {
        while (true) {
            try {
                pendingData = "";
                client.eachLine("/" + jid + "/events", Map.of("Last-Event-ID", lastId), this::read);
                JsonNode batch = client.get("/" + jid);
                if (Exit.of(batch).isPresent()) {
                    return batch;
                }
            } catch (Exit.Now e) {
                if (e.code != Exit.NO_SERVICE
                        || e.field.equals(Terminal.OUTPUT)
                        || Instant.now().isAfter(lastHeard.plus(PATIENCE))) {
                    throw e;
                }
                trouble("The service does not answer; trying again.");
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    /** An event counts only once its blank line has come: the stream may break in the middle of one. */
    private void read(String line) {
        lastHeard = Instant.now();
        if (line.startsWith("id:")) {
            pendingId = line.substring("id:".length()).strip();
        } else if (line.startsWith("data:")) {
            pendingData = line.substring("data:".length());
        } else if (line.isEmpty() && !pendingData.isEmpty()) {
            if (!json) {
                show(JsonMapper.shared().readTree(pendingData));
            }
            lastId = pendingId;
            pendingData = "";
        }
    }

    private void show(JsonNode event) {
        event.path("minions")
                .valueStream()
                .filter(minion -> ENDS.contains(minion.path("state").asString()))
                .forEach(minion -> terminal.line(Reports.minion(minion)));
        event.path("history")
                .valueStream()
                .filter(line -> !line.path("kind").asString().equals("finished"))
                .forEach(line -> terminal.line(Reports.historyLine(line)));
        if (event.path("reason_code")
                .asString("")
                .matches("master_unreachable|login_refused|settling_publish|not_before|exclusive")) {
            trouble(Terminal.cell(event.path("reason")));
        }
        terminal.status(Reports.bar(event));
    }

    private void trouble(String text) {
        if (!text.equals(lastTrouble)) {
            terminal.remark(text);
        }
        lastTrouble = text;
    }

    private int report(JsonNode batch) {
        if (json) {
            terminal.json(batch);
            return Exit.of(batch).orElseThrow();
        }
        try {
            for (JsonNode failed : client.get("/" + jid + "/minions?state=failed&limit=" + FAILURES_SHOWN)
                    .path("items")) {
                terminal.line("\n"
                        + Reports.result(client.get("/" + jid + "/minions/"
                                + Client.encode(failed.path("id").asString()))));
            }
        } catch (Exit.Now e) {
            terminal.remark(
                    "The failures cannot be shown. " + e.getMessage()); // the outcome still decides the exit code
        }
        if (batch.hasNonNull("warning")) {
            terminal.remark("Warning: " + Terminal.cell(batch.get("warning")));
        }
        terminal.line("\n" + Reports.summary(batch) + "\nAll returns: saltbatch results " + jid);
        return Exit.of(batch).orElseThrow();
    }
}
