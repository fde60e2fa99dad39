package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what a batch wants stored and done, until its next {@link Decision}. */
final class PendingEffects {
    private final Supplier<Instant> now;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<Announcement> announcements = new ArrayList<>();
    private final List<HistoryEntry> history = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Effect> effects = new ArrayList<>();
    private int historyLength;

    PendingEffects(int historyLength, Supplier<Instant> now) {
        this.historyLength = historyLength;
        this.now = now;
    }

    void add(Effect effect) {
        effects.add(effect);
    }

    void publish(Publish publish) {
        add(new Effect.Send(publish));
    }

    void record(Attempt attempt) {
        attempts.add(attempt);
    }

    void announce(Announcement announcement) {
        announcements.add(announcement);
    }

    void warn(String text) {
        warnings.add(text);
    }

    /** Adds a line to the batch's history. */
    void note(@Nullable String by, HistoryEntry.Kind kind, String text) {
        history.add(new HistoryEntry(++historyLength, now.get(), by, kind, text));
    }

    int historyLength() {
        return historyLength;
    }

    Changes takeChanges(Jid batch, BatchStatus status, boolean statusChanged, List<MinionRecord> minions) {
        return new Changes(batch, status, statusChanged, minions, take(attempts), take(announcements), take(history));
    }

    Decision takeDecision(Changes changes, @Nullable Instant wakeAt, @Nullable Instant wakeWhenHeard) {
        return new Decision(changes, take(effects), take(warnings), wakeAt, wakeWhenHeard);
    }

    private static <T> List<T> take(List<T> list) {
        List<T> taken = List.copyOf(list);
        list.clear();
        return taken;
    }
}
