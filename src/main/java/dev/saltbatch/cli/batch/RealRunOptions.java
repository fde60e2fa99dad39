package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The flags with which {@code run} repeats a dry run for real. */
final class RealRunOptions {
    @Option(names = "--from", paramLabel = "ID", description = "With --for-real: a dry run that has ended.")
    private @Nullable String dryRun;

    @Option(names = "--for-real", description = "Repeat that dry run for real, on the minions that it tested.")
    boolean forReal;

    @Option(names = "--comment", paramLabel = "TEXT", description = "With --for-real: why, for the history.")
    private @Nullable String comment;

    @Mixin
    SaltUserOptions user = new SaltUserOptions();

    /** Whether any of these flags is given. Throws if the two that belong together are not. */
    boolean isGiven() {
        if (forReal != (dryRun != null)) {
            throw Exit.badInput("--from and --for-real go together, as in: saltbatch run --from ID --for-real");
        }
        if (!forReal && comment != null) {
            throw Exit.badInput("--comment goes only with --for-real. To label a new run, give --name.");
        }
        if (!forReal && user.isGiven()) {
            throw Exit.badInput(
                    "Salt's --username and --eauth are not taken for a new run. Set SALTBATCH_TOKEN. The service has its own account on the master.");
        }
        return forReal;
    }

    /** Returns the first batch of the real run, or its rollout if that has phases or masters. {@code times} are the fields of {@code --set}. */
    JsonNode start(Map<String, String> times, Submitter submitter, Client client, Terminal terminal) {
        String path = "/rollouts/" + Client.encode(String.valueOf(dryRun));
        int untested = client.get(path).at("/counts/pending").asInt();
        Map<String, Object> body = Client.body("comment", comment, "credentials", user.credentials());
        body.putAll(times);
        JsonNode rollout = submitter.submit(client, terminal, path + "/for-real", body);
        if (!client.onlyAccepted()) {
            terminal.remark(Terminal.cell(rollout.path("created_by")) + " asked for the real run at "
                    + Reports.time(rollout.path("created_at")) + ", so no second one is started.");
        }
        if (untested > 0) {
            terminal.remark("The dry run did not test " + untested
                    + " of its minions, so the real run starts without them. To list them: saltbatch report " + dryRun
                    + " --standing pending");
        }
        return RolloutReports.hasPhases(rollout)
                ? rollout
                : client.get("/batches/" + rollout.path("id").asString());
    }
}
