package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.pool.StoredPools;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.test.annotation.Commit;

/** The tables that the scheduler uses, in memory. {@link Session} is one replica's way to them. */
final class SimulatedDatabase {
    /** A batch's rows, and what belongs to them. */
    record Row(String master, StoredRows rows, Instant createdAt) {}

    private static final class LeaseRow {
        String owner;
        long epoch;
        Instant expiresAt = Instant.EPOCH;
    }

    final Map<Jid, Row> batches = new LinkedHashMap<>();
    final List<OwnerStore.Pending> commands = new ArrayList<>();
    final List<Announcement> unsent = new ArrayList<>();
    final Map<String, String> cursors = new HashMap<>();
    Instant awayUntil = Instant.EPOCH;

    private long lastCommand;
    private final Simulation world;
    private final Map<String, LeaseRow> leases = new TreeMap<>();
    private final Map<String, Instant> replicas = new LinkedHashMap<>();

    SimulatedDatabase(Simulation world) {
        this.world = world;
    }

    void send(Jid batch, Command command) {
        commands.add(new OwnerStore.Pending(++lastCommand, batch, command));
    }

    boolean isCurrent(Lease lease) {
        return leases.get(lease.master()).epoch == lease.epoch();
    }

    private void write(OwnerStore.Commit commit) {
        world.sites.values().forEach(site -> commit.pools().forEach(site.pools::write));
        for (Changes changes : commit.changes()) {
            Row row = batches.get(changes.batch());
            changes.announcements().stream()
                    .filter(event -> !row.rows().announcements.containsKey(event.kind()))
                    .forEach(unsent::add);
            world.referee.beforeWrite(row, changes);
            world.rollouts.beforeWrite(changes);
            boolean hadEnded = row.rows().status.state().isFinished();
            world.phases.written(changes, world.controls.write(row.rows(), changes));
            world.rollouts.written(changes, hadEnded);
        }
        commands.removeIf(command -> commit.commandsApplied().contains(command.id()));
        commit.announced()
                .forEach(done ->
                        unsent.removeIf(event -> event.batch().equals(done.batch()) && event.kind() == done.kind()));
        world.controls.checkAcrossBatches();
    }

    final class Session implements OwnerStore, LeaseStore {
        private final SimulatedReplica replica;
        Instant cutUntil = Instant.EPOCH;
        private Commit deferred;

        Session(SimulatedReplica replica) {
            this.replica = replica;
        }

        /** The replica may die, or lose its connection, on either side of any statement. */
        <T> T statement(Supplier<T> work) {
            hazard();
            T result = work.get();
            hazard();
            return result;
        }

        private void hazard() {
            replica.step();
            Instant now = world.time.instant();
            if (now.isBefore(awayUntil) || now.isBefore(cutUntil) || world.faults.strikes(world.faults.statementRate)) {
                throw new StoreUnavailable(null);
            }
        }

        private Stream<StoredRows> of(String master) {
            return batches.values().stream()
                    .filter(row -> row.master().equals(master))
                    .map(Row::rows);
        }

        @Override
        public PendingWork pendingWork(String master) {
            PendingWork work = readPendingWork(master);
            world.sites.get(master).pools.polled(world.time.instant());
            return work;
        }

        private PendingWork readPendingWork(String master) {
            return statement(() -> new PendingWork(
                    of(master)
                            .filter(rows -> !rows.status.state().isFinished())
                            .map(rows -> rows.jid)
                            .toList(),
                    commands.stream()
                            .filter(command ->
                                    batches.get(command.batch()).master().equals(master))
                            .toList(),
                    world.sites.get(master).readRestrictions(world.time.instant()),
                    world.sites.get(master).pools.revision()));
        }

        @Override
        public StoredPools.OfMaster pools(String master) {
            return statement(
                    () -> new StoredPools.OfMaster(world.sites.get(master).pools.read(world), List.of()));
        }

        @Override
        public Map<Jid, Wait> waits(String master, Map<Jid, Wait> known) {
            return statement(() -> {
                Map<Jid, Wait> waits = world.rollouts.waits(master, known);
                waits.putAll(world.phases.waits(master));
                return waits;
            });
        }

        @Override
        public void cameBack(String master, Set<MinionId> minions) {
            statement(() -> {
                world.rollouts.cameBack(master, minions);
                world.phases.cameBack(master, minions);
                return null;
            });
        }

        @Override
        public String cursor(String master) {
            return statement(() -> cursors.get(master));
        }

        @Override
        public StoredBatch load(Jid batch) {
            return statement(batches.get(batch).rows()::load);
        }

        @Override
        public StoredBatch loadWithoutRequest(Jid batch, MasterProfile master) {
            throw new AssertionError("Batch " + batch + " could not be read.");
        }

        @Override
        public void warn(Lease lease, Jid batch, Collection<String> texts) {
            statement(() -> {
                boolean ranTwice = texts.stream().anyMatch(text -> text.contains("twice"));
                batches.get(batch).rows().promise(3, !ranTwice, "a repeated event was taken for a second run");
                return null;
            });
        }

        @Override
        public Credentials credentials(Jid batch) {
            return statement(() -> null);
        }

        @Override
        public List<StoredBatch> awaitingLateReturns(String master, MasterProfile profile, Collection<MinionJob> jobs) {
            Predicate<MinionRecord> awaited = minion -> minion.state() == MinionState.TIMED_OUT
                    && minion.work().jid() != null
                    && jobs.contains(new MinionJob(minion.work().jid(), minion.id()));
            return statement(() -> of(master)
                    .filter(rows -> rows.status.state().isFinished())
                    .map(rows -> rows.load(
                            rows.minions.values().stream().filter(awaited).toList()))
                    .filter(stored -> !stored.minions().isEmpty())
                    .toList());
        }

        @Override
        public Map<MinionId, Duration> expectedTimes(Jid batch, List<MinionId> minions) {
            return statement(() -> minions.stream()
                    .filter(minion ->
                            world.sites.get(batches.get(batch).master()).hasEarlierRuns && world.random.nextBoolean())
                    .collect(Collectors.toMap(
                            minion -> minion,
                            minion -> Duration.ofMillis(world.random.nextInt(9000)),
                            (one, other) -> one,
                            LinkedHashMap::new)));
        }

        @Override
        public List<Announcement> outbox(String master, int limit) {
            return statement(() -> unsent.stream()
                    .filter(event -> batches.get(event.batch()).master().equals(master))
                    .limit(limit)
                    .toList());
        }

        @Override
        public boolean commit(Lease lease, Commit commit) {
            return statement(() -> {
                if (world.sabotage != Simulation.Sabotage.NO_EPOCH_CHECK && !isCurrent(lease)) {
                    return false;
                }
                writeDeferred();
                if (world.sabotage == Simulation.Sabotage.PUBLISH_BEFORE_COMMIT
                        && commit.changes().stream()
                                .allMatch(changes -> changes.announcements().isEmpty())
                        && commit.announced().isEmpty()) {
                    deferred = commit;
                    world.time.after(150, () -> replica.run(this::writeDeferred));
                } else {
                    write(commit);
                    for (var changes : commit.changes()) {
                        Reason why = changes.status().reason();
                        batches.get(changes.batch())
                                .rows()
                                .promise(
                                        3,
                                        commit.cursor() == null
                                                || why == null
                                                || !why.text().startsWith("Comparing the stored batch"),
                                        "the cursor moved on during the check for a restore");
                    }
                    cursors.compute(lease.master(), (master, last) -> commit.cursor() == null ? last : commit.cursor());
                }
                return true;
            });
        }

        private void writeDeferred() {
            if (deferred != null) {
                write(deferred);
                deferred = null;
            }
        }

        @Override
        public void report(Lease lease, OwnerStore.Report report) {
            statement(() -> null);
        }

        @Override
        public void explain(Lease lease, Jid batch, Reason reason) {
            throw new AssertionError("The rules threw on batch " + batch);
        }

        @Override
        public Standing renew(String me, List<String> masters, Duration term) {
            return statement(() -> {
                Instant now = world.time.instant();
                replicas.put(me, now.plus(term));
                Set<Lease> held = new LinkedHashSet<>();
                Set<String> taken = new HashSet<>();
                leases.forEach((master, lease) -> {
                    if (me.equals(lease.owner)) {
                        lease.expiresAt = now.plus(term);
                        held.add(new Lease(master, lease.epoch));
                    } else if (lease.owner != null && lease.expiresAt.isAfter(now)) {
                        taken.add(master);
                    }
                });
                int peers =
                        (int) replicas.values().stream().filter(now::isBefore).count();
                return new Standing(Integer.parseInt(me), peers, held, taken);
            });
        }

        @Override
        public Optional<Lease> acquire(String master, String me, Duration term) {
            return statement(() -> {
                LeaseRow lease = leases.computeIfAbsent(master, name -> new LeaseRow());
                if (lease.owner != null && !lease.owner.equals(me) && lease.expiresAt.isAfter(world.time.instant())) {
                    return Optional.empty();
                }
                lease.owner = me;
                lease.expiresAt = world.time.instant().plus(term);
                return Optional.of(new Lease(master, ++lease.epoch));
            });
        }

        @Override
        public void release(Lease lease) {
            statement(() -> {
                if (isCurrent(lease)) {
                    leases.get(lease.master()).owner = null;
                }
                return null;
            });
        }

        @Override
        public void leave(String me) {
            statement(() -> replicas.remove(me));
        }
    }
}
