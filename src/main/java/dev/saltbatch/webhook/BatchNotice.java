package dev.saltbatch.webhook;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.request.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A line of a batch's history.
 *
 * @param first the first batch of its rollout
 * @param status the batch when the line was written
 * @param failed the first few minions that failed or timed out
 * @param endIsUntold whether its end is news that the rollout's own lines do not give soon
 */
record BatchNotice(
        Asked first,
        Asked batch,
        BatchKind kind,
        HistoryEntry line,
        BatchEvent status,
        List<String> approvedBy,
        List<String> failed,
        boolean endIsUntold)
        implements Notice {
    @Override
    public String id() {
        return "msg_" + batch.jid() + "_" + line.number();
    }

    @Override
    public boolean isFor(Receiver receiver) {
        return receiver.tellsStory
                ? isInStory()
                        && receiver.follows(Stream.concat(first.names().stream(), batch.names().stream())
                                .toList())
                : receiver.follows(batch.names());
    }

    /** The rollout's own lines say that a retry or a rollback begins, and how all has ended. Catch-ups are too many to tell of each. */
    private boolean isInStory() {
        return switch (line.kind()) {
            case STARTED -> batch.jid().equals(first.jid());
            case HELD -> false;
            case FINISHED -> endIsUntold;
            case GATE_CLOSED, WINDOW_CLOSED -> kind != BatchKind.CATCH_UP;
            default -> true;
        };
    }

    @Override
    public void describe(ObjectNode data, String publicUrl) {
        data.put("jid", batch.jid())
                .put("rollout", first.jid())
                .put("kind", Text.word(kind))
                .put("name", batch.name())
                .put("phase", batch.phase())
                .put("master", batch.master())
                .put("state", status.state())
                .put("reason", status.reason())
                .put("reason_code", status.reasonCode())
                .put("by", line.by())
                .put("text", line.text())
                .put("template", batch.template())
                .putPOJO("approved_by", approvedBy)
                .put("url", publicUrl.isEmpty() ? null : publicUrl + "/batches/" + batch.jid())
                .putPOJO("counts", status.counts());
    }

    @Override
    public List<String> chatLines() {
        boolean hasEnded = line.kind() == HistoryEntry.Kind.FINISHED;
        String subject = switch (kind) {
            case FIRST ->
                hasEnded || (batch.whole() != null && line.kind() == HistoryEntry.Kind.STARTED && !isInStory())
                        ? "Batch "
                        : "Rollout ";
            case RETRY -> "A retry of rollout ";
            case CATCH_UP -> "A catch-up of rollout ";
            case ROLLBACK -> "The rollback of rollout ";
        };
        String news = switch (line.kind()) {
            case STARTED -> "has started";
            case PAUSED, HELD -> "is paused";
            case AWAITING_APPROVAL -> "waits for approval";
            case FINISHED -> "has ended: *" + status.state() + "*";
            default -> "waits";
        };
        var lines = new ArrayList<>(List.of(subject + first.title() + " " + news + ".", batch.sentence(approvedBy)));
        String why = hasEnded || line.by() != null ? status.reason() : line.text();
        if (why != null) {
            lines.add(ChatText.withComment(
                    batch.whole() == null
                            ? why
                            : "This is " + Phase.titleOf(batch.phase(), batch.master()) + ". " + why,
                    line.comment()));
        }
        Map<String, Integer> counts = status.counts();
        if (hasEnded) {
            lines.add(counts.get("succeeded") + " of " + counts.get("targeted") + " minions succeeded.");
        }
        int failures = counts.getOrDefault("failed", 0) + counts.getOrDefault("timed_out", 0);
        if (failures > 0) {
            lines.add(ChatText.failures(failed, failures));
        }
        return lines;
    }

    @Override
    public String page() {
        return "/rollouts/" + first.jid();
    }
}
