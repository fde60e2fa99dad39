package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The minions of one publish of a job, while its fate is open. */
public final class Slice {
    /** How long later slices wait for a doubtful one's first read of the job cache, whose record they would replace. */
    static final Duration READ_WITHIN = Duration.ofSeconds(5);

    public final int number;
    final String id;
    final Jid jid;
    final @Nullable String peer;
    final Instant sentAt;
    final Set<Minion> minions;

    /** An echo or a record may be that of the attempt's earlier publish, and so says nothing of this one. */
    final boolean isRepeat;

    boolean taken;

    /** Whether its minions are being probed, because the reply has failed or is overdue. */
    boolean isProbed;

    /** Set once no reply can be expected: after this time the publish cannot reach the bus any more. */
    @Nullable
    Instant graceEnd;

    /** Set until the engine has said what it knows. */
    @Nullable
    PublishQuery query;

    /** When the engine may be asked; none while it is being asked. */
    @Nullable
    Instant askEngineAt = Instant.EPOCH;

    /** Whether a later slice under its JID has replaced the master's record. */
    boolean isOverwritten;

    /** Whether the master's record lacked it, and the bus has been heard ever since. */
    boolean isUnlisted;

    int earlyReads;
    boolean wantsEarlyRead;
    Instant readBy = Instant.EPOCH;

    /** Its minions' jobs have been marked as sent. */
    Slice(Jid batch, List<Minion> minions) {
        Job job = minions.get(0).job();
        this.number = job.slice();
        this.id = batch + "-" + number;
        this.jid = requireNonNull(job.jid());
        this.peer = job.delivery().peer();
        this.sentAt = job.since();
        this.minions = new LinkedHashSet<>(minions);
        this.isRepeat =
                minions.stream().anyMatch(minion -> minion.job().delivery().repeats() > 0);

        this.query = job.delivery().run() == null
                ? null
                : new PublishQuery(id, peer, job.delivery().run());
    }

    public String id() {
        return id;
    }

    public Jid jid() {
        return jid;
    }

    public @Nullable String peer() {
        return peer;
    }

    public boolean isTaken() {
        return taken;
    }

    boolean isDoubtful() {
        return graceEnd != null;
    }

    /** Its first job's. */
    @Nullable
    Jid witness() {
        return open().stream()
                .findFirst()
                .map(minion -> minion.job().delivery().witness())
                .orElse(null);
    }

    boolean holds(Minion minion) {
        return minions.contains(minion) && minion.job().slice() == number && minion.isAtWork();
    }

    List<Minion> open() {
        return minions.stream().filter(this::holds).toList();
    }
}
