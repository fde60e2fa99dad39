package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.Standing;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What the pages say of a rollout, and which follow-ups they offer. A follow-up's form then counts whom it would take. */
public record ShownRollout(RolloutView view) {
    /** The page of its batch, for as long as that tells the whole story. */
    public String address() {
        return (isJustItsBatch() ? "/batches/" : "/rollouts/") + view.id();
    }

    public boolean isJustItsBatch() {
        return view.batches().size() == 1
                && view.awaited() == 0
                && (view.state().followsBatch()
                        || view.state()
                                .name()
                                .equals(view.first().status().state().name()));
    }

    /** Whether no batch of it is unfinished, and none is about to follow by itself. */
    public boolean isIdle() {
        return view.finishedAt() != null
                || (view.latest().status().finishedAt() != null && !view.state().followsBatch());
    }

    public boolean isRollingBack() {
        return !isIdle() && view.latest().kind() == BatchKind.ROLLBACK;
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
                    && has(
                            Standing.PENDING,
                            Standing.FAILED,
                            Standing.UNKNOWN,
                            Standing.ROLLED_BACK,
                            Standing.ROLLBACK_FAILED);
        }
        return offersRollback()
                && batch.status().state() != BatchState.SUCCEEDED
                && view.batches().stream()
                        .dropWhile(earlier -> !earlier.jid().equals(batch.jid()))
                        .allMatch(later -> later.kind() == BatchKind.ROLLBACK);
    }

    public boolean offersRollback() {
        return isIdle()
                && view.first().hasRollback()
                && !view.first().dryRun()
                && view.state() != RolloutState.ROLLED_BACK
                && has(Standing.DONE, Standing.FAILED, Standing.UNKNOWN, Standing.ROLLBACK_FAILED);
    }

    public boolean offersRealRun() {
        return view.first().dryRun()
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
                view.state(), view.reason(), Standing.byName(view.counts()), view.awaited(), view.approvals(), batches);
        return UUID.nameUUIDFromBytes(shown.toString().getBytes(UTF_8)).toString();
    }
}
