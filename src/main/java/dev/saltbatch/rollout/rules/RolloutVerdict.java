package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a rollout has ended. It follows from the standings, so a late return can still correct it. */
record RolloutVerdict(RolloutState state, @Nullable Reason reason) {

    /** {@code stop} is why nothing more has followed by itself, if anything was to. */
    static RolloutVerdict of(List<RolloutBatch> batches, List<MinionStanding> minions, @Nullable Reason stop) {
        RolloutBatch latest = batches.get(batches.size() - 1);
        if (latest.undoes()
                && batches.size() > 1
                && latest.wasStoppedBy(Reason.Code.CANCELLED)
                && !latest.hasRunAnybody()) {
            return withoutLatest(batches, minions);
        }
        if (latest.undoes()) {
            return ofRollback(batches, minions);
        }
        Map<Standing, Integer> counts = MinionStanding.count(minions);
        Optional<RolloutVerdict> success = ofSuccess(batches, counts);
        if (success.isPresent()) {
            return success.get();
        }
        int through = through(counts);
        Reason gate = failedGate(batches);
        if (stop != null
                && stop.code() == Reason.Code.ROLLBACK_FAILED
                && minions.stream().anyMatch(MinionStanding::mayBeChanged)) {
            return new RolloutVerdict(RolloutState.ROLLBACK_FAILED, stop);
        }
        if (gate != null && latest.stop() == null) {
            return new RolloutVerdict(RolloutState.FAILED, gate);
        }
        if (stop != null
                && (stop.code() == Reason.Code.REPLACED || stop.code() == Reason.Code.WAIT_OVER)
                && (latest.stop() == null || latest.wasStoppedBy(Reason.Code.CANCELLED))) {
            RolloutVerdict sofar = ofStandings(minions, counts, through);
            return new RolloutVerdict(sofar.state, requireNonNull(sofar.reason).and(stop.text()));
        }
        Reason stopped = latest.stop() != null ? latest.stop() : stop;
        if (stopped != null) {
            return new RolloutVerdict(
                    stopped.code() == Reason.Code.CANCELLED ? RolloutState.CANCELLED : RolloutState.FAILED, stopped);
        }
        return minions.isEmpty()
                ? new RolloutVerdict(
                        latest.isPassedOver() ? RolloutState.SUCCEEDED : RolloutState.FAILED,
                        latest.status().reason())
                : ofStandings(minions, counts, through);
    }

    /** The counts alone show a success, so no minion's runs need to be read for it. */
    static Optional<RolloutVerdict> ofSuccess(List<RolloutBatch> batches, Map<Standing, Integer> counts) {
        int all = counts.values().stream().mapToInt(count -> count).sum();
        if (all == 0
                || through(counts) < all
                || batches.get(batches.size() - 1).undoes()
                || failedGate(batches) != null) {
            return Optional.empty();
        }
        Reason unchanged =
                Reason.Code.PASSED_OVER.because("The work was passed over on every minion, so nothing has changed.");
        return Optional.of(new RolloutVerdict(
                RolloutState.SUCCEEDED, counts.getOrDefault(Standing.DONE, 0) > 0 ? null : unchanged));
    }

    private static int through(Map<Standing, Integer> counts) {
        return counts.getOrDefault(Standing.DONE, 0) + counts.getOrDefault(Standing.UNCHANGED, 0);
    }

    /** A rollback that was refused, or cancelled before it ran anybody, leaves the rollout as it was. */
    private static RolloutVerdict withoutLatest(List<RolloutBatch> batches, List<MinionStanding> minions) {
        Jid rollback = batches.get(batches.size() - 1).jid();
        List<Run> before = minions.stream()
                .flatMap(minion -> minion.runs().stream())
                .filter(run -> !run.batch().equals(rollback))
                .toList();
        return of(batches.subList(0, batches.size() - 1), MinionStanding.allOf(before), null);
    }

    /** A gate can fail after the last minion. That stands until a later batch has run somebody or watched, and so has asked the gates again. */
    static @Nullable Reason failedGate(List<RolloutBatch> batches) {
        return batches.stream()
                .filter(batch -> batch.hasRunAnybody()
                        || (batch.hasBegunWatch() && batch.stop() == null)
                        || batch.wasStoppedBy(Reason.Code.GATE_FAILED))
                .reduce((earlier, later) -> later)
                .filter(batch -> batch.wasStoppedBy(Reason.Code.GATE_FAILED))
                .map(RolloutBatch::stop)
                .orElse(null);
    }

    private static RolloutVerdict ofStandings(
            List<MinionStanding> minions, Map<Standing, Integer> counts, int through) {
        int failed = counts.getOrDefault(Standing.FAILED, 0) + counts.getOrDefault(Standing.ROLLBACK_FAILED, 0);
        int unknown = counts.getOrDefault(Standing.UNKNOWN, 0);
        int left = minions.size() - through;
        if (failed + unknown > 0) {
            return failed(
                    Reason.Code.MINIONS_FAILED,
                    failed + " failed and " + unknown + " timed out, of " + minions.size() + " targeted.");
        }
        long down = minions.stream()
                .filter(minion -> minion.isBehind() && minion.wasDown())
                .count();
        if (down < left) {
            return failed(
                    Reason.Code.MINIONS_LEFT,
                    left + " of " + minions.size() + " minions do not have the change. A retry takes them.");
        }
        return through == 0
                ? failed(Reason.Code.NOBODY_ANSWERED, "No targeted minion answered.")
                : new RolloutVerdict(
                        RolloutState.PARTIAL,
                        Reason.Code.MINIONS_DOWN.because(
                                down + " of " + minions.size() + " minions were down; all that ran succeeded."));
    }

    private static RolloutVerdict ofRollback(List<RolloutBatch> batches, List<MinionStanding> minions) {
        RolloutBatch latest = batches.get(batches.size() - 1);
        List<MinionStanding> left =
                minions.stream().filter(MinionStanding::mayBeChanged).toList();
        long undone = minions.stream()
                .filter(minion -> minion.standing() == Standing.ROLLED_BACK)
                .count();
        String cause = batches.stream()
                .filter(batch -> !batch.undoes())
                .reduce((earlier, later) -> later)
                .filter(batch -> batch.status().state() == BatchState.FAILED)
                .map(batch -> " Before that: " + Reason.textOf(batch.status().reason()))
                .orElse("");
        String text = "The change was undone on " + Text.minions(undone);
        if (left.isEmpty()) {
            return new RolloutVerdict(RolloutState.ROLLED_BACK, Reason.Code.ROLLED_BACK.because(text + "." + cause));
        }
        text += ", and may still be on " + Text.minions(left.size()) + ".";
        Reason stop = latest.stop();
        if (stop != null && stop.code() == Reason.Code.CANCELLED) {
            return new RolloutVerdict(RolloutState.CANCELLED, stop.and(text));
        }
        long unknown = left.stream()
                .filter(minion -> minion.standing() == Standing.UNKNOWN)
                .count();
        if (unknown == 0
                && left.stream()
                        .noneMatch(minion -> minion.latestRun().outcome().undoes())) {
            return failed(Reason.Code.MINIONS_LEFT, text + " No rollback has taken those.");
        }
        String timedOut =
                unknown == 0 ? "" : " Timed-out minions (" + unknown + ") go only when they are named in states.";
        return new RolloutVerdict(
                RolloutState.ROLLBACK_FAILED,
                Reason.Code.ROLLBACK_FAILED.because(text + (stop == null ? "" : " " + stop.text()) + timedOut + cause));
    }

    private static RolloutVerdict failed(Reason.Code code, String text) {
        return new RolloutVerdict(RolloutState.FAILED, code.because(text));
    }
}
