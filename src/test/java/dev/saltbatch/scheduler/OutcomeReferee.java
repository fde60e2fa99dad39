package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.standing.MinionStanding;
import java.util.List;

/** Holds what the service says of one rollout, its state and its minions' standings, against the machines. */
final class OutcomeReferee {
    private final RolloutRows rollout;
    private final Release release;

    OutcomeReferee(RolloutRows rollout) {
        this.rollout = rollout;
        this.release = rollout.release;
    }

    private void require(boolean kept, String breach) {
        rollout.promise(9, kept, breach);
    }

    private List<MinionStanding> said() {
        return MinionStanding.allOf(rollout.runs());
    }

    void checkStandings() {
        for (MinionStanding minion : said()) {
            String machine = minion.id().value();
            Machine.Trace trace = rollout.traceOn(machine);
            String flaw = switch (minion.standing()) {
                case DONE -> whatIsLacking(machine);
                case UNCHANGED -> trace.changed ? "was changed" : whatIsLacking(machine);
                case PENDING, ROLLED_BACK -> whatIsLeft(machine);
                case RUNNING, FAILED, UNKNOWN, ROLLBACK_FAILED -> null;
            };
            if (flaw != null) {
                require(false, machine + " reads " + Text.word(minion.standing()) + ", but " + flaw);
            }
        }
    }

    /** None if the machine is through all the steps. */
    private String whatIsLacking(String machine) {
        Machine.Trace trace = rollout.traceOn(machine);
        if (trace.beyondThePromise) {
            return null;
        }
        if (release.dryRun()) {
            return trace.tested || trace.hasVersion ? null : "was not tested";
        }
        if (!trace.hasVersion) {
            return "lacks the version";
        }
        if (trace.drained) {
            return "is left drained";
        }
        return trace.checked || !release.steps().contains(Machine.Task.CHECK_HEALTH)
                ? null
                : "has passed no health check";
    }

    /** None if nothing of the change is on the machine. */
    private String whatIsLeft(String machine) {
        Machine.Trace trace = rollout.traceOn(machine);
        return trace.beyondThePromise
                ? null
                : trace.changed ? "keeps the change" : trace.drained ? "is left drained" : null;
    }

    /** The batch is about to be stored. */
    void follows(RolloutRows.Batch next, boolean hadEnded) {
        require(!hadEnded || !next.followsByItself(), "it had ended, and then went on by itself");
        require(!rollout.hasEnded(), "it has ended with a batch to come");
        if (isRollbackDue()) {
            require(
                    next.kind() == BatchKind.ROLLBACK && next.followsByItself(),
                    "a " + Text.word(next.kind()) + " has taken the place of the rollback that was due");
        } else if (next.kind() == BatchKind.ROLLBACK && next.followsByItself()) {
            require(hasTripped(rollout.latest()), "it rolls back although nobody has asked for that");
        }
    }

    /** A later batch starts no rollback if it has run on no machine, or if that could undo a newer launch. */
    private boolean hasTripped(RolloutRows.Batch batch) {
        return release.rollsBackOnFailure()
                && (batch.kind() == BatchKind.FIRST || (batch.ranAnybody() && rollout.replacedBy == null))
                && (batch.stop() == Reason.Code.MAX_FAILURES || batch.stop() == Reason.Code.GATE_FAILED);
    }

    /** A machine that has timed out is left alone, so one whose return has come late since was no reason for a rollback. */
    private boolean isRollbackDue() {
        return hasTripped(rollout.latest())
                && release.machines().stream().anyMatch(machine -> {
                    LastRun last = LastRun.of(rollout, machine);
                    return whatIsLeft(machine) != null
                            && last.isOneOf(RunsReferee.USUALLY_UNDONE)
                            && !last.batch().rowOf(machine).late();
                });
    }

    /** The rollout has ended, or a late return has changed how. */
    void checkEnd() {
        require(
                rollout.batches.stream().allMatch(RolloutRows.Batch::hasEnded),
                "it has ended before one of its batches");
        require(!isRollbackDue(), "it has ended before the rollback that is due");
        RolloutState state = rollout.status.state();
        List<String> meant = meant();
        String reads = "it reads " + Text.word(state);
        for (String machine : release.machines()) {
            String flaw = switch (state) {
                case SUCCEEDED -> meant.contains(machine) ? whatIsLacking(machine) : whatIsLeft(machine);
                case PARTIAL ->
                    !meant.contains(machine) || isDown(machine) ? whatIsLeft(machine) : whatIsLacking(machine);
                case ROLLED_BACK -> whatIsLeft(machine);
                default -> null;
            };
            require(flaw == null, reads + ", but " + machine + " " + flaw);
            Machine.Trace trace = rollout.traceOn(machine);
            boolean isSaid = rollout.status.drained().minions().contains(new MinionId(machine))
                    && rollout.status.reason().text().matches("[^.]* may still be drained.*");
            require(
                    isSaid || !trace.drained || trace.beyondThePromise || release.has("rescue"),
                    machine + " is left drained, and that is not said first");
        }
        require(state != RolloutState.SUCCEEDED || !meant.isEmpty(), reads + " on no machine");
        RolloutRows.Batch latest = rollout.latest();
        boolean isThrough = !meant.isEmpty()
                && meant.stream()
                        .allMatch(machine -> whatIsLacking(machine) == null
                                && LastRun.of(rollout, machine).is("succeeded"));
        require(
                !isThrough
                        || state == RolloutState.SUCCEEDED
                        || latest.kind() == BatchKind.ROLLBACK
                        || hasFailedItsGate(),
                "every machine has the change, but " + reads);
        boolean isUndone = release.machines().stream()
                .map(machine -> LastRun.of(rollout, machine))
                .allMatch(last -> last.batch() == null || last.is("rolled_back"));
        require(
                !isUndone || state == RolloutState.ROLLED_BACK || latest.kind() != BatchKind.ROLLBACK,
                "every machine was undone, but " + reads);
        require(
                MinionStanding.count(said()).equals(rollout.status.counts()),
                "its counts are not those of its minions");
    }

    /** A failed gate stands until a later batch has run on a machine. */
    private boolean hasFailedItsGate() {
        boolean failed = false;
        for (RolloutRows.Batch batch : rollout.batches) {
            failed = batch.stop() == Reason.Code.GATE_FAILED || (failed && !batch.ranAnybody());
        }
        return failed;
    }

    /** Whether the last batch that had the machine did not come to it for its being off. A catch-up may also have been cut short. */
    /** One that a rollback has missed keeps the change, and is judged as such. */
    private boolean isDown(String machine) {
        return !LastRun.of(rollout, machine).is("succeeded")
                && rollout.batches.stream()
                        .filter(batch -> batch.rowOf(machine) != null)
                        .reduce((earlier, later) -> later)
                        .filter(batch -> batch.rowOf(machine).state() == MinionState.DOWN
                                || (batch.kind() == BatchKind.CATCH_UP
                                        && batch.rowOf(machine).state() == MinionState.SKIPPED))
                        .isPresent();
    }

    /** The service chooses a subset, so there its word counts. */
    private List<String> meant() {
        return release.has("subset")
                ? said().stream().map(minion -> minion.id().value()).toList()
                : release.machines();
    }
}
