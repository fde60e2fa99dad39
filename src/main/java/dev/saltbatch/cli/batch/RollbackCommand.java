package dev.saltbatch.cli.batch;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "rollback",
        description = "Run a rollout's rollback steps on the minions that it has changed, last first, and watch that.")
public final class RollbackCommand extends CommentedCommand implements Callable<Integer> {
    @Option(
            names = "--states",
            split = ",",
            paramLabel = "STATE",
            description = "Default: succeeded,failed. Timed-out minions go only when named.")
    private @Nullable List<String> states;

    @Option(
            names = "--forgive",
            description =
                    "With phases or masters: undo the earlier phases although the rollback of a later one has failed.")
    private @Nullable Boolean forgive;

    @Mixin
    SaltUserOptions user = new SaltUserOptions();

    @Mixin
    StartOptions start = new StartOptions();

    @Override
    public Integer call() throws InterruptedException {
        List<String> earlier = client().get(rolloutPath("")).path("batches").findValuesAsString("jid");
        JsonNode batch = client().send(
                        "POST",
                        path("/rollback"),
                        commented("states", states, "forgive", forgive, "credentials", user.credentials()));
        if (batch.hasNonNull("finished_at")
                && earlier.contains(batch.path("jid").asString())) {
            terminal()
                    .remark(
                            "No minion is left to roll back, so nothing is started. This is the rollback that has run.");
        }
        return start.follow(batch, RolloutWatcher.Until.BATCH_ENDS, client(), output());
    }
}
