package dev.saltbatch.machine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A machine with the latest of its runs that count. Dry runs never do.
 *
 * @param lastRun the last time that a batch started it, found it down or skipped it
 * @param lastSuccess the last run that left it done or unchanged, and that its rollout has not undone or run again since
 */
public record MachineStatus(
        Machine machine,
        @Nullable LastRun lastRun,
        @Nullable LastRun lastSuccess) {

    /**
     * One of its runs.
     *
     * @param name the rollout's
     * @param standing where the machine stands in the rollout now
     * @param at when the run ended, or else began. A minion that was down or skipped may have only its batch's start.
     */
    public record LastRun(Jid rollout, @Nullable String name, String fun, Standing standing, Run run, Instant at) {
        static LastRun of(CountedRollout rollout, Standing standing, Run run) {
            BatchOutline batch = rollout.batch(run.batch());
            Instant at = requireNonNullElse(run.finishedAt(), requireNonNullElse(run.startedAt(), batch.start()));
            return new LastRun(rollout.id(), rollout.name(), batch.fun(), standing, run, at);
        }
    }

    /** What one rollout, or one of its phases, says of the machine. */
    static MachineStatus of(Machine machine, CountedRollout rollout, MinionStanding minion) {
        Function<Run, LastRun> shown = run -> LastRun.of(rollout, minion.standing(), run);
        boolean succeeded = minion.standing() == Standing.DONE || minion.standing() == Standing.UNCHANGED;
        LastRun last = minion.runs().stream()
                .filter(run -> run.state() != MinionState.PINGING && run.state() != MinionState.QUEUED)
                .reduce((earlier, later) -> later)
                .map(shown)
                .orElse(null);
        return new MachineStatus(machine, last, succeeded ? shown.apply(minion.decidingRun()) : null);
    }

    /** A rollout has succeeded on a machine only if each of its phases there has, and a later phase hides no failure. */
    MachineStatus withOtherPhase(MachineStatus other) {
        return new MachineStatus(
                machine,
                hasFailed() == other.hasFailed()
                        ? later(lastRun, other.lastRun)
                        : hasFailed() ? lastRun : other.lastRun,
                lastSuccess == null || other.lastSuccess == null ? null : later(lastSuccess, other.lastSuccess));
    }

    private boolean hasFailed() {
        return lastRun != null && Standing.FAILURES.contains(lastRun.standing());
    }

    MachineStatus withoutSuccess() {
        return new MachineStatus(machine, lastRun, null);
    }

    MachineStatus with(MachineStatus other) {
        return new MachineStatus(machine, later(lastRun, other.lastRun), later(lastSuccess, other.lastSuccess));
    }

    private static @Nullable LastRun later(@Nullable LastRun one, @Nullable LastRun other) {
        return one == null || (other != null && other.at().isAfter(one.at())) ? other : one;
    }

    boolean hasSuccessSince(Instant time) {
        return lastSuccess != null && !lastSuccess.at().isBefore(time);
    }
}
