package dev.saltbatch.batch;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One targeted minion. Only {@link Roster} changes its state and phase. */
final class Minion {
    final MinionId id;
    MinionState state;
    Phase phase = Phase.NONE;

    @Nullable
    Reason reason;

    @Nullable
    String group;

    @Nullable
    Duration expected;

    /** Set once the current attempt has returned. */
    @Nullable
    Integer retcode;

    boolean late;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    int step = 1;
    int attempt = 1;

    @Nullable
    Jid jid;

    int slice;
    Instant since = Instant.EPOCH;
    boolean seenRunning;

    @Nullable
    Incarnation before;

    /** How many doubts {@link Health} had counted when it last proved that it gets publishes. Not stored. */
    int vouchedAt = -1;

    /** Whether the service has heard the bus without a break since the attempt was published. Not stored. */
    boolean heardThroughout;

    Minion(MinionId id, MinionState state) {
        this.id = id;
        this.state = state;
    }

    Minion(MinionRecord stored) {
        this(stored.id(), stored.state());
        reason = stored.reason();
        group = stored.group();
        expected = stored.expected();
        retcode = stored.retcode();
        late = stored.late();
        startedAt = stored.startedAt();
        finishedAt = stored.finishedAt();
        MinionRecord.Work work = stored.work();
        if (work != null) {
            phase = work.phase();
            step = work.step();
            attempt = work.attempt();
            jid = work.jid();
            slice = work.slice();
            since = work.since();
            seenRunning = work.seenRunning();
            before = work.before();
        }
    }

    /** Whether its current attempt was, or may have been, published. */
    boolean isAtWork() {
        return phase == Phase.SENT || phase == Phase.STOPPING;
    }

    /** Whether it holds a slot and has not been sent anything yet. */
    boolean isUntouched() {
        return (phase == Phase.READY || phase == Phase.CHECKING) && step == 1 && attempt == 1;
    }

    void beginAttempt(int step, int attempt, Instant since) {
        this.step = step;
        this.attempt = attempt;
        this.since = since;
        jid = null;
        slice = 0;
        retcode = null;
        seenRunning = false;
        before = null;
    }

    /** False once it has turned out that no signal may be sent. */
    boolean mayBeStopped() {
        return phase == Phase.SENT && !isFor(Reason.Code.REFUSED) && !isFor(Reason.Code.UNSTOPPABLE);
    }

    boolean isFor(Reason.Code code) {
        return reason != null && reason.code() == code;
    }

    MinionRecord toRecord() {
        var work = startedAt == null
                ? null
                : new MinionRecord.Work(phase, step, attempt, jid, slice, since, seenRunning, before);
        return new MinionRecord(id, state, group, reason, retcode, late, startedAt, finishedAt, work, expected);
    }
}
