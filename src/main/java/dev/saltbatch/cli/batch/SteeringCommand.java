package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A command to a live rollout. The JID of a later batch means that batch alone, unless the rollout has phases or masters. */
abstract class SteeringCommand extends CommentedCommand {
    void steer(String route, Map<String, ?> body) {
        if (!isRolloutId() && !RolloutReports.hasPhases(client().get(rolloutPath("")))) {
            steerBatch(jid, route, body);
            return;
        }
        JsonNode rollout = client().send("POST", rolloutPath(route), body);
        boolean onlyStored = client().onlyAccepted();
        JsonNode batches = rollout.path("batches");
        JsonNode latest = client().get("/batches/"
                + batches.path(batches.size() - 1).path("jid").asString());
        output().print(
                        RolloutReports.with(latest, rollout),
                        batch -> RolloutReports.isJust(rollout, batches.get(0))
                                ? Reports.summary(batch)
                                : RolloutReports.summary(rollout));
        remarkIf(onlyStored);
    }

    /** Only a batch has a window and a budget, so for a rollout this changes the one that is under way. */
    void change(Map<String, ?> body) {
        JsonNode rollout = client().get(rolloutPath(""));
        boolean isAtWork = !get("").hasNonNull("finished_at");
        boolean hasSeveral = rollout.path("batches")
                        .valueStream()
                        .filter(one -> !one.hasNonNull("finished_at"))
                        .count()
                > 1;
        if (isRolloutId() && !isAtWork && hasSeveral) {
            throw Exit.badInput("Rollout " + jid
                    + " has a batch under way on several masters. Give the JID of one, as show prints it.");
        }
        String batch = !isRolloutId()
                ? jid
                : RolloutReports.unfinishedBatch(rollout)
                        .orElseThrow(() -> Exit.badInput(
                                "Rollout " + jid + " has no batch under way, so there is nothing to change."))
                        .path("jid")
                        .asString();
        steerBatch(batch, "/change", body);
        if (hasSeveral) {
            terminal()
                    .remark("Only batch " + batch
                            + " is changed. Its rollout has batches under way on other masters too, which show lists.");
        }
    }

    private boolean isRolloutId() {
        return get("").path("rollout").asString("").equals(jid);
    }

    private void steerBatch(String batch, String route, Map<String, ?> body) {
        output().print(client().send("POST", "/batches/" + Client.encode(batch) + route, body), Reports::summary);
        remarkIf(client().onlyAccepted());
    }

    private void remarkIf(boolean onlyStored) {
        if (onlyStored) {
            String why = "it waits for a replica to run this batch's master.";
            terminal().remark("The command is stored, and not applied yet: " + why);
        }
    }
}
