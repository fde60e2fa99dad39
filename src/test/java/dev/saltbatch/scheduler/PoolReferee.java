package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.util.PatternMatchUtils;

/** Holds each start against what is really so of the other machines, and against the pools as they were typed. */
final class PoolReferee {

    /** A check may be this old when the job is sent: two waits of 1 + 3 s for the answers, and 5 s for the pass. */
    private static final Duration OLDEST_CHECK = Duration.ofSeconds(13);

    private final Simulation world;
    private final Site site;
    private final Clusters clusters;
    private final Set<List<Object>> begun = new HashSet<>();

    PoolReferee(Simulation world, Site site, Clusters clusters) {
        this.world = world;
        this.site = site;
        this.clusters = clusters;
    }

    /** Returns the job's batch if the job takes that worker's service down. */
    Optional<StoredRows> jobStarts(SimulatedMaster.Job job, String worker) {
        StoredRows batch = world.referee.senderOf(job);
        String subject = Referee.subjectOf(job, worker);
        MinionRecord row = batch.minions.get(new MinionId(subject));
        if (batch.spec.dryRun()
                || row.state() != MinionState.RUNNING
                || !new Jid(job.jid()).equals(row.work().jid())) {
            return Optional.empty(); // a job that has been given up is beyond the promise
        }
        Place place = batch.spec.placeOf(row.work().step());
        if (place.kind() != Place.Kind.JOB || job.fun().equals(Release.HEALTH_CHECK)) {
            return Optional.empty();
        }
        boolean isFirst = begun.add(List.of(batch.jid, subject))
                && row.work().attempt() == 1
                && place.isWork()
                && batch.attempts.values().stream()
                        .noneMatch(one -> one.minion().equals(row.id())
                                && one.state() != MinionState.SKIPPED
                                && batch.spec.placeOf(one.step()).isWork());
        if (isFirst && batch.spec.controls().ignorePools() == null) {
            site.pools.byName.values().forEach(pool -> judge(pool, batch, row));
        }
        return place.executor() == null ? Optional.of(batch) : Optional.empty();
    }

    private void judge(SimulatedPools.Rows pool, StoredRows batch, MinionRecord row) {
        SimulatedMinion starter = site.master.minions.get(row.id().value());
        Instant sentAt = row.work().since();
        if (!sentAt.isAfter(pool.readAt) || !matches(pool, starter) || isForgotten(pool, starter)) {
            return;
        }
        Instant asOf = Collections.max(List.of(row.startedAt(), sentAt.minus(OLDEST_CHECK)));
        List<SimulatedMinion> others = site.master.minions.values().stream()
                .filter(other -> !other.equals(starter)
                        && matches(pool, other)
                        && groupOf(pool, other).equals(groupOf(pool, starter)))
                .filter(other -> !isForgotten(pool, other))
                .toList();
        List<String> away = others.stream()
                .filter(other -> isAway(pool, other, asOf))
                .map(other -> other.id)
                .toList();
        boolean hasRoom = pool.typed.get("max_unavailable") instanceof Integer most
                ? away.size() < most
                : others.size() - away.size() >= (Integer) pool.typed.get("min_available");
        batch.promise(
                10,
                hasRoom || wasUnavailable(pool, starter, asOf),
                starter.id + " started in " + pool.typed + " while " + away + " were away. " + site.pools);
    }

    /** No publish reaches a salt-ssh host, so only a list can make it a member. Nobody can know of one that the master does not list and that has never answered. */
    private boolean matches(SimulatedPools.Rows pool, SimulatedMinion minion) {
        Object tgt = pool.typed.get("tgt");
        return tgt instanceof List<?> names
                ? names.contains(minion.id)
                : !minion.isHost
                        && (pool.typed.containsKey("tgt_type")
                                ? tgt.equals("rack:" + minion.grains.get("rack"))
                                        && (minion.grainsAreCached
                                                || site.master.listsUncached
                                                || pool.members.containsKey(new MinionId(minion.id)))
                                : PatternMatchUtils.simpleMatch((String) tgt, minion.id));
    }

    private static Object groupOf(SimulatedPools.Rows pool, SimulatedMinion minion) {
        return pool.typed.containsKey("group_by") ? minion.grains.getOrDefault(pool.typed.get("group_by"), "") : "";
    }

    private boolean isForgotten(SimulatedPools.Rows pool, SimulatedMinion minion) {
        return clusters.forgotten.contains(List.of(pool.id, minion.id)) && (!minion.up || minion.isHost);
    }

    /** Of what goes wrong by itself, only that can be known which was so when the members were asked. */
    private boolean isAway(SimulatedPools.Rows pool, SimulatedMinion minion, Instant asOf) {
        Clusters.Node node = clusters.node(minion.id);
        boolean hasCheck = pool.typed.containsKey("healthy");
        Instant now = world.time.instant();
        return (!minion.up && minion.downSince.isBefore(asOf))
                || (hasCheck && node.illSince.isBefore(asOf))
                || node.outages.stream()
                        .filter(outage -> now.isBefore(outage.until())
                                && (hasCheck || minion.isRunning(outage.job().jid())))
                        .anyMatch(outage -> isHeldAgainst(outage, minion, pool, asOf));
    }

    /** A batch that began before the pool was known, or that ignores it, may have begun after the check. So may any on a member that had fallen ill by itself. */
    private boolean isHeldAgainst(
            Clusters.Outage outage, SimulatedMinion minion, SimulatedPools.Rows pool, Instant asOf) {
        MinionRecord row = outage.batch().minions.get(new MinionId(minion.id));
        boolean isGivenUp = outage.batch().attempts.values().stream()
                        .anyMatch(one -> one.minion().equals(row.id()) && one.state() == MinionState.TIMED_OUT)
                || row.state() == MinionState.TIMED_OUT;
        boolean wasBound = outage.batch().spec.controls().ignorePools() == null
                && row.startedAt() != null
                && row.startedAt().isAfter(pool.readAt)
                && !(pool.typed.containsKey("healthy")
                        && clusters.node(minion.id).illSince.isBefore(row.startedAt()));
        return !isGivenUp
                && row.startedAt() != null
                && (wasBound || row.startedAt().isBefore(asOf));
    }

    private boolean wasUnavailable(SimulatedPools.Rows pool, SimulatedMinion starter, Instant asOf) {
        return pool.typed.containsKey("healthy")
                ? clusters.node(starter.id).illSince.isBefore(asOf)
                        || !clusters.node(starter.id).lastSaidNo.isBefore(asOf)
                : clusters.hasEverFailed(starter.id);
    }
}
