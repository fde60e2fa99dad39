package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.CleanupAlarm;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.rules.Drained;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.security.Account;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rollout as callers see it. It holds no arguments.
 *
 * @param batches oldest first
 * @param phased none unless its request has phases or masters
 * @param awaited how many minions were down, and are still to get the job
 */
public record RolloutView(
        Jid id,
        RolloutState state,
        @Nullable Reason reason,
        @Nullable String pauseId,
        boolean awaitsApproval,
        boolean dryRun,
        Map<Standing, Integer> counts,
        List<BatchView> batches,
        PhaseView.@Nullable All phased,
        List<Approval> approvals,
        int awaited,
        @Nullable Instant waitsUntil,
        @Nullable Instant finishedAt,
        Drained drained) {

    /** A second person's approval of one of its batches. */
    public record Approval(
            String batch, String by, Instant at, @Nullable String comment) {}

    /** It says what was asked for, and by whom. */
    public BatchView first() {
        return batches.get(0);
    }

    public BatchView latest() {
        return batches.get(batches.size() - 1);
    }

    /** Empty unless its request has phases or masters. */
    public List<PhaseView> phases() {
        return phased == null ? List.of() : phased.phases();
    }

    public List<String> masters() {
        return phased == null ? List.of(first().master()) : phased.masters();
    }

    /** The functions of all its phases, with commas. */
    public String fun() {
        return phased == null
                ? first().fun()
                : phases().stream()
                        .flatMap(one -> Stream.of(one.phase().fun().split(",", -1)))
                        .distinct()
                        .collect(Collectors.joining(","));
    }

    public boolean needsApproval() {
        return first().requester() != null
                || phases().stream().anyMatch(one -> one.phase().ownApproval());
    }

    public boolean hasRollback() {
        return !dryRun
                && (first().hasRollback()
                        || phases().stream().anyMatch(one -> one.phase().hasRollback()));
    }

    public List<BatchView> unfinished() {
        return batches.stream()
                .filter(batch -> batch.status().finishedAt() == null)
                .toList();
    }

    /** The batch of that run, which may be the preview of a phase. */
    public BatchView batchOf(Run run) {
        return Stream.concat(batches.stream(), phases().stream().flatMap(one -> Stream.ofNullable(one.preview())))
                .filter(batch -> batch.jid().equals(run.batch()))
                .findFirst()
                .orElseThrow();
    }

    /** Its place in the list of the rollout's minions. */
    public String positionOf(MinionStanding minion) {
        return (phased == null ? "" : batchOf(minion.latestRun()).phaseNumber() + "/") + minion.id();
    }

    public boolean isPosition(String text) {
        return phased == null
                ? MinionId.isValid(text)
                : text.matches("(?s)\\d{1,4}/.*") && MinionId.isValid(text.split("/", 2)[1]);
    }

    /** Why that account is no operator of all its phases and masters. */
    public Optional<String> objectionTo(Account account) {
        return account.objection(first().master(), first().fun())
                .or(() -> phases().stream()
                        .flatMap(one -> account
                                .objection(one.phase().master(), one.phase().fun())
                                .stream())
                        .findFirst());
    }

    public void requireOperator(Account account) {
        objectionTo(account).ifPresent(why -> {
            throw new RequestRefused(RequestRefused.Kind.FORBIDDEN, why);
        });
    }

    /** Whether that account may pause and cancel it. */
    public boolean mayBeHaltedBy(Account account) {
        return objectionTo(account).isEmpty() || isLaunchableBy(account);
    }

    boolean isLaunchableBy(Account account) {
        Launch launch = first().launch();
        return launch != null && account.launches(launch.template());
    }

    public void requireMayBeHaltedBy(Account account) {
        if (!mayBeHaltedBy(account)) {
            requireOperator(account);
        }
    }

    /** Whether that account may see its request. */
    public boolean isOpenTo(Account account) {
        return account.auditor() || mayBeHaltedBy(account);
    }

    public void requireOpenTo(Account account) {
        if (!isOpenTo(account)) {
            requireOperator(account);
        }
    }

    /** Whether the approval that it waits for is a second person's. */
    public boolean awaitsSecondPerson() {
        return awaitsApproval
                && unfinished().stream()
                        .anyMatch(batch ->
                                batch.requester() != null && batch.status().awaitsApproval());
    }

    /** An auditor reads what the approvers read. */
    boolean isReadAsApprover(Account account) {
        return awaitsSecondPerson()
                && (account.auditor() || objectionTo(account).isEmpty());
    }

    /** Why that account may not approve what it waits with. */
    public Optional<String> whyNotApprover(Account account) {
        return objectionTo(account)
                .or(() -> unfinished().stream()
                        .filter(batch -> batch.status().awaitsApproval())
                        .flatMap(batch -> batch.whyNotApprover(account).stream())
                        .findFirst());
    }

    public String revision() {
        return RolloutStatus.revision(batches.stream().map(BatchView::status).toList());
    }

    public int count(Standing standing) {
        return counts.getOrDefault(standing, 0);
    }

    public List<String> approvedBy() {
        return approvals.stream().map(Approval::by).distinct().toList();
    }

    public List<String> approvedBy(BatchView batch) {
        return approvals.stream()
                .filter(one -> one.batch().equals(batch.jid().value()))
                .map(Approval::by)
                .distinct()
                .toList();
    }

    /** The trouble of all its batches that did not change the outcome, without the clean-ups that a retry has made good. */
    public @Nullable String warning() {
        int madeGood = drained.minions().isEmpty() ? placeOfLastEndedRetry() : 0;
        String all = IntStream.range(0, batches.size())
                .mapToObj(place -> {
                    String text = requireNonNullElse(batches.get(place).warning(), "");
                    return place < madeGood ? CleanupAlarm.removeFrom(text) : text;
                })
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(" "));
        return all.isEmpty() ? null : Text.clip(all, 4000);
    }

    private int placeOfLastEndedRetry() {
        return IntStream.range(0, batches.size())
                .filter(place -> batches.get(place).kind() == BatchKind.RETRY
                        && batches.get(place).status().finishedAt() != null)
                .max()
                .orElse(0);
    }
}
