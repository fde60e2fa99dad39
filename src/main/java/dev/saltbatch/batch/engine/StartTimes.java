package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps minions from starting under a freeze, or outside the windows of the batch's calendar. It stops no job. */
final class StartTimes {
    private final BatchContext context;
    private final @Nullable String calendar;
    private Restrictions restrictions = Restrictions.NONE;
    private @Nullable Instant pingedAt;
    private boolean closed;
    /** What the next minion needs of a window, as last seen. */
    private Duration needed = Duration.ZERO;

    StartTimes(BatchContext context, Checkpoint.@Nullable Openings stored) {
        this.context = context;
        this.calendar = context.origin == Origin.PREVIEW
                ? null
                : context.spec.controls().calendar();
        this.pingedAt = stored == null ? null : stored.pingedAt();
        this.closed = stored != null && stored.closed();
    }

    void obey(Restrictions current) {
        if (restrictions.freeze() != null && current.freeze() == null) {
            context.trust.doubt(context.now());
        } // the ping may be days old
        restrictions = current;
    }

    /** A calendar that is not known is closed. */
    private OpeningHours hours() {
        return restrictions.calendars().getOrDefault(calendar, OpeningHours.NEVER);
    }

    boolean isClosed() {
        return calendar != null && hours().at(context.now()).isEmpty();
    }

    /** Why no minion at all may start now. */
    @Nullable
    Reason hold() {
        if (restrictions.freeze() != null) {
            return Reason.Code.FROZEN.because(restrictions.freeze());
        }
        return isClosed() ? waitFor(Duration.ZERO, "Calendar " + calendar + " is closed.") : null;
    }

    private Reason waitFor(Duration time, String why) {
        return Reason.Code.OUTSIDE_WINDOW.because(why
                + hours().firstStart(context.now(), time)
                        .map(next -> " The batch goes on at " + next + ".")
                        .orElse(" It has no window in the coming year; change it, or cancel the batch."));
    }

    private Duration needOf(Minion minion) {
        return requireNonNullElse(
                context.spec.controls().reserve(), requireNonNullElse(minion.expected(), Duration.ZERO));
    }

    /** Why that minion may not start in what is left of the open window. With the code {@code FITS_NO_WINDOW}, it never may. */
    @Nullable
    Reason objection(Minion minion) {
        if (calendar == null) {
            return null;
        }
        needed = needOf(minion);
        Optional<Instant> start = hours().firstStart(context.now(), needed);
        String need = Text.seconds(needed);
        // A window of exactly that length is no use: the ping at its opening takes time too.
        if (start.isEmpty()
                || (!context.hasPassed(start.get())
                        && hours().firstStart(context.now(), needed.plusMillis(1))
                                .isEmpty())) {
            return Reason.Code.FITS_NO_WINDOW.because(
                    "It needs " + need + ", and no window of calendar " + calendar + " in the coming year is longer.");
        }
        return context.hasPassed(start.get())
                ? null
                : waitFor(needed, "The next minion needs " + need + ", and less of this window is left.");
    }

    /** Notes a close or an opening in the history. Returns whether a window has opened since the last ping. */
    boolean advance() {
        if (calendar == null) {
            return false;
        }
        Window window = hours().at(context.now()).orElse(null);
        if (window == null && !closed) {
            int running = context.minions.count(MinionState.RUNNING) - context.minions.untouchedCount();
            context.pending.note(
                    HistoryEntry.Kind.WINDOW_CLOSED,
                    "The window has closed." + (running == 0 ? "" : " " + running + " still at work may finish."));
        }
        boolean opened = window != null && pingedAt != null && (closed || pingedAt.isBefore(window.start()));
        if (opened) {
            context.pending.note(
                    HistoryEntry.Kind.WINDOW_OPENED, "A window has opened. The waiting minions are pinged anew.");
        }
        closed = window == null;
        pingedAt = pingedAt == null || opened ? context.now() : pingedAt;
        return opened;
    }

    /** When work of that length would end, closed time included. */
    @Nullable
    Instant endOf(Duration work) {
        return calendar == null
                ? context.now().plus(work)
                : hours().endOf(context.now(), work).orElse(null);
    }

    Stream<Instant> wakeTimes() {
        return calendar == null
                ? Stream.empty()
                : hours().from(context.now()).limit(1).flatMap(window -> Stream.of(window.start(), window.end()));
    }

    Checkpoint.@Nullable Openings checkpoint() {
        return calendar == null
                ? null
                : new Checkpoint.Openings(
                        pingedAt,
                        closed,
                        hours().firstStart(context.now(), needed)
                                .filter(next -> !context.hasPassed(next))
                                .orElse(null));
    }
}
