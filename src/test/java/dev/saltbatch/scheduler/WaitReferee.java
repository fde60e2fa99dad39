package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Holds one rollout to its {@code wait_for_down}: a machine that is back in time gets the job, and no catch-up comes that was not asked for.
 * A catch-up must have the request's controls, and {@link ControlsReferee} holds it to those.
 */
final class WaitReferee {
    /** A machine is back in time if it can be reached from this long before the wait ends, whether or not its sign-in was heard. */
    private static final Duration IN_TIME = Duration.ofSeconds(12);

    /** How long after the last fault a replica has the lease, and hears the master without delay. */
    private static final Duration TO_RECOVER = Duration.ofSeconds(16);

    private final RolloutRows rollout;
    private final Release release;
    private final Simulation world;
    private final Set<String> owed = new TreeSet<>();

    /** The wait ends no sooner. */
    private Instant until;

    private boolean stopped;
    private boolean paused;

    WaitReferee(RolloutRows rollout, Simulation world) {
        this.rollout = rollout;
        this.release = rollout.release;
        this.world = world;
    }

    private void stop() {
        stopped = true;
        paused = false;
        owed.clear();
    }

    void replaced() {

        stop();
    }

    void steered(Command.Kind kind, boolean toBatch) {
        if (kind == Command.Kind.CANCEL || kind == Command.Kind.KILL) {
            stop();
        } else if (!toBatch) {
            paused = kind == Command.Kind.PAUSE;
        }
    }

    void batchEnded(RolloutRows.Batch batch) {
        if (batch.stop() != null) {
            stop();
        }
        if (stopped || release.waitForDown() == null) {
            return;
        }
        for (MinionRecord row : batch.rows().minions.values()) {
            if (row.state() == MinionState.DOWN) {
                owed.add(row.id().value());
            } else {
                owed.remove(row.id().value());
            }
        }
        if (until == null && !owed.isEmpty()) {
            until = batch.rows().status.finishedAt().plus(release.waitForDown());
        }
        Reason hold = batch.rows().status.checkpoint().controls().pause();
        paused |= hold != null && hold.code() != Reason.Code.AWAITING_APPROVAL;
    }

    /** The batch is about to be stored. */
    void follows(RolloutRows.Batch next) {
        switch (next.kind()) {
            case ROLLBACK -> stop();
            case CATCH_UP -> checkCatchUp(next.rows().spec);
            default -> {
                stopped = rollout.hasNewerLaunch;
                paused = false;
                if (rollout.status.waiting().until() == null) {
                    owed.clear();
                    until = null;
                }
            }
        }
    }

    private void checkCatchUp(BatchSpec spec) {
        rollout.promise(8, release.waitForDown() != null, "a catch-up starts without wait_for_down");
        rollout.promise(
                8,
                !stopped || (rollout.hasNewerLaunch && rollout.replacedBy == null),
                "a catch-up starts after the rollout was stopped or replaced");
        rollout.promise(8, !paused, "a catch-up starts while the rollout is paused");
        Controls controls = spec.controls();
        rollout.promise(
                1,
                spec.pacing().window().outOf(release.machines().size()) <= release.window(),
                "a catch-up has a wider window");
        rollout.promise(
                1,
                Objects.equals(controls.calendar(), release.request().get("calendar")),
                "a catch-up has another calendar");
        rollout.promise(
                1, controls.monitoring().gates().isEmpty() != release.has("gates"), "a catch-up has other gates");
    }

    void checkEnd() {
        for (String machine : owed) {
            rollout.promise(
                    9, !rollout.status.finishedAt().isBefore(until), machine + " was down, and was not waited for");
            Instant since = until.minus(IN_TIME);
            SimulatedMinion minion = rollout.site.master.minions.get(machine);
            boolean wasBack = release.waitForDown().compareTo(IN_TIME) > 0
                    && !minion.wasBrokenSince(since)
                    && world.faults.healedAt.plus(TO_RECOVER).isBefore(since);
            rollout.promise(9, !wasBack, machine + " was back in time, and never got the job");
        }
        owed.clear();
    }
}
