package dev.saltbatch.batch.state;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/** The rows of one batch that a decision changed. Writing them twice is the same as writing them once. */
public record Changes(
        Jid batch,
        BatchStatus status,
        boolean statusChanged,
        List<MinionRecord> minions,
        List<Attempt> attempts,
        List<Announcement> announcements,
        List<HistoryEntry> history) {

    /** One batch's changes, oldest first, as one. Of each minion only the last row is kept. */
    public static Changes together(List<Changes> all) {
        Changes last = all.get(all.size() - 1);
        if (all.size() == 1) {
            return last;
        }
        var minions = new LinkedHashMap<MinionId, MinionRecord>();
        all.forEach(changes -> changes.minions.forEach(minion -> minions.put(minion.id(), minion)));
        return new Changes(
                last.batch,
                last.status,
                all.stream().anyMatch(Changes::statusChanged),
                List.copyOf(minions.values()),
                joined(all, Changes::attempts),
                joined(all, Changes::announcements),
                joined(all, Changes::history));
    }

    private static <T> List<T> joined(List<Changes> all, Function<Changes, List<T>> part) {
        return all.stream().flatMap(changes -> part.apply(changes).stream()).toList();
    }

    public boolean isEmpty() {
        return !statusChanged && minions.isEmpty() && attempts.isEmpty() && history.isEmpty();
    }

    /** Whether the batch has been stopped, held or let go on, which concerns the other batches of its rollout. */
    public boolean showsSteering() {
        return history.stream().anyMatch(line -> switch (line.kind()) {
            case PAUSED, HELD, RESUMED, APPROVED, CANCELLED, STOPPED -> true;
            default -> false;
        });
    }
}
