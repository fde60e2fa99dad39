package dev.saltbatch.batch.decision;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what a batch wants stored and done, until its next {@link Decision}. */
public final class PendingEffects {
    private final Supplier<Instant> now;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<Announcement> announcements = new ArrayList<>();
    private final List<HistoryEntry> history = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Effect> effects = new ArrayList<>();
    private int historyLength;

    public PendingEffects(int historyLength, Supplier<Instant> now) {
        this.historyLength = historyLength;
        this.now = now;
    }

    public void add(Effect effect) {
        effects.add(effect);
    }

    public void publish(Publish publish) {
        add(new Effect.Send(publish));
    }

    public void record(Attempt attempt) {
        attempts.add(attempt);
    }

    public void announce(Announcement announcement) {
        announcements.add(announcement);
    }

    public void warn(String text) {
        warnings.add(text);
    }

    /** Adds a line to the batch's history. */
    public void note(HistoryEntry.Kind kind, String text) {
        note(null, kind, text, null);
    }

    /** The same, for an operator's command. */
    public void note(Command command, HistoryEntry.Kind kind, String text) {
        note(command.by(), kind, text, command.comment());
    }

    public void note(@Nullable String by, HistoryEntry.Kind kind, String text, @Nullable String comment) {
        history.add(new HistoryEntry(++historyLength, now.get(), by, kind, text, comment));
    }

    public int historyLength() {
        return historyLength;
    }

    public Changes takeChanges(Jid batch, BatchStatus status, boolean statusChanged, List<MinionRecord> minions) {
        return new Changes(batch, status, statusChanged, minions, take(attempts), take(announcements), take(history));
    }

    public Decision takeDecision(Changes changes, @Nullable Instant wakeAt, @Nullable Instant wakeWhenHeard) {
        return new Decision(changes, take(effects), take(warnings), wakeAt, wakeWhenHeard);
    }

    private static <T> List<T> take(List<T> list) {
        List<T> taken = List.copyOf(list);
        list.clear();
        return taken;
    }
}
