package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Follows a batch to its end, through restarts of the service. */
final class Watcher {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    /** The waits that a person would wonder about. A pause has its line in the history. */
    private static final String WAITS =
            "master_unreachable|login_refused|settling_publish|internal_error|not_before|outside_window|frozen|stage_wait|exclusive|max_running";

    private final Client client;
    private final Terminal terminal;
    private final String jid;
    private final boolean dryRun;
    private final Output output;
    private final CompletableFuture<Void> slowPing;
    private final WatchOptions options;
    /** An event may come twice. */
    private final Set<String> printed = new HashSet<>();

    private String lastId = "0";
    private String pendingId = "0";
    private String pendingData = "";
    private String lastTrouble = "";
    private Instant lastHeard = Instant.now();

    Watcher(Client client, Output output, WatchOptions options, JsonNode batch) {
        this.client = client;
        this.output = output;
        this.options = options;
        this.slowPing = explainSlowPing(output.terminal);
        this.terminal = output.terminal;
        this.jid = batch.path("jid").asString();
        this.dryRun = batch.path("dry_run").asBoolean();
    }

    /** Says why nothing happens, unless it is cancelled within a few seconds. */
    static CompletableFuture<Void> explainSlowPing(Terminal terminal) {
        return CompletableFuture.runAsync(
                () -> terminal.remark(
                        "Waiting for answers to the presence ping. Minions that are down are waited for until batch_presence_ping_timeout."),
                CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS));
    }

    /** Returns the exit code for the batch's outcome. */
    int watch() throws InterruptedException {
        if (options.verbose || options.showJid) {
            output.tell((options.verbose ? "Executing job with jid " : "jid: ") + jid);
        }
        if (dryRun) {
            output.tell("This is a dry run: nothing is changed.");
        }
        String goesOn = "The batch goes on.\n  Watch it again: saltbatch watch " + jid
                + "\n  Cancel it:      saltbatch cancel " + jid;
        var onInterrupt = new Thread(() -> terminal.remark("Detached. " + goesOn));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            JsonNode batch = follow();
            new EndReport(client, output, options, batch).print();
            return Exit.of(batch).orElseThrow();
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
                client.eachLine("/batches/" + jid + "/events", Map.of("Last-Event-ID", lastId), this::read);
                JsonNode batch = client.get("/batches/" + jid);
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
            show(JsonMapper.shared().readTree(pendingData));
            lastId = pendingId;
            pendingData = "";
        }
    }

    private void show(JsonNode event) {
        boolean waits = event.path("reason_code").asString("").matches(WAITS);
        if (waits || !event.path("state").asString().equals("pinging")) {
            slowPing.cancel(false);
        }
        boolean quiet = output.isJson();
        if (!quiet) {
            event.path("minions").forEach(this::showMinion);
        }
        event.path("history")
                .valueStream()
                .filter(line -> quiet
                        ? line.path("kind").asString().matches("paused|awaiting_approval")
                        : !line.path("kind").asString().equals("finished"))
                .forEach(line -> output.tell(Reports.historyLine(line)));
        if (waits) {
            trouble(Terminal.cell(event.path("reason")));
        }
        if (!output.isData()) {
            terminal.status(Reports.bar(event));
        }
    }

    private void showMinion(JsonNode minion) {
        String name = minion.path("id").asString();
        String state = minion.path("state").asString();
        if (printed.contains(state + " " + name)) {
            return;
        }
        if (options.shows(minion) && !options.atTheEnd && !options.summary) {
            String path = "/batches/" + jid + "/minions/" + Client.encode(name);
            output.printReturn(state.equals("down") ? minion : client.get(path), dryRun);
            printed.add(state + " " + name);
        } else if (options.verbose && state.equals("running")) {
            output.tell("Executing run on " + Terminal.cell(minion.path("id")));
            printed.add(state + " " + name);
        }
    }

    private void trouble(String text) {
        if (!text.equals(lastTrouble)) {
            terminal.remark(text);
        }
        lastTrouble = text;
    }
}
