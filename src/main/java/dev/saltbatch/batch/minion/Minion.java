package dev.saltbatch.batch.minion;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Transport;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One targeted minion: where it stands, and whether it has a slot. What it does with the slot is its {@link Job}, and what it
 * carries from job to job is its {@link Course}. The three change only through methods that refuse a state which they cannot start
 * from, and that tell the batch's {@link MinionTable}, which keeps the counts and stores the row.
 *
 * <p>The state is {@code RUNNING} exactly when its use of a slot is not {@code NONE}. {@code SUCCEEDED} and {@code FAILED} are
 * final. Only a late return changes {@code TIMED_OUT}.
 */
public final class Minion {
    /** Ends the reason of one that was skipped in the first ping. Its row has no other sign of that. */
    public static final String NEVER_HEARD = "It had not answered the ping.";

    final MinionTable table;
    private final MinionId id;
    private final Job job;
    private final Course course;
    private MinionState state;
    private SlotUse slotUse;
    private @Nullable Reason reason;
    private @Nullable String group;
    private @Nullable Duration expected;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;

    Minion(MinionRecord stored, MinionTable table) {
        this.table = table;
        id = stored.id();
        state = stored.state();
        slotUse = stored.work() == null ? SlotUse.NONE : stored.work().slotUse();
        reason = stored.reason();
        group = stored.group();
        expected = stored.expected();
        startedAt = stored.startedAt();
        finishedAt = stored.finishedAt();
        job = new Job(this, stored);
        course = new Course(this, stored.course());
    }

    public void answerPing(@Nullable String itsGroup) {
        require(MinionState.PINGING, MinionState.DOWN);
        group = itsGroup;
        become(MinionState.QUEUED, null);
    }

    /** The master has no minion of this name, so it is sought in the roster. */
    public void becomeHost() {
        require(MinionState.PINGING);
        course.transport = Transport.SSH;
        become(MinionState.PINGING, null);
    }

    public void pingAgain() {
        require(MinionState.QUEUED);
        become(MinionState.PINGING, null);
    }

    public void markDown(Reason why) {
        require(MinionState.PINGING);
        become(MinionState.DOWN, why);
    }

    public void expect(Duration time) {
        require(MinionState.PINGING, MinionState.QUEUED);
        expected = time;
        if (state == MinionState.QUEUED) { // a pinging minion's row is written with its answer
            changed();
        }
    }

    public void explainWait(@Nullable Reason why) {
        require(MinionState.QUEUED);
        become(state, why);
    }

    public void skip(Reason why) {
        require(MinionState.PINGING, MinionState.QUEUED);
        become(MinionState.SKIPPED, why);
    }

    public void takeSlot() {
        require(MinionState.QUEUED);
        startedAt = table.time.now();
        job.begin(1, 1, startedAt);
        become(MinionState.RUNNING, SlotUse.READY, null);
    }

    /** Gives the slot up unused, and becomes queued, down or skipped. */
    public void giveSlotBack(MinionState next, @Nullable Reason why) {
        check(isUntouched());
        startedAt = null;
        job.begin(1, 1, table.time.now());
        become(next, why);
    }

    /** Frees its slot, and becomes succeeded, failed or timed out. */
    public void finish(MinionState outcome, @Nullable Reason why) {
        require(MinionState.RUNNING);
        finishedAt = table.time.now();
        become(outcome, why);
    }

    /** After a restore of the database: it may have been sent the first step under that JID. */
    public void presumeSent(Jid as, Reason why) {
        require(MinionState.PINGING, MinionState.SKIPPED);
        startedAt = table.time.now();
        finishedAt = startedAt;
        job.recall(new MinionRecord.Work(SlotUse.NONE, 1, 1, as, 0, startedAt, false, null, null), null);
        become(MinionState.TIMED_OUT, why);
    }

    public void correctByLateReturn(MinionState outcome, @Nullable Reason why) {
        check(state == MinionState.TIMED_OUT && job.isLate());
        become(outcome, why);
    }

    void useSlot(SlotUse next, @Nullable Reason why) {
        become(state, next, why);
    }

    private void become(MinionState next, @Nullable Reason why) {
        become(next, SlotUse.NONE, why);
    }

    private void become(MinionState nextState, SlotUse nextUse, @Nullable Reason why) {
        check((nextState == MinionState.RUNNING) == (nextUse != SlotUse.NONE));
        MinionState previous = state;
        state = nextState;
        slotUse = nextUse;
        reason = why;
        table.changed(this, previous);
    }

    void changed() {
        table.changed(this, state);
    }

    /** Each of {@code allowed} is a state, or a use of its slot. */
    void require(Enum<?>... allowed) {
        check(Arrays.asList(allowed).contains(state) || Arrays.asList(allowed).contains(slotUse));
    }

    void check(boolean allowed) {
        if (!allowed) {
            throw new IllegalStateException(
                    "A minion that is " + state + " and " + slotUse + " cannot make this change.");
        }
    }

    /** Whether its current attempt was, or may have been, published. */
    public boolean isAtWork() {
        return slotUse == SlotUse.SENT || slotUse == SlotUse.STOPPING;
    }

    /** Whether it holds a slot and has not been sent anything yet. */
    public boolean isUntouched() {
        return (slotUse == SlotUse.READY || slotUse == SlotUse.CHECKING) && job.isFirst();
    }

    public boolean isHost() {
        return course.transport == Transport.SSH || !table.spec.controls().reachesMinions();
    }

    public boolean hasReason(Reason.Code code) {
        return reason != null && reason.code() == code;
    }

    public MinionId id() {
        return id;
    }

    public Job job() {
        return job;
    }

    public Course course() {
        return course;
    }

    public MinionState state() {
        return state;
    }

    public SlotUse slotUse() {
        return slotUse;
    }

    public @Nullable Reason reason() {
        return reason;
    }

    public @Nullable String group() {
        return group;
    }

    public @Nullable Duration expected() {
        return expected;
    }

    /** Whether it is known to have been up. */
    public boolean isAvailable() {
        return state != MinionState.DOWN && !(reason != null && reason.text().endsWith(NEVER_HEARD));
    }

    public @Nullable Instant startedAt() {
        return startedAt;
    }

    public @Nullable Instant finishedAt() {
        return finishedAt;
    }

    MinionRecord toRecord() {
        MinionRecord.Work work = startedAt == null ? null : job.toRecord(slotUse);
        return new MinionRecord(
                id,
                state,
                group,
                reason,
                job.retcode,
                job.isLate(),
                startedAt,
                finishedAt,
                work,
                expected,
                course.toRecord(),
                work != null && finishedAt != null && !course.mayHaveChanged());
    }
}
