package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A rollout as text. */
final class RolloutReports {
    private static final List<String> STANDINGS =
            List.of("done", "unchanged", "failed", "unknown", "rolled_back", "rollback_failed", "running", "pending");

    private RolloutReports() {}

    static boolean undoes(JsonNode batch) {
        return batch.path("kind").asString("").equals("rollback");
    }

    /** Whether the rollout has only that batch, and is in the same state. */
    static boolean isJust(JsonNode rollout, JsonNode batch) {
        return !hasPhases(rollout)
                && rollout.path("may_be_drained").isEmpty()
                && rollout.path("batches").size() == 1
                && rollout.path("state").equals(batch.path("state"));
    }

    static boolean hasPhases(JsonNode rollout) {
        return !rollout.path("phases").isEmpty();
    }

    /** Such as "app on eu". {@code holder} has the master. */
    static String placeOf(JsonNode phase, JsonNode holder) {
        return (phase.isString() ? Terminal.cell(phase) + " on " : "") + Terminal.cell(holder.path("master"));
    }

    /** What stands above the returns of a phase's batch. */
    static String heading(JsonNode rollout, JsonNode batch) {
        List<String> places = rollout.path("phases")
                .valueStream()
                .map(phase -> placeOf(phase.path("name"), phase))
                .toList();
        String place = placeOf(batch.path("phase"), batch);
        String kind = batch.path("kind").asString().replace('_', '-');
        return "== " + place + " (" + (places.indexOf(place) + 1) + " of " + places.size()
                + (kind.equals("first") ? "" : ", " + kind) + "): batch "
                + batch.path("jid").asString();
    }

    /** A further line for each phase on each master. */
    static String phases(JsonNode rollout) {
        return rollout.path("phases")
                .valueStream()
                .map(phase ->
                        "\n  " + placeOf(phase.path("name"), phase) + ": " + Reports.stateAndCounts(phase, STANDINGS))
                .collect(Collectors.joining());
    }

    static Optional<JsonNode> unfinishedBatch(JsonNode rollout) {
        return rollout.path("batches")
                .valueStream()
                .filter(batch -> !batch.hasNonNull("finished_at"))
                .findFirst();
    }

    /** For programs: the batch with all its own fields, and its rollout beside them. */
    static ObjectNode with(JsonNode batch, JsonNode rollout) {
        return batch.asObject().set("rollout_status", rollout);
    }

    static String summary(JsonNode rollout) {
        String id = rollout.path("id").asString();
        boolean offersCleanup = rollout.path("cleanup_owed").asBoolean()
                && unfinishedBatch(rollout).isEmpty();
        return Reports.summary("Rollout " + id, rollout, STANDINGS)
                + (offersCleanup ? "\nJust the clean-up: saltbatch retry " + id + " --cleanup" : "");
    }

    static String people(JsonNode rollout) {
        return "Asked for by " + Terminal.cell(rollout.path("created_by"))
                + (rollout.path("approved_by").isEmpty()
                        ? ""
                        : ", and approved by " + Reports.names(rollout.get("approved_by")))
                + ".";
    }

    static String row(JsonNode rollout) {
        JsonNode counts = rollout.path("counts");
        int ended = counts.path("targeted").asInt()
                - counts.path("pending").asInt()
                - counts.path("running").asInt();
        String state = "%-16s".formatted(rollout.path("state").asString());
        return Reports.row(rollout.path("id").asString(), state, ended, rollout) + approvers(rollout);
    }

    private static String approvers(JsonNode holder) {
        return holder.path("approved_by").isEmpty()
                ? ""
                : "  (approved by " + Reports.names(holder.get("approved_by")) + ")";
    }

    static String details(JsonNode rollout, JsonNode history) {
        var lines = new ArrayList<>(List.of(
                summary(rollout) + phases(rollout),
                Reports.field(
                        "asked by",
                        Terminal.cell(rollout.path("created_by")) + " at "
                                + Reports.time(rollout.path("created_at")))));
        for (JsonNode approval : rollout.path("approvals")) {
            String comment = approval.hasNonNull("comment") ? ": " + Terminal.cell(approval.get("comment")) : "";
            lines.add(Reports.field(
                    "approved by",
                    Terminal.cell(approval.path("by")) + " at " + Reports.time(approval.path("at")) + comment));
        }
        if (rollout.hasNonNull("pause_id")
                && (hasPhases(rollout) || unfinishedBatch(rollout).isEmpty())) {
            lines.add(Reports.field("pause id", Terminal.cell(rollout.get("pause_id"))));
        }
        for (JsonNode batch : rollout.path("batches")) {
            String kind = batch.path("kind")
                    .asString()
                    .replace("first", hasPhases(rollout) ? "batch" : "first batch")
                    .replace('_', '-');
            lines.add(Reports.field(
                    kind,
                    batch.path("jid").asString() + "  "
                            + (hasPhases(rollout) ? placeOf(batch.path("phase"), batch) + ": " : "")
                            + Reports.stateAndCounts(batch) + ", by " + Terminal.cell(batch.path("created_by"))
                            + approvers(batch)));
        }
        history.valueStream()
                .filter(line -> !line.hasNonNull("batch"))
                .forEach(line -> lines.add(Reports.time(line.path("at")) + "  " + Reports.historyLine(line)));
        return String.join("\n", lines);
    }
}
