package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * The clustered service on a site's machines, and the people who own it. A job takes a machine's service down until some time after
 * its end, and a service can also fall ill by itself.
 */
final class Clusters {

    static final String HEALTHY = "cluster.healthy";
    static final Map<String, Object> CHECK = Map.of("fun", HEALTHY);

    /** What is really so of one machine's service. */
    static final class Node {
        Instant illSince = Instant.MAX;
        Instant lastSaidNo = Instant.EPOCH;

        /** Its check gives an error. */
        boolean checkIsBroken;

        /** The jobs that have taken it down, until it has caught up after each. */
        final List<Outage> outages = new ArrayList<>();
    }

    record Outage(StoredRows batch, SimulatedMaster.Job job, Instant until) {}

    final Map<String, Node> nodes = new TreeMap<>();
    final Set<List<String>> forgotten = new HashSet<>();
    long illCheckMillis = 5;
    LongSupplier catchUpMillis = () -> 0;
    private final Simulation world;
    private final Site site;

    Clusters(Simulation world, Site site) {
        this.world = world;
        this.site = site;
        site.clusters = this;
        var referee = new PoolReferee(world, site, this);
        BiFunction<SimulatedMaster.Job, String, SimulatedMaster.Work> others = site.master.work;
        site.master.work = (job, minion) -> {
            if (job.fun().equals(HEALTHY)) {
                return check(minion);
            }
            SimulatedMaster.Work work = others.apply(job, minion);
            if (Scenario.isJob(job)) {
                referee.jobStarts(job, minion)
                        .ifPresent(batch -> node(minion)
                                .outages
                                .add(new Outage(
                                        batch,
                                        job,
                                        world.time
                                                .instant()
                                                .plusMillis(work.millis()
                                                        + work.downMillis()
                                                        + catchUpMillis.getAsLong()))));
            }
            return work;
        };
    }

    Node node(String minion) {
        return nodes.computeIfAbsent(minion, first -> new Node());
    }

    boolean isWell(String minion) {
        Instant now = world.time.instant();
        Machine machine = site.machines.get(minion);
        return now.isBefore(node(minion).illSince)
                && node(minion).outages.stream().noneMatch(outage -> now.isBefore(outage.until))
                && (machine == null || machine.isHealthy());
    }

    boolean hasEverFailed(String minion) {
        return world.database.batches.values().stream()
                .map(batch -> batch.rows().minions.get(new MinionId(minion)))
                .anyMatch(row -> row != null
                        && (row.state() == MinionState.FAILED || row.state() == MinionState.TIMED_OUT || row.late()));
    }

    /** A pool's last survey may be a minute older than that time. */
    boolean wasInTrouble(String minion, Instant since) {
        Instant asOf = since.minusSeconds(60);
        return hasEverFailed(minion)
                || node(minion).lastSaidNo.isAfter(asOf)
                || site.master.minions.get(minion).wasBrokenSince(asOf)
                || site.master.minions.get(minion).lastUnreachable.isAfter(asOf);
    }

    private SimulatedMaster.Work check(String minion) {
        if (node(minion).checkIsBroken) {
            node(minion).lastSaidNo = world.time.instant();
            return SimulatedMaster.Work.taking(5, "No such command.", 1);
        }
        boolean well = isWell(minion) || world.sabotage == Simulation.Sabotage.HEALTH_IS_NOT_HEEDED;
        node(minion).lastSaidNo = well ? node(minion).lastSaidNo : world.time.instant();
        return SimulatedMaster.Work.taking(well ? 5 : illCheckMillis, well, 0);
    }

    /** Draws pools that may overlap, changes to them, and illnesses. */
    void draw() {
        RandomGenerator random = world.random;
        site.master.listsUncached = world.oneIn(2);
        catchUpMillis = () -> world.oneIn(2) ? 0 : random.nextInt(world.oneIn(4) ? 9000 : 1500);
        site.master
                .minions
                .values()
                .forEach(minion ->
                        minion.grainsAreCached = !world.oneIn(8) || (!site.master.listsUncached && minion.up));
        for (int pools = 1 + random.nextInt(world.oneIn(3) ? 3 : 1); pools > 0; pools--) {
            String name = "pool" + pools;
            world.time.after(world.oneIn(4) ? random.nextInt(10_000) : 0, () -> site.pools.put(name, drawPool()));
            if (world.oneIn(5)) {
                world.time.after(10_000 + random.nextInt(8000), () -> site.pools.put(name, drawPool()));
            }
        }
        for (int illnesses = random.nextInt(3); illnesses > 0; illnesses--) {
            Node node = node(world.pick(List.copyOf(site.master.minions.keySet())));
            int from = random.nextInt(12_000);
            world.time.after(from, () -> node.illSince = Collections.min(List.of(node.illSince, world.time.instant())));
            world.time.after(from + random.nextInt(30_000), () -> node.illSince = Instant.MAX);
        }
        world.time.after(40_000, this::lookAfter);
    }

    private Map<String, ?> drawPool() {
        var pool = new HashMap<String, Object>(world.pick(List.of(
                Map.of("tgt", "*"),
                Map.of("tgt", "m*"),
                Map.of("tgt", List.of("m1", "m2", "m4")),
                Map.of("tgt", "rack:r0", "tgt_type", "grain"))));
        pool.put(world.oneIn(5) ? "min_available" : "max_unavailable", world.oneIn(3) ? 2 : 1);
        pool.put("healthy_timeout", 1);
        if (world.oneIn(3)) {
            pool.put("group_by", "rack");
        }
        if (!world.oneIn(4)) {
            pool.put("healthy", CHECK);
        }
        return pool;
    }

    void order(SimulatedPools.Rows pool, String member, boolean forgets) {
        if (forgets) {
            forgotten.add(List.of(pool.id, member));
        }
        site.pools.order(pool, new MinionId(member), forgets, world.time.instant());
    }

    /** The owners do what a pool's page asks of them, and no more. So a batch that still does not end is held for nothing. */
    private void lookAfter() {
        world.time.after(3000, this::lookAfter);
        for (SimulatedPools.Rows pool : List.copyOf(site.pools.byName.values())) {
            for (PoolMember member :
                    world.faults.healed && pool.orders.isEmpty() ? pool.members.values() : List.<PoolMember>of()) {
                SimulatedMinion minion = site.master.minions.get(member.id().value());
                boolean isGone =
                        member.state() == PoolMember.State.DOWN && (minion == null || minion.isHost || !minion.up);
                if (isGone || member.state() == PoolMember.State.FAILED) {
                    order(pool, member.id().value(), isGone);
                } else if (member.state() == PoolMember.State.UNHEALTHY
                        && member.since().plusSeconds(30).isBefore(world.time.instant())) {
                    Optional.ofNullable(site.machines.get(minion.id)).ifPresent(Machine::mend);
                }
            }
            List<PoolGroup> groups = PoolGroup.allOf(pool.spec, List.copyOf(pool.members.values()));
            if (groups.stream().anyMatch(group -> group.limit() == 0)) {
                site.pools.byName.remove(pool.spec.name());
            }
        }
    }
}
