package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Output;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** What a command does with the batch that it has started, or with a rollout that has phases or masters. */
final class StartOptions extends WatchOptions {
    @Option(names = "--async", description = "Print the JID and return.")
    boolean async;

    /** Returns the exit code. */
    int follow(JsonNode batch, RolloutWatcher.Until until, Client client, Output output) throws InterruptedException {
        boolean isRollout = batch.has("batches");
        String jid = batch.path(isRollout ? "id" : "jid").asString();
        if (async) {
            output.print(batch, accepted -> jid);
            return Exit.SUCCEEDED;
        }
        output.terminal.remark((isRollout ? "Rollout " : "Batch ") + jid + " is stored.");
        return new RolloutWatcher(client, output, this, isRollout ? client.get("/batches/" + jid) : batch, until)
                .watch();
    }
}
