package dev.saltbatch.scheduler;

import dev.saltbatch.batch.Announcement;
import dev.saltbatch.batch.Attempt;
import dev.saltbatch.batch.Changes;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds what the service stores against what really happened in the simulated fleet. */
final class Referee {
    final Set<SimulatedMinion> brokenMachines = new HashSet<>();

    /** No simulated database loses a commit, so only these may end as restored. */
    final Set<Jid> declaredRestored = new HashSet<>();

    private final Simulation world;
    private final Set<List<Object>> started = new HashSet<>();
    private final Set<String> announced = new HashSet<>();

    Referee(Simulation world) {
        this.world = world;
    }

    void jobStarts(SimulatedMaster.Job job, String minion) {
        StoredRows rows =
                world.database.batches.get(new Jid(job.arg().get(0).toString())).rows();
        MinionRecord row = rows.minions.get(new MinionId(minion));
        boolean inSlot = row != null
                && row.state() == MinionState.RUNNING
                && new Jid(job.jid()).equals(row.work().jid());
        boolean givenUpAsBroken = row != null
                && row.state() == MinionState.TIMED_OUT
                && row.reason().code() == Reason.Code.LOST;
        rows.promise(1, inSlot || givenUpAsBroken, minion + " began a job without a committed slot");
        rows.promise(
                3,
                started.add(
                        List.of(rows.jid, minion, job.arg().get(1), row.work().attempt())),
                minion + " ran a job twice");
        world.rollouts.jobStarts(rows, row, (Integer) job.arg().get(1));
    }

    void beforeWrite(SimulatedDatabase.Row batch, Changes changes) {
        Site site = world.sites.get(batch.master());
        StoredRows rows = batch.rows();
        for (MinionRecord row : changes.minions()) {
            MinionRecord old = rows.minions.get(row.id());
            SimulatedMinion minion = site.master.minions.get(row.id().value());
            if (minion == null || (old != null && old.state() == row.state())) {
                continue;
            }
            if (old != null && old.state() == MinionState.RUNNING && old.work().jid() != null) {
                boolean gaveUpStopping =
                        row.reason() != null && row.reason().text().contains("not seen to end");
                rows.promise(
                        1,
                        !minion.isRunning(old.work().jid().value())
                                || gaveUpStopping
                                || brokenMachines.contains(minion),
                        row.id() + " lost its slot while at work");
            }
            if (row.state() == MinionState.DOWN || row.state() == MinionState.TIMED_OUT) {
                rows.promise(7, isToBlame(minion, row, batch), row.id() + " was blamed for nothing: " + row.reason());
            }
        }
        for (Attempt attempt : changes.attempts()) {
            checkResult(site, rows, attempt, changes);
        }
    }

    private boolean isToBlame(SimulatedMinion minion, MinionRecord row, SimulatedDatabase.Row batch) {
        return brokenMachines.contains(minion)
                || switch (row.reason().code()) {
                    // The ping itself was lost in a restart of the master; the manual names this limit.
                    case NO_ANSWER -> !minion.lastUnreachable.isBefore(batch.createdAt());
                    // These blame the job or its delivery, and checkResult holds them against the job cache.
                    case KILLED, RESTART_TIMEOUT, DELIVERY_UNKNOWN, JOB_GONE, JOB_TIMEOUT -> true;
                    case RESTORED -> declaredRestored.contains(batch.rows().jid);
                    default -> false;
                };
    }

    private void checkResult(Site site, StoredRows rows, Attempt attempt, Changes changes) {
        if (attempt.state() == MinionState.SUCCEEDED
                && rows.spec.steps().get(attempt.step() - 1).restartTimeout() != null) {
            rows.promise(
                    1,
                    brokenMachines.contains(
                            site.master.minions.get(attempt.minion().value())),
                    attempt.minion() + " never restarted");
        }
        SimulatedMaster.Entry entry = site.master.cache.get(attempt.jid().value());
        SimulatedMaster.Result truth =
                entry == null ? null : entry.results.get(attempt.minion().value());
        if (truth == null || site.refusesRunners) {
            return;
        }
        if (attempt.returned() != null) {
            rows.promise(4, attempt.returned().retcode() == truth.retcode(), "a wrong result was stored");
        } else if (!brokenMachines.contains(
                        site.master.minions.get(attempt.minion().value()))
                && rows.spec.steps().get(attempt.step() - 1).restartTimeout() == null) {
            rows.promise(4, false, "the master has the result of " + attempt + " in " + changes.batch());
        }
    }

    void announced(Announcement event) {
        StoredRows rows = world.database.batches.get(event.batch()).rows();
        rows.promise(
                6,
                announced.contains(event.batch() + "START") || event.kind() == Announcement.Kind.START,
                "done came before start");
        announced.add(event.batch() + event.kind().name());
    }

    boolean allHaveEnded() {
        return world.database.unsent.isEmpty()
                && world.database.commands.isEmpty()
                && world.database.batches.values().stream()
                        .allMatch(batch -> announced.contains(batch.rows().jid + "DONE"));
    }
}
