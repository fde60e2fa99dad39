package dev.saltbatch.batch.link;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one batch knows of its master: whether it may be called, and whether a minion can be trusted to get a publish. A master
 * that has just restarted takes publishes that reach nobody. So for a while after any sign of a restart, only a minion that has
 * answered since is trusted.
 */
public final class MasterLink {
    /** How often in a row a working master may answer a call with an error before that counts as a refusal. */
    public static final int MOST_ERRORS = 3;

    /** A minion remembers 100 JIDs. After this many jobs it is pinged anew, which leaves room for probes and for others' jobs. */
    private static final int JOBS_PER_WITNESS = 20;

    private record Witness(Jid ping, int jobsSince) {}

    private final MasterProfile master;
    private final Routes routes;
    private final Map<MinionId, Witness> witnesses = new HashMap<>();
    private @Nullable String callersPeer;
    private Instant shakyUntil = Instant.EPOCH;
    private final Supplier<Jid> freshJids;
    private final RandomGenerator random;
    private final BatchTime time;
    private final Duration lostAfter;
    private final Backoff outages;
    private final Backoff refusals;
    private StreamStatus stream = StreamStatus.UNOPENED;
    private @Nullable Reason problem;
    private Set<MinionId> answeredSinceDoubt = new HashSet<>();
    private Instant doubtUntil = Instant.EPOCH;
    private @Nullable Jid pingJid;
    private @Nullable Credentials credentials;

    public MasterLink(
            StoredBatch stored,
            MasterProfile master,
            Routes routes,
            Supplier<Jid> freshJids,
            RandomGenerator random,
            BatchTime time) {
        this.master = master;
        this.routes = routes;
        this.freshJids = freshJids;
        this.random = random;
        this.time = time;
        this.lostAfter = stored.spec().timeouts().lostAfter();
        this.outages = backoff(Duration.ofMillis(500), Duration.ofSeconds(10));
        this.refusals = backoff(Duration.ofSeconds(30), Duration.ofMinutes(15));
        setCredentials(stored.credentials());
        String ping = stored.status().checkpoint().pingJid();
        this.pingJid = ping == null ? null : new Jid(ping);
        time.wakeAt(() -> Stream.of(retryAt()));
    }

    public MasterProfile master() {
        return master;
    }

    public Jid freshJid() {
        return freshJids.get();
    }

    public Backoff backoff(Duration first, Duration longest) {
        return new Backoff(first, longest, random);
    }

    public StreamStatus stream() {
        return stream;
    }

    public void setStream(StreamStatus current) {
        stream = current;
    }

    /** The latest presence ping that the master took. */
    public @Nullable Jid pingJid() {
        return pingJid;
    }

    public void setPingJid(Jid ping) {
        pingJid = ping;
    }

    public @Nullable Credentials credentials() {
        return credentials;
    }

    public void setCredentials(@Nullable Credentials fresh) {
        credentials = fresh;
        callersPeer = fresh == null || fresh.peer() == null ? callersPeer : fresh.peer();
    }

    public Routes routes() {
        return routes;
    }

    /** A cluster does not show which peer a minion is connected to, so one that is away is named beside any silence. */
    public Reason withPeersAway(Reason silence) {
        return routes.anyAway() ? silence.and(routes.whoIsAway() + ", and it may be connected there.") : silence;
    }

    /** The peer on whose bus the gateway's caller listens. */
    public @Nullable String callersPeer() {
        return callersPeer;
    }

    /** The peer for the next job of a minion that it {@link #trusts}. */
    public @Nullable String peerFor(MinionId worker) {
        boolean isBound = credentials != null && credentials.workOnOnePeer() && !routes.isAway(callersPeer);
        return isBound ? callersPeer : routes.peerFor(worker, callersPeer);
    }

    /** What is stored with a job as it is sent. The engine does not publish for callers, and behind a syndic no witness holds. */
    public Delivery deliveryTo(MinionId worker, int repeats) {
        String peer = peerFor(worker);
        Witness witness = witnesses.computeIfPresent(worker, (name, old) -> new Witness(old.ping, old.jobsSince + 1));
        return new Delivery(
                peer,
                credentials == null ? routes.runOf(peer) : null,
                master.syndic() ? null : witness == null ? pingJid : witness.ping,
                false,
                repeats,
                null);
    }

    /** Something has broken, and more may. */
    public void noteTrouble() {
        shakyUntil = time.now().plus(lostAfter);
    }

    public boolean isShaky() {
        return !time.hasPassed(shakyUntil);
    }

    /** Whether the master may be called now. Without a stream, nobody would hear the answers. */
    public boolean mayCall() {
        return stream.isOpen() && time.hasPassed(retryAt());
    }

    private Instant retryAt() {
        return outages.retryAt().isAfter(refusals.retryAt()) ? outages.retryAt() : refusals.retryAt();
    }

    /** Why the last call failed, if it did. */
    public @Nullable Reason problem() {
        return problem;
    }

    /** A caller's expired credentials say nothing about the service's own calls. */
    public void failed(CallFailure failure) {
        if (failure.reason().code() != Reason.Code.CREDENTIALS_EXPIRED) {
            problem = reasonFor(failure);
            (failure.kind() == CallFailure.Kind.REFUSED ? refusals : outages).failed(time.now());
            doubt();
            noteTrouble();
        }
    }

    /** While another peer lives, a call that found no master says only that its own peer is away. */
    private Reason reasonFor(CallFailure failure) {
        boolean foundNoMaster = failure.isOutage() && failure.reason().code() == Reason.Code.MASTER_UNREACHABLE;
        return foundNoMaster && routes.anyAway() && !routes.allAway()
                ? Reason.Code.PEER_AWAY.because(routes.whoIsAway() + ". The call is tried again through another.")
                : failure.reason();
    }

    /** The master answers again, and its minions may only now be finding their way back. */
    public void recovered() {
        problem = null;
        outages.reset();
        doubtUntil = time.now().plus(lostAfter);
    }

    /** The master may have restarted. */
    public void doubt() {
        answeredSinceDoubt = new HashSet<>();
        doubtUntil = time.now().plus(lostAfter);
    }

    public void vouchFor(MinionId minion) {
        answeredSinceDoubt.add(minion);
    }

    public void answeredPing(MinionId minion, Jid ping) {
        witnesses.put(minion, new Witness(ping, 0));
    }

    /** It has forgotten every JID, so it is pinged before its next job. */
    public void restarted(MinionId minion) {
        witnesses.computeIfPresent(minion, (name, old) -> new Witness(old.ping, JOBS_PER_WITNESS));
    }

    /** Whether it may soon forget the last ping that it has answered. */
    public boolean needsWitness(MinionId minion) {
        Witness witness = witnesses.get(minion);
        return witness != null && witness.jobsSince >= JOBS_PER_WITNESS;
    }

    public void distrust(MinionId minion) {
        answeredSinceDoubt.remove(minion);
    }

    public boolean trusts(MinionId minion) {
        return routes.knowsWayTo(minion)
                && (answeredSinceDoubt.contains(minion) || (problem == null && time.hasPassed(doubtUntil)));
    }
}
