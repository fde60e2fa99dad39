package dev.saltbatch.query;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch without its arguments.
 *
 * @param rollout none for a preview
 * @param phaseNumber set in a rollout with phases or masters
 * @param tgtJson none for a long target, which is read only where it is shown
 * @param requester set if it needs approval: the identity of who asked for it
 * @param changedBy the identities of those whose changes it has taken over unapproved
 * @param warning trouble that did not change the outcome
 */
public record BatchView(
        Jid jid,
        @Nullable Jid rollout,
        BatchKind kind,
        @Nullable String phase,
        @Nullable Integer phaseNumber,
        Origin origin,
        @Nullable Jid retryOf,
        String master,
        @Nullable String name,
        String fun,
        List<StepTitle> steps,
        boolean dryRun,
        @Nullable String comment,
        @Nullable Jid rollbackOf,
        boolean hasRollback,
        @Nullable String calendar,
        @Nullable Launch launch,
        @Nullable String requester,
        List<String> changedBy,
        @Nullable String tgtJson,
        String tgtType,
        String metadataJson,
        String createdBy,
        Instant createdAt,
        BatchStatus status,
        @Nullable String warning) {

    public Jid requireRollout() {
        if (rollout == null) {
            throw RequestRefused.wrongState("Batch " + jid + " is a preview, and belongs to no rollout.");
        }
        return rollout;
    }

    /** The title of a job, counted from 1 as minions and attempts have it. */
    public StepTitle step(int number) {
        return steps.get(number - 1);
    }

    /** A waiting minion's row holds no reason, as that would change for all of them at once. */
    public @Nullable Reason reasonOf(MinionView minion) {
        if (minion.reason() != null
                || (minion.state() != MinionState.PINGING && minion.state() != MinionState.QUEUED)) {
            return minion.reason();
        }
        if (status.reason() != null) {
            return status.reason();
        }
        if (minion.state() == MinionState.PINGING) {
            return Reason.PINGING;
        }
        return status.startedAt() == null
                ? Reason.Code.PINGING.because("Waiting for other minions to answer the presence ping.")
                : Reason.WINDOW_FULL;
    }

    /** Whether that account may see its request and its returns. */
    public boolean isOpenTo(Account account) {
        return account.auditor() || mayBeHaltedBy(account);
    }

    /** Before a batch that needs approval starts, and whenever it waits for one, its operators read it as approvers. An auditor reads what they read. */
    public boolean isReadAsApprover(Account by) {
        return requester != null
                && status.finishedAt() == null
                && (status.startedAt() == null || status.awaitsApproval())
                && (by.auditor() || by.operates(master, fun));
    }

    public void requireOpenTo(Account account) {
        if (!isOpenTo(account)) {
            account.requireOperator(master, fun);
        }
    }

    /** Whether an approval that it asks for now is one of its rollout, which has phases or masters. */
    public boolean approvesWithItsRollout() {
        return phaseNumber != null && requester != null && status.startedAt() == null;
    }

    /** Whether that account may pause and cancel it. */
    public boolean mayBeHaltedBy(Account account) {
        return account.operates(master, fun) || (launch != null && account.launches(launch.template()));
    }

    public void requireMayBeHaltedBy(Account account) {
        if (!mayBeHaltedBy(account)) {
            account.requireOperator(master, fun);
        }
    }

    /** Why that account may not approve it, or refuse to. */
    public Optional<String> whyNotApprover(Account account) {
        Checkpoint.Approval approval = status.checkpoint().approval();
        Stream<String> changers =
                Stream.concat(changedBy.stream(), approval == null ? Stream.empty() : approval.changedBy().stream());
        return account.objection(master, fun)
                .or(() -> whyNotSecondTo(Stream.ofNullable(requester), account, "submitted", "it"))
                .or(() -> whyNotSecondTo(changers, account, "changed", "that"));
    }

    private Optional<String> whyNotSecondTo(Stream<String> identities, Account account, String did, String what) {
        List<Identity.Match> matches =
                identities.map(Identity::parse).map(account.identity()::match).toList();
        if (matches.contains(Identity.Match.SAME)) {
            return Optional.of("You " + did + " batch " + jid + ", so another operator has to approve " + what + ".");
        }
        return matches.contains(Identity.Match.UNKNOWN)
                ? Optional.of(
                        "Saltbatch cannot tell you from the person who " + did + " batch " + jid
                                + ", because access tokens and ID tokens share no claim that it knows. Use the API or the dashboard, whichever that person used. For later batches, set saltbatch.oidc.subject-claim.")
                : Optional.empty();
    }
}
