package dev.saltbatch.webhook;

import dev.saltbatch.batch.state.HistoryEntry;
import java.util.List;
import java.util.Map;

/** The webhook receivers in the settings. */
public record Receivers(List<Receiver> all) {
    /** The lines of a batch's history that are events, and the type of each. */
    public static final Map<HistoryEntry.Kind, String> BATCH_EVENTS = Map.of(
            HistoryEntry.Kind.STARTED,
            "batch.started",
            HistoryEntry.Kind.PAUSED,
            "batch.paused",
            HistoryEntry.Kind.HELD,
            "batch.paused",
            HistoryEntry.Kind.AWAITING_APPROVAL,
            "batch.awaiting_approval",
            HistoryEntry.Kind.FINISHED,
            "batch.ended",
            HistoryEntry.Kind.GATE_CLOSED,
            "batch.waiting",
            HistoryEntry.Kind.POOL_FULL,
            "batch.waiting",
            HistoryEntry.Kind.WINDOW_CLOSED,
            "batch.waiting");

    /** The names of those that want events of that type. */
    public List<String> wanting(String type) {
        return all.stream()
                .filter(receiver -> receiver.wants(type))
                .map(receiver -> receiver.name)
                .toList();
    }
}
