package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.holds.Approval;
import dev.saltbatch.batch.holds.GateKeeper;
import dev.saltbatch.batch.holds.Silences;
import dev.saltbatch.batch.holds.SlotLedger;
import dev.saltbatch.batch.holds.Steering;
import dev.saltbatch.batch.link.CallBackoff;
import dev.saltbatch.batch.link.DeliveryTrust;
import dev.saltbatch.batch.link.HostLine;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the parts of one batch share. It holds the facts that never change, and the objects that own those that do. */
final class BatchContext {
    final Jid jid;
    final Origin origin;
    final BatchSpec spec;
    final Set<MinionId> executors;
    final MasterProfile master;
    final SlotLedger slotLedger;
    final MinionTable minions;
    final Steering steering;
    final PendingEffects pending;
    final CallBackoff backoff;
    final DeliveryTrust trust;
    final StartTimes startTimes;
    final GateKeeper gates;
    final Approval approval;
    final Silences silences;
    final HostLine hostLine;

    private final MasterContext masterContext;
    private final boolean requestLost;
    private Instant now;
    private StreamStatus stream = StreamStatus.UNOPENED;
    private @Nullable Instant startedAt;
    private int answered;
    private @Nullable Jid pingJid;
    private @Nullable Credentials credentials;

    BatchContext(StoredBatch stored, MasterContext masterContext, Instant now) {
        Checkpoint checkpoint = stored.status().checkpoint();
        this.jid = stored.jid();
        this.origin = stored.origin();
        this.spec = stored.spec();
        this.executors = spec.executors();
        this.requestLost = stored.requestLost();
        this.masterContext = masterContext;
        this.master = masterContext.master();
        this.slotLedger = masterContext.slotLedger();
        this.now = now;
        this.minions = new MinionTable(stored.status().counts(), stored.minions());
        this.pending = new PendingEffects(checkpoint.notes(), this::now);
        this.steering = new Steering(checkpoint.controls(), pending);
        this.backoff = new CallBackoff(masterContext.random());
        this.trust = new DeliveryTrust(spec.timeouts().lostAfter(), backoff);
        this.startedAt = stored.status().startedAt();
        this.answered = checkpoint.answered();
        this.pingJid = checkpoint.pingJid() == null ? null : new Jid(checkpoint.pingJid());
        this.credentials = stored.credentials();
        this.startTimes = new StartTimes(this, checkpoint.openings());
        Monitoring monitoring =
                origin == Origin.PREVIEW ? Monitoring.NONE : spec.controls().monitors();
        this.gates =
                new GateKeeper(monitoring, spec.controls().failures().pauses(), checkpoint.gates(), steering, pending);
        this.approval = new Approval(
                spec.controls().approval() && origin != Origin.PREVIEW, checkpoint.approval(), steering, pending);
        this.silences = new Silences(monitoring.silence(), pending);
        this.hostLine = new HostLine(jid, masterContext.callLedger(), masterContext.random());
    }

    /** The time of the input that is being handled. */
    Instant now() {
        return now;
    }

    void setTime(Instant time) {
        now = time;
    }

    boolean hasPassed(@Nullable Instant time) {
        return time != null && !time.isAfter(now);
    }

    StreamStatus stream() {
        return stream;
    }

    void setStream(StreamStatus current) {
        stream = current;
    }

    /** Whether the master may be called now. Without a stream, nobody would hear the answers. */
    boolean mayCall() {
        return stream.isOpen() && hasPassed(backoff.retryAt());
    }

    /** The ping is over, and {@code minions} are to run. */
    void start(int minions) {
        startedAt = now;
        answered = minions;
    }

    @Nullable
    Instant startedAt() {
        return startedAt;
    }

    /** The base of every percentage. */
    int answered() {
        return answered;
    }

    /** The latest presence ping that the master took. */
    @Nullable
    Jid pingJid() {
        return pingJid;
    }

    void setPingJid(Jid ping) {
        pingJid = ping;
    }

    @Nullable
    Credentials credentials() {
        return credentials;
    }

    void setCredentials(@Nullable Credentials fresh) {
        credentials = fresh;
    }

    /** Whether no job can be published, for want of the request or of the caller's credentials. */
    boolean cannotPublish() {
        return requestLost || steering.isHeldBy(Steering.Hold.CREDENTIALS);
    }

    Step stepOf(Minion minion) {
        return spec.steps().get(minion.step() - 1);
    }

    Place placeOf(Minion minion) {
        return spec.placeOf(minion.step());
    }

    /** Who runs the minion's current job: its executor, or else the minion itself. */
    MinionId workerOf(Minion minion) {
        return requireNonNullElse(stepOf(minion).executor(), minion.id());
    }

    /** Whether minions that have not begun must wait, although they may have a slot. */
    boolean holdsStarts() {
        return steering.isHalted() || startTimes.hold() != null || gates.hold(now) != null;
    }

    /** The steps that the minion has been sent so far. */
    StepsRun stepsRunOn(Minion minion) {
        boolean sent = minion.jid() != null || minion.attempt() > 1;
        return new StepsRun(spec, minion.id(), sent ? minion.step() : minion.step() - 1, minion.passedOver());
    }

    /** Whether a slot holder has had more than checks and conditions. Until then a pause, a stop or the calendar can still hold it. */
    boolean hasBegun(Minion minion) {
        StepsRun run = stepsRunOn(minion);
        if (spec.hasFirstRules() && run.lastJob() > 0) { // a condition counts too
            return minion.ending() != null || spec.placeOf(run.lastJob()).number() >= spec.firstStepOf(minion.id());
        }
        return minion.ending() != null || run.any();
    }

    /** Whether the minion waits between its checks or conditions and its first real job. */
    boolean isOnlyChecked(Minion minion) {
        return !minion.isAtWork() && !minion.isUntouched() && !hasBegun(minion);
    }

    /** The rules that granted its slot are asked again before its first real job. */
    boolean isHeld(Minion minion) {
        return isOnlyChecked(minion)
                && (holdsStarts() || startTimes.objection(minion) != null || slotLedger.isParked(jid));
    }

    @Nullable
    Instant notAfter() {
        return steering.tuning().notAfterOver(spec.controls());
    }

    Pacing pacing() {
        return steering.tuning().over(spec.pacing());
    }

    Jid freshJid() {
        return masterContext.freshJids().get();
    }

    RandomGenerator random() {
        return masterContext.random();
    }

    /** Whether any minion has yet to be sent its first step. */
    boolean anyUnstarted() {
        return startedAt == null
                || minions.count(MinionState.PINGING) + minions.count(MinionState.QUEUED) + minions.untouchedCount() > 0
                || minions.unsent().stream().anyMatch(this::isOnlyChecked);
    }

    /** The slot holders that are past their checks, with their grains. */
    Map<MinionId, Map<String, String>> toBeSilenced() {
        var wanted = new LinkedHashMap<MinionId, Map<String, String>>();
        minions.holders().stream()
                .filter(minion -> placeOf(minion).kind() != Place.Kind.CHECK && !isHeld(minion))
                .forEach(minion -> wanted.put(minion.id(), minion.grains()));
        return wanted;
    }

    boolean isHost(Minion minion) {
        return minion.isHost() || !spec.controls().reachesMinions();
    }

    /** Whether its current job goes through salt-ssh, and not over the bus. */
    boolean runsOverSsh(Minion minion) {
        return isHost(minion) && stepOf(minion).executor() == null;
    }

    /** Whether nothing of the batch's own keeps its next job from going out. */
    boolean isDue(Minion minion) {
        return minion.slotUse() == SlotUse.READY
                && (placeOf(minion).kind() == Place.Kind.CHECK || !silences.holdsBack(minion.id()))
                && !isHeld(minion);
    }
}
