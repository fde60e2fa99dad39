package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Transport;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One targeted minion. It changes only through the methods below. Each refuses a state or slotUse that it cannot start from,
 * and tells the batch's {@link MinionTable}, which keeps the counts and stores the row.
 *
 * <p>These always hold:
 *
 * <ul>
 *   <li>The state is {@code RUNNING} exactly when the slotUse is not {@code NONE}, and that is what holding a slot means.
 *   <li>In the phases {@code SENT} and {@code STOPPING} it has a JID. In the other phases of a slot it has none.
 *   <li>{@code SUCCEEDED} and {@code FAILED} are final. Only a late return changes {@code TIMED_OUT}.
 * </ul>
 */
final class Minion {
    private final MinionId id;
    private final MinionTable table;
    private MinionState state = MinionState.PINGING;
    private SlotUse slotUse = SlotUse.NONE;
    private @Nullable Reason reason;
    private @Nullable String group;
    private @Nullable Duration expected;
    private @Nullable Integer retcode;
    private boolean late;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;
    private int step = 1;
    private int attempt = 1;
    private @Nullable Jid jid;
    private int slice;
    private Instant since = Instant.EPOCH;
    private boolean seenRunning;
    private @Nullable ProcessIdentity before;
    private Map<String, String> grains = Map.of();
    private @Nullable Ending ending;
    private List<Integer> passedOver = List.of();
    private int askedAgain;
    private boolean heardThroughout;
    private @Nullable Transport transport;

    Minion(MinionId id, MinionTable table) {
        this.id = id;
        this.table = table;
    }

    Minion(MinionRecord stored, MinionTable table) {
        this(stored.id(), table);
        state = stored.state();
        reason = stored.reason();
        group = stored.group();
        expected = stored.expected();
        retcode = stored.retcode();
        late = stored.late();
        startedAt = stored.startedAt();
        finishedAt = stored.finishedAt();
        if (stored.course() != null) {
            grains = stored.course().grains();
            ending = stored.course().ending();
            transport = stored.course().transport();
            passedOver = stored.course().passedOver();
            askedAgain = stored.course().askedAgain();
        }
        MinionRecord.Work work = stored.work();
        if (work != null) {
            slotUse = work.slotUse();
            step = work.step();
            attempt = work.attempt();
            jid = work.jid();
            slice = work.slice();
            since = work.since();
            seenRunning = work.seenRunning();
            before = work.before();
        }
    }

    // Before it has a slot

    void answerPing(@Nullable String itsGroup) {
        require(MinionState.PINGING, MinionState.DOWN);
        group = itsGroup;
        become(MinionState.QUEUED, SlotUse.NONE, null);
    }

    /** The master has no minion of this name, so it is sought in the roster. */
    void becomeHost() {
        require(MinionState.PINGING);
        transport = Transport.SSH;
        become(MinionState.PINGING, SlotUse.NONE, null);
    }

    void pingAgain() {
        require(MinionState.QUEUED);
        become(MinionState.PINGING, SlotUse.NONE, null);
    }

    void markDown(Reason why) {
        require(MinionState.PINGING);
        become(MinionState.DOWN, SlotUse.NONE, why);
    }

    void expect(Duration time) {
        require(MinionState.PINGING, MinionState.QUEUED);
        expected = time;
        if (state == MinionState.QUEUED) { // a pinging minion's row is written with its answer
            table.changed(this, state);
        }
    }

    void explainWait(@Nullable Reason why) {
        require(MinionState.QUEUED);
        become(state, slotUse, why);
    }

    void skip(Reason why) {
        require(MinionState.PINGING, MinionState.QUEUED);
        become(MinionState.SKIPPED, SlotUse.NONE, why);
    }

    void takeSlot(Instant now) {
        require(MinionState.QUEUED);
        startedAt = now;
        since = now;
        become(MinionState.RUNNING, SlotUse.READY, null);
    }

    // With a slot, before its job is sent

    /** Gives the slot up unused, and becomes queued, down or skipped. */
    void giveSlotBack(MinionState next, @Nullable Reason why, Instant now) {
        check(isUntouched());
        startedAt = null;
        beginAttempt(1, 1, now);
        become(next, SlotUse.NONE, why);
    }

    void explainTurn(Reason why) {
        require(SlotUse.READY);
        if (!why.equals(reason)) {
            become(state, slotUse, why);
        }
    }

    void beginCheck(Reason why) {
        require(SlotUse.READY);
        become(state, SlotUse.CHECKING, why);
    }

    /** Notes the process that its next step is to replace. */
    void identify(ProcessIdentity process) {
        require(SlotUse.CHECKING);
        before = process;
        table.changed(this, state);
    }

    void becomeReady() {
        require(SlotUse.CHECKING, SlotUse.RESTING);
        become(state, SlotUse.READY, null);
    }

    void send(Jid as, int inSlice, @Nullable Reason why, Instant now) {
        require(SlotUse.READY);
        jid = as;
        slice = inSlice;
        since = now;
        heardThroughout = true;
        become(state, SlotUse.SENT, why);
    }

    // While its job is, or may be, at work

    /** Its timeouts count from now. That alone is not worth writing its row: after a restart they count from the sending. */
    void startTimeouts(Instant now) {
        require(SlotUse.SENT, SlotUse.STOPPING);
        since = slotUse == SlotUse.SENT ? now : since;
    }

    /** The publish is known not to have reached it. */
    void takeJobBack() {
        require(SlotUse.SENT, SlotUse.STOPPING);
        jid = null;
        before = null;
        become(state, SlotUse.READY, null);
    }

    void explainWork(@Nullable Reason why) {
        require(SlotUse.SENT, SlotUse.STOPPING);
        if (!Objects.equals(why, reason)) {
            become(state, slotUse, why);
        }
    }

    void seeRunning() {
        require(SlotUse.SENT, SlotUse.STOPPING);
        if (!seenRunning) {
            seenRunning = true;
            table.changed(this, state);
        }
    }

    void mayHaveMissedEvents() {
        heardThroughout = false;
    }

    void beginStopping(Reason why) {
        require(SlotUse.SENT);
        become(state, SlotUse.STOPPING, why);
    }

    void giveUpStopping(Reason why) {
        require(SlotUse.SENT, SlotUse.STOPPING);
        become(state, SlotUse.SENT, why);
    }

    void takeReturn(int itsRetcode) {
        check(retcode == null && (isAtWork() || state == MinionState.TIMED_OUT));
        retcode = itsRetcode;
        late = state == MinionState.TIMED_OUT;
        table.changed(this, state);
    }

    void learnGrain(String name, String value) {
        require(SlotUse.SENT, SlotUse.STOPPING);
        var all = new TreeMap<>(grains);
        all.put(name, value);
        grains = all;
        table.changed(this, state);
    }

    /** If it ends here, its row is to name the step, and not the condition's answer. */
    void passOver(List<Integer> jobs) {
        int last = jobs.get(jobs.size() - 1);
        check(isAtWork() && hasReturned() && last > step);
        passedOver = Stream.concat(passedOver.stream(), jobs.stream()).toList();
        step = last;
        retcode = 0;
        table.changed(this, state);
    }

    /** Jobs only ever go forwards, so none is come to twice. A step's second condition is at the same attempt as its first. */
    void beginJob(int next, boolean sameAttempt, Instant now) {
        check(state == MinionState.RUNNING && next > step);
        beginAttempt(next, sameAttempt ? attempt : 1, now);
        become(state, SlotUse.READY, null);
    }

    /** Goes back to a condition, which changes nothing and so may be asked again. */
    void askAgain(int condition, Instant now) {
        require(SlotUse.READY, SlotUse.CHECKING);
        askedAgain++;
        beginAttempt(condition, askedAgain + 1, now);
        become(state, SlotUse.READY, null);
    }

    void beginCleanup(MinionState outcome, @Nullable Reason why, boolean onlyElsewhere) {
        check(state == MinionState.RUNNING && ending == null);
        ending = new Ending(
                outcome,
                why,
                new MinionRecord.Work(SlotUse.NONE, step, attempt, jid, slice, since, seenRunning, before),
                retcode,
                onlyElsewhere,
                false,
                false,
                null);
        table.changed(this, state);
    }

    void noteInCleanup(UnaryOperator<Ending> change) {
        require(MinionState.RUNNING);
        ending = change.apply(requireNonNull(ending));
        table.changed(this, state);
    }

    /** Before it finishes: its row is to name the attempt that decided its outcome. */
    void recallEnding() {
        require(MinionState.RUNNING);
        MinionRecord.Work work = requireNonNull(ending).work();
        beginAttempt(work.step(), work.attempt(), work.since());
        jid = work.jid();
        slice = work.slice();
        seenRunning = work.seenRunning();
        before = work.before();
        retcode = ending.retcode();
    }

    void restBeforeRetry(Instant until, Reason why) {
        require(SlotUse.SENT, SlotUse.STOPPING);
        beginAttempt(step, attempt + 1, until);
        become(state, SlotUse.RESTING, why);
    }

    // At its end

    /** Frees its slot, and becomes succeeded, failed or timed out. */
    void finish(MinionState outcome, @Nullable Reason why, Instant now) {
        require(MinionState.RUNNING);
        finishedAt = now;
        become(outcome, SlotUse.NONE, why);
    }

    /** After a restore of the database: it may have been sent the first step under that JID. */
    void presumeSent(Jid as, Reason why, Instant now) {
        require(MinionState.PINGING, MinionState.SKIPPED);
        beginAttempt(1, 1, now);
        jid = as;
        startedAt = now;
        finishedAt = now;
        become(MinionState.TIMED_OUT, SlotUse.NONE, why);
    }

    void correctByLateReturn(MinionState outcome, @Nullable Reason why) {
        check(state == MinionState.TIMED_OUT && late);
        become(outcome, SlotUse.NONE, why);
    }

    private void beginAttempt(int nextStep, int nextAttempt, Instant from) {
        step = nextStep;
        attempt = nextAttempt;
        since = from;
        jid = null;
        slice = 0;
        retcode = null;
        seenRunning = false;
        before = null;
    }

    private void become(MinionState nextState, SlotUse nextPhase, @Nullable Reason why) {
        check((nextState == MinionState.RUNNING) == (nextPhase != SlotUse.NONE));
        MinionState previous = state;
        state = nextState;
        slotUse = nextPhase;
        reason = why;
        table.changed(this, previous);
    }

    private void require(MinionState... allowed) {
        check(Arrays.asList(allowed).contains(state));
    }

    private void require(SlotUse... allowed) {
        check(Arrays.asList(allowed).contains(slotUse));
    }

    private void check(boolean allowed) {
        if (!allowed) {
            throw new IllegalStateException(
                    "A minion that is " + state + " and " + slotUse + " cannot make this change.");
        }
    }

    /** Whether its current attempt was, or may have been, published. */
    boolean isAtWork() {
        return slotUse == SlotUse.SENT || slotUse == SlotUse.STOPPING;
    }

    /** Whether it holds a slot and has not been sent anything yet. */
    boolean isUntouched() {
        return (slotUse == SlotUse.READY || slotUse == SlotUse.CHECKING) && step == 1 && attempt == 1;
    }

    /** False once it has turned out that no signal may be sent. */
    boolean mayBeStopped() {
        return slotUse == SlotUse.SENT && !hasReason(Reason.Code.REFUSED) && !hasReason(Reason.Code.UNSTOPPABLE);
    }

    /** Whether it has failed or timed out, and still holds its slot for its clean-up. */
    boolean isFailing() {
        return state == MinionState.RUNNING && ending != null && ending.state() != MinionState.SUCCEEDED;
    }

    @Nullable
    Ending ending() {
        return ending;
    }

    List<Integer> passedOver() {
        return passedOver;
    }

    int askedAgain() {
        return askedAgain;
    }

    Map<String, String> grains() {
        return grains;
    }

    boolean hasReason(Reason.Code code) {
        return reason != null && reason.code() == code;
    }

    boolean isHost() {
        return transport == Transport.SSH;
    }

    boolean hasReturned() {
        return retcode != null;
    }

    /** Whether the service has heard the bus without a break since the attempt was published. This is not stored. */
    boolean heardThroughout() {
        return heardThroughout;
    }

    MinionId id() {
        return id;
    }

    MinionState state() {
        return state;
    }

    SlotUse slotUse() {
        return slotUse;
    }

    @Nullable
    Reason reason() {
        return reason;
    }

    @Nullable
    String group() {
        return group;
    }

    @Nullable
    Duration expected() {
        return expected;
    }

    boolean late() {
        return late;
    }

    @Nullable
    Instant startedAt() {
        return startedAt;
    }

    @Nullable
    Instant finishedAt() {
        return finishedAt;
    }

    int step() {
        return step;
    }

    int attempt() {
        return attempt;
    }

    @Nullable
    Jid jid() {
        return jid;
    }

    int slice() {
        return slice;
    }

    Instant since() {
        return since;
    }

    boolean seenRunning() {
        return seenRunning;
    }

    @Nullable
    ProcessIdentity before() {
        return before;
    }

    MinionRecord toRecord() {
        var work = startedAt == null
                ? null
                : new MinionRecord.Work(slotUse, step, attempt, jid, slice, since, seenRunning, before);
        return new MinionRecord(
                id,
                state,
                group,
                reason,
                retcode,
                late,
                startedAt,
                finishedAt,
                work,
                expected,
                grains.isEmpty() && ending == null && transport == null && passedOver.isEmpty() && askedAgain == 0
                        ? null
                        : new MinionRecord.Course(grains, ending, transport, passedOver, askedAgain));
    }
}
