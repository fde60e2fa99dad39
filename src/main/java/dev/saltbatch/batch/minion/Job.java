package dev.saltbatch.batch.minion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The attempt that a minion is at, or ended with. While the minion holds a slot, it has a JID exactly when the minion is at work. */
public final class Job {
    @Nullable
    Integer retcode;

    private final Minion minion;
    private int number = 1;
    private int attempt = 1;
    private @Nullable Jid jid;
    private int slice;
    private Instant since = Instant.EPOCH;
    private boolean seenRunning;
    private @Nullable ProcessIdentity before;
    private boolean isLate;
    private Delivery delivery = Delivery.NONE;

    /** Whether its worker has signed in since it was published, as after a restart of the master. This is not stored. */
    private boolean workerSignedIn;

    /** Whether the service has heard the bus without a break since it was published. This is not stored. */
    private boolean heardThroughout;

    Job(Minion minion, MinionRecord stored) {
        this.minion = minion;
        this.isLate = stored.late();
        if (stored.work() != null) {
            recall(stored.work(), stored.retcode());
        }
    }

    void recall(MinionRecord.Work work, @Nullable Integer itsRetcode) {
        number = work.step();
        attempt = work.attempt();
        jid = work.jid();
        slice = work.slice();
        since = work.since();
        seenRunning = work.seenRunning();
        before = work.before();
        delivery = requireNonNullElse(work.delivery(), Delivery.NONE);
        retcode = itsRetcode;
    }

    void begin(int nextNumber, int nextAttempt, Instant from) {
        recall(new MinionRecord.Work(SlotUse.NONE, nextNumber, nextAttempt, null, 0, from, false, null, null), null);
    }

    /** If the minion ends here, its row is to name that job, as one that succeeded. */
    void skipTo(int later) {
        minion.check(minion.isAtWork() && hasReturned() && later > number);
        number = later;
        retcode = 0;
    }

    // Before it is sent

    public void explainTurn(Reason why) {
        minion.require(SlotUse.READY);
        explain(why);
    }

    public void beginCheck(Reason why) {
        minion.require(SlotUse.READY);
        minion.useSlot(SlotUse.CHECKING, why);
    }

    /** Notes the process that the job is to replace. */
    public void identify(ProcessIdentity process) {
        minion.require(SlotUse.CHECKING);
        before = process;
        minion.changed();
    }

    public void becomeReady() {
        minion.require(SlotUse.CHECKING, SlotUse.RESTING);
        minion.useSlot(SlotUse.READY, null);
    }

    public void send(Jid as, int inSlice, Delivery how, @Nullable Reason why) {
        minion.require(SlotUse.READY);
        delivery = how;
        workerSignedIn = false;
        jid = as;
        slice = inSlice;
        since = minion.table.time.now();
        heardThroughout = true;
        minion.useSlot(SlotUse.SENT, why);
    }

    // While it is, or may be, at work

    /** Its timeouts count from now. That alone is not worth writing the row: after a restart they count from the sending. */
    public void startTimeouts() {
        minion.check(minion.isAtWork());
        since = minion.slotUse() == SlotUse.SENT ? minion.table.time.now() : since;
    }

    /** The publish is known not to have reached the minion. It {@code wasLost} if that took more than its reply to find out. */
    public void takeBack(boolean wasLost) {
        minion.check(minion.isAtWork());
        delivery = delivery.takenBack(requireNonNull(jid), wasLost);
        jid = null;
        before = null;
        minion.useSlot(SlotUse.READY, null);
    }

    /** Whether it waits to be sent again under that JID. */
    public boolean wasLostAs(Jid earlier) {
        return earlier.equals(delivery.lostAs())
                && (minion.slotUse() == SlotUse.READY || minion.slotUse() == SlotUse.CHECKING);
    }

    /** The copy that was given up for lost has arrived, so there is to be no other. */
    public void arriveAfterAll() {
        minion.require(SlotUse.READY, SlotUse.CHECKING);
        jid = requireNonNull(delivery.lostAs());
        minion.useSlot(SlotUse.SENT, null);
    }

    public void explainWork(@Nullable Reason why) {
        minion.check(minion.isAtWork());
        explain(why);
    }

    private void explain(@Nullable Reason why) {
        if (!Objects.equals(why, minion.reason())) {
            minion.useSlot(minion.slotUse(), why);
        }
    }

    public void seeRunning() {
        minion.check(minion.isAtWork());
        if (!seenRunning) {
            seenRunning = true;
            minion.changed();
        }
    }

    public void noteWitness(@Nullable Jid witness, boolean asked) {
        minion.check(minion.isAtWork());
        delivery = delivery.withWitness(witness, asked);
        minion.changed();
    }

    public void workerSignedIn() {
        workerSignedIn = true;
    }

    /** Whether anything has happened that could have cost it its publish or its return. */
    public boolean isInDoubt() {
        return !heardThroughout || workerSignedIn;
    }

    /** Whether it may never have arrived, and nothing has shown that it did. */
    public boolean mayBeLost() {
        return isInDoubt() && minion.slotUse() == SlotUse.SENT && !seenRunning && !hasReturned();
    }

    public Delivery delivery() {
        return delivery;
    }

    public void mayHaveMissedEvents() {
        heardThroughout = false;
    }

    public void beginStopping(Reason why) {
        minion.require(SlotUse.SENT);
        minion.useSlot(SlotUse.STOPPING, why);
    }

    public void giveUpStopping(Reason why) {
        minion.check(minion.isAtWork());
        minion.useSlot(SlotUse.SENT, why);
    }

    public void takeReturn(int itsRetcode) {
        minion.check(retcode == null && (minion.isAtWork() || minion.state() == MinionState.TIMED_OUT));
        retcode = itsRetcode;
        isLate = minion.state() == MinionState.TIMED_OUT;
        minion.changed();
    }

    public void restBeforeRetry(Reason why) {
        minion.check(minion.isAtWork());
        begin(number, attempt + 1, minion.table.time.now().plus(step().retryDelay()));
        minion.useSlot(SlotUse.RESTING, why);
    }

    /** False once it has turned out that no signal may be sent. */
    public boolean mayBeStopped() {
        return minion.slotUse() == SlotUse.SENT
                && !minion.hasReason(Reason.Code.REFUSED)
                && !minion.hasReason(Reason.Code.UNSTOPPABLE);
    }

    /** Whether it restarts the minion, and the process that it replaces has yet to be found out. */
    public boolean needsIdentity() {
        return step().restarts() && before == null;
    }

    public boolean restartsWorkerFromHereOn() {
        return minion.table.spec.steps().stream()
                .skip(number - 1L)
                .anyMatch(step -> step.restarts() && worker().equals(requireNonNullElse(step.executor(), minion.id())));
    }

    public boolean isFirst() {
        return number == 1 && attempt == 1;
    }

    public boolean hasReturned() {
        return retcode != null;
    }

    public Step step() {
        return minion.table.spec.steps().get(number - 1);
    }

    public Place place() {
        return minion.table.spec.placeOf(number);
    }

    /** Who runs it: its executor, or else the minion itself. */
    public MinionId worker() {
        return requireNonNullElse(step().executor(), minion.id());
    }

    public boolean heardThroughout() {
        return heardThroughout;
    }

    public int number() {
        return number;
    }

    public int attempt() {
        return attempt;
    }

    public @Nullable Jid jid() {
        return jid;
    }

    public int slice() {
        return slice;
    }

    public Instant since() {
        return since;
    }

    public boolean seenRunning() {
        return seenRunning;
    }

    public @Nullable ProcessIdentity before() {
        return before;
    }

    public boolean isLate() {
        return isLate;
    }

    MinionRecord.Work toRecord(SlotUse slotUse) {
        return new MinionRecord.Work(
                slotUse,
                number,
                attempt,
                jid,
                slice,
                since,
                seenRunning,
                before,
                slotUse == SlotUse.NONE || delivery.equals(Delivery.NONE) ? null : delivery);
    }
}
