package dev.saltbatch.events;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one commit changed in a batch: the data of a live event. It holds no arguments and no returns. */
public record BatchEvent(
        String jid,
        String state,
        @Nullable String reason,
        @Nullable String reasonCode,
        @Nullable Integer window,
        Map<String, Integer> counts,
        List<Minion> minions,
        List<Line> history) {

    /** A minion whose row changed. */
    public record Minion(
            String id,
            String state,
            @Nullable String reason,
            @Nullable String reasonCode) {}

    /** A line of the history. */
    public record Line(
            Instant at,
            @Nullable String by,
            String kind,
            String text,
            @Nullable String comment) {
        public static Line of(HistoryEntry entry) {
            return new Line(entry.at(), entry.by(), Text.word(entry.kind()), entry.text(), entry.comment());
        }
    }

    public static BatchEvent of(Jid batch, BatchStatus status, List<MinionRecord> minions, List<HistoryEntry> history) {
        return new BatchEvent(
                batch.value(),
                Text.word(status.state()),
                Reason.textOf(status.reason()),
                Reason.codeOf(status.reason()),
                status.window(),
                status.counts().byName(),
                minions.stream()
                        .map(one -> new Minion(
                                one.id().value(),
                                Text.word(one.state()),
                                Reason.textOf(one.reason()),
                                Reason.codeOf(one.reason())))
                        .toList(),
                history.stream().map(Line::of).toList());
    }
}
