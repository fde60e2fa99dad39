package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps minions from starting outside the openings of the batch's calendar. It stops no job. */
public final class Openings implements StartRule {
    private final MinionTable minions;
    private final PendingEffects pending;
    private final BatchTime time;
    private final @Nullable String calendar;
    private final @Nullable Duration reserve;
    private OpeningHours hours = OpeningHours.NEVER;
    private @Nullable Instant pingedAt;
    private boolean closed;
    /** What the next minion needs of an opening, as last seen. */
    private Duration needed = Duration.ZERO;

    Openings(StoredBatch batch, MinionTable minions, PendingEffects pending, BatchTime time) {
        this.minions = minions;
        this.pending = pending;
        this.time = time;
        Checkpoint.Openings stored = batch.status().checkpoint().openings();
        this.reserve = batch.spec().controls().reserve();
        this.calendar = batch.origin() == Origin.PREVIEW
                ? null
                : batch.spec().controls().calendar();
        this.pingedAt = stored == null ? null : stored.pingedAt();
        this.closed = stored != null && stored.closed();
        time.wakeAt(this::wakeTimes);
    }

    /** A calendar that is not known is closed. */
    public void obey(Restrictions current) {
        if (calendar != null) {
            hours = current.calendars().getOrDefault(calendar, OpeningHours.NEVER);
        }
    }

    public boolean isClosed() {
        return calendar != null && hours.at(time.now()).isEmpty();
    }

    @Override
    public @Nullable Reason objection() {
        return isClosed() ? waitFor(Duration.ZERO, "Calendar " + calendar + " is closed.") : null;
    }

    private Reason waitFor(Duration length, String why) {
        return Reason.Code.OUTSIDE_WINDOW.because(why
                + hours.firstStart(time.now(), length)
                        .map(next -> " The batch goes on at " + next + ".")
                        .orElse(" It has no window in the coming year; change it, or cancel the batch."));
    }

    private Duration needOf(Minion minion) {
        return requireNonNullElse(reserve, requireNonNullElse(minion.expected(), Duration.ZERO));
    }

    /** Why that minion may not start in what is left of the opening. With the code {@code FITS_NO_WINDOW}, it never may. */
    @Override
    public @Nullable Reason objectionTo(Minion minion) {
        if (calendar == null) {
            return null;
        }
        needed = needOf(minion);
        Optional<Instant> start = hours.firstStart(time.now(), needed);
        String need = Text.seconds(needed);
        // An opening of exactly that length is no use: the ping at its opening takes time too.
        if (start.isEmpty()
                || (!time.hasPassed(start.get())
                        && hours.firstStart(time.now(), needed.plusMillis(1)).isEmpty())) {
            return Reason.Code.FITS_NO_WINDOW.because(
                    "It needs " + need + ", and no window of calendar " + calendar + " in the coming year is longer.");
        }
        return time.hasPassed(start.get())
                ? null
                : waitFor(needed, "The next minion needs " + need + ", and less of this window is left.");
    }

    /** Notes a close or an opening in the history. Returns whether the calendar has opened since the last ping. */
    public boolean advance() {
        if (calendar == null) {
            return false;
        }
        Window window = hours.at(time.now()).orElse(null);
        if (window == null && !closed) {
            int running = minions.count(MinionState.RUNNING) - minions.untouchedCount();
            pending.note(
                    HistoryEntry.Kind.WINDOW_CLOSED,
                    "The window has closed." + (running == 0 ? "" : " " + running + " still at work may finish."));
        }
        boolean opened = window != null && pingedAt != null && (closed || pingedAt.isBefore(window.start()));
        if (opened) {
            pending.note(HistoryEntry.Kind.WINDOW_OPENED, "A window has opened. The waiting minions are pinged anew.");
        }
        closed = window == null;
        pingedAt = pingedAt == null || opened ? time.now() : pingedAt;
        return opened;
    }

    /** When work of that length would end, closed time included. */
    @Nullable
    Instant endOf(Duration work) {
        return calendar == null
                ? time.now().plus(work)
                : hours.endOf(time.now(), work).orElse(null);
    }

    private Stream<Instant> wakeTimes() {
        return calendar == null
                ? Stream.empty()
                : hours.from(time.now()).limit(1).flatMap(window -> Stream.of(window.start(), window.end()));
    }

    public Checkpoint.@Nullable Openings checkpoint() {
        return calendar == null
                ? null
                : new Checkpoint.Openings(
                        pingedAt,
                        closed,
                        hours.firstStart(time.now(), needed)
                                .filter(next -> !time.hasPassed(next))
                                .orElse(null));
    }
}
