package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Follows one batch to its end, and prints its events. */
final class BatchWatcher {
    /** The waits that a person would wonder about. A pause has its line in the history. */
    private static final String WAITS =
            "master_unreachable|login_refused|settling_publish|internal_error|not_before|outside_window|frozen|stage_wait|exclusive|max_running";

    private final Client client;
    private final Polling polling;
    private final boolean dryRun;
    private final boolean withReturns;
    private final Output output;
    private final CompletableFuture<Void> slowPing;
    private final WatchOptions options;
    /** An event may come twice. */
    private final Set<String> printed = new HashSet<>();

    private String lastId = "0";
    private String pendingId = "0";
    private String pendingData = "";

    BatchWatcher(
            Client client, Output output, WatchOptions options, Polling polling, boolean dryRun, boolean withReturns) {
        this.client = client;
        this.output = output;
        this.options = options;
        this.polling = polling;
        this.dryRun = dryRun;
        this.withReturns = withReturns;
        this.slowPing = explainSlowPing(output.terminal);
    }

    /** Says why nothing happens, unless it is cancelled within a few seconds. */
    static CompletableFuture<Void> explainSlowPing(Terminal terminal) {
        return CompletableFuture.runAsync(
                () -> terminal.remark(
                        "Waiting for answers to the presence ping. Minions that are down are waited for until batch_presence_ping_timeout."),
                CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS));
    }

    /** Returns the batch as it has ended. */
    JsonNode follow(String jid) throws InterruptedException {
        JsonNode batch = polling.until(() -> {
            pendingData = "";
            client.eachLine("/batches/" + jid + "/events", Map.of("Last-Event-ID", lastId), this::read);
            return Optional.of(client.get("/batches/" + jid)).filter(now -> now.hasNonNull("finished_at"));
        });
        slowPing.cancel(false);
        return batch;
    }

    /** An event counts only once its blank line has come: the stream may break in the middle of one. */
    private void read(String line) {
        polling.heard();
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
        boolean pings = event.path("state").asString().equals("pinging")
                || event.at("/counts/pinging").asInt(0) > 0;
        if (waits || !pings) {
            slowPing.cancel(false);
        }
        boolean quiet = output.isJson();
        if (!quiet && withReturns) {
            event.path("minions").forEach(minion -> showMinion(event.path("jid").asString(), minion));
        }
        event.path("history")
                .valueStream()
                .filter(line -> quiet
                        ? line.path("kind").asString().matches("paused|held|awaiting_approval")
                        : !line.path("kind").asString().equals("finished"))
                .forEach(line -> output.tell(Reports.historyLine(line)));
        if (waits) {
            polling.trouble(Terminal.cell(event.path("reason")));
        }
        if (!output.isData()) {
            output.terminal.status(Reports.bar(event));
        }
    }

    private void showMinion(String jid, JsonNode minion) {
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
}
