package dev.saltbatch.batch;

import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the parts of one batch share. It holds the facts that never change, and the objects that own those that do. */
final class Scene {
    final Jid jid;
    final Origin origin;
    final BatchSpec spec;
    final MasterProfile master;
    final Fleet fleet;
    final Roster roster;
    final Controls controls;
    final PendingEffects pending;
    final CallBackoff backoff;
    final DeliveryTrust trust;

    private final Surroundings surroundings;
    private final boolean requestLost;
    private Instant now;
    private Link link = Link.UNOPENED;
    private @Nullable Instant startedAt;
    private int answered;
    private @Nullable Jid pingJid;
    private @Nullable Credentials credentials;

    Scene(StoredBatch stored, Surroundings surroundings, Instant now) {
        Checkpoint checkpoint = stored.status().checkpoint();
        this.jid = stored.jid();
        this.origin = stored.origin();
        this.spec = stored.spec();
        this.requestLost = stored.requestLost();
        this.surroundings = surroundings;
        this.master = surroundings.master();
        this.fleet = surroundings.fleet();
        this.now = now;
        this.roster = new Roster(stored.status().counts(), stored.minions());
        this.pending = new PendingEffects(checkpoint.notes(), this::now);
        this.controls = new Controls(checkpoint.controls(), pending);
        this.backoff = new CallBackoff(surroundings.random());
        this.trust = new DeliveryTrust(spec.timeouts().lostAfter(), backoff);
        this.startedAt = stored.status().startedAt();
        this.answered = checkpoint.answered();
        this.pingJid = checkpoint.pingJid() == null ? null : new Jid(checkpoint.pingJid());
        this.credentials = stored.credentials();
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

    Link link() {
        return link;
    }

    void setLink(Link current) {
        link = current;
    }

    /** Whether the master may be called now. Without a stream, nobody would hear the answers. */
    boolean mayCall() {
        return link.isOpen() && hasPassed(backoff.retryAt());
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
        return requestLost || controls.isHeldBy(Controls.Hold.CREDENTIALS);
    }

    Step stepOf(Minion minion) {
        return spec.steps().get(minion.step() - 1);
    }

    Pacing pacing() {
        return controls.tuning().over(spec.pacing());
    }

    Jid freshJid() {
        return surroundings.freshJids().get();
    }

    RandomGenerator random() {
        return surroundings.random();
    }
}
