package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.PhaseView;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.standing.Standing;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the pages say of a rollout, and which follow-ups they offer. A follow-up's form then counts whom it would take. */
public record ShownRollout(RolloutView view) {
    /** The page of its batch, for as long as that tells the whole story. */
    public String address() {
        return (isJustItsBatch() ? "/batches/" : "/rollouts/") + view.id();
    }

    public boolean isJustItsBatch() {
        return view.phased() == null
                && view.drained().minions().isEmpty()
                && view.batches().size() == 1
                && view.awaited() == 0
                && (view.state().followsBatch()
                        || view.state()
                                .name()
                                .equals(view.first().status().state().name()));
    }

    /** Whether no batch of it is unfinished, and none is about to follow by itself. */
    public boolean isIdle() {
        if (view.phased() != null) {
            return view.finishedAt() != null || view.state() == RolloutState.WAITING_FOR_DOWN;
        }
        return view.finishedAt() != null
                || (view.latest().status().finishedAt() != null && !view.state().followsBatch());
    }

    public boolean isRollingBack() {
        return !isIdle() && view.latest().kind() == BatchKind.ROLLBACK;
    }

    /** Whether a retry would go on to a phase that has not begun, or has still to be watched. */
    public boolean hasPhasesLeft() {
        return view.phases().stream()
                .anyMatch(one -> !one.status().passedOver()
                        && (one.batches().isEmpty()
                                || one.status().lacksOnlyWatch()
                                || Standing.count(one.counts(), EnumSet.allOf(Standing.class)) == 0));
    }

    /** One phase, on each of the rollout's masters. It has no entry where it does not run. */
    public record Row(String name, boolean hasRollback, List<Optional<PhaseView>> masters) {}

    /** Empty without phases or masters. */
    public List<Row> grid() {
        List<String> masters = view.masters();
        return view.phases().stream()
                .collect(Collectors.groupingBy(one -> one.phase().place(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> new Row(
                        requireNonNullElse(
                                same.get(0).phase().name(),
                                same.get(0).phase().fun().split(",", -1)[0]),
                        same.get(0).phase().hasRollback(),
                        masters.stream()
                                .map(master -> same.stream()
                                        .filter(one -> one.phase().master().equals(master))
                                        .findFirst())
                                .toList()))
                .toList();
    }

    public boolean hasRolledBack() {
        return view.batches().stream().anyMatch(batch -> batch.kind() == BatchKind.ROLLBACK);
    }

    /** Whether later batches have brought the change to all whom this one left without it. */
    public boolean hasMended(BatchView batch) {
        return view.state() == RolloutState.SUCCEEDED
                && batch.kind() != BatchKind.ROLLBACK
                && batch.status().state() != BatchState.SUCCEEDED
                && !batch.jid().equals(view.latest().jid());
    }

    /** A retry of a rollback tries the rollback again, until the change itself has been retried. */
    public boolean offersRetryOf(BatchView batch) {
        if (batch.kind() != BatchKind.ROLLBACK) {
            return isIdle()
                    && (hasPhasesLeft()
                            || has(
                                    Standing.PENDING,
                                    Standing.FAILED,
                                    Standing.UNKNOWN,
                                    Standing.ROLLED_BACK,
                                    Standing.ROLLBACK_FAILED));
        }
        return view.phased() == null
                && offersRollback()
                && batch.status().state() != BatchState.SUCCEEDED
                && view.batches().stream()
                        .dropWhile(earlier -> !earlier.jid().equals(batch.jid()))
                        .allMatch(later -> later.kind() == BatchKind.ROLLBACK);
    }

    public boolean offersCleanup() {
        return isIdle() && view.drained().hasCleanup();
    }

    public boolean offersRollback() {
        return isIdle()
                && view.hasRollback()
                && view.state() != RolloutState.ROLLED_BACK
                && has(Standing.DONE, Standing.FAILED, Standing.UNKNOWN, Standing.ROLLBACK_FAILED);
    }

    public boolean offersRealRun() {
        return view.dryRun()
                && view.finishedAt() != null
                && has(Standing.DONE, Standing.UNCHANGED, Standing.FAILED, Standing.UNKNOWN);
    }

    private boolean has(Standing... standings) {
        return Stream.of(standings).anyMatch(standing -> view.count(standing) > 0);
    }

    /** Changes whenever a page would say something else of the rollout. */
    public String digest() {
        List<String> batches = view.batches().stream()
                .map(batch -> batch.status().state() + " " + batch.status().counts())
                .toList();
        Object shown = Arrays.asList(
                view.state(),
                view.reason(),
                Standing.byName(view.counts()),
                view.awaited(),
                view.approvals(),
                view.pauseId(),
                batches);
        return UUID.nameUUIDFromBytes(shown.toString().getBytes(UTF_8)).toString();
    }
}
