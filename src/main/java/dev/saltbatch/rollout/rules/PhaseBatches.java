package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.FollowUp;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhaseRequest;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the batches of a rollout's phases, and keeps those of one decision. */
final class PhaseBatches {
    private final StoredPhases stored;
    private final List<PhaseProgress> phases;
    private final PhaseOrder order;
    private final StoredRollout.Source checks;
    private final RolloutHistory history;
    private final List<RolloutDecision.NextBatch> batches = new ArrayList<>();
    private final List<RolloutDecision.NextBatch> previews = new ArrayList<>();
    private final Map<Jid, String> warnings = new LinkedHashMap<>();

    PhaseBatches(StoredPhases stored, List<PhaseProgress> phases, PhaseOrder order, RolloutHistory history) {
        this.stored = stored;
        this.phases = phases;
        this.order = order;
        this.history = history;
        checks = stored.source().of(List.of());
    }

    List<RolloutDecision.NextBatch> batches() {
        return List.copyOf(batches);
    }

    List<RolloutDecision.NextBatch> previews() {
        return List.copyOf(previews);
    }

    Map<Jid, String> warnings() {
        return warnings;
    }

    /** Whether the round has anything to do in that phase. */
    boolean isOwed(PhaseProgress phase, Round round) {
        if (round.undoes()) {
            RollbackRequest asked = round.asked().rollback();
            return phase.needsUndoing()
                    && !(asked.forgive() && phase.latest().orElseThrow().undoes())
                    && !new BatchChain(phase.asRollout())
                            .rollback()
                            .choose(asked.ends())
                            .isEmpty();
        }
        if (round.onlyCleansUp()) {
            return phase.drained().hasCleanup();
        }
        return !phase.hasBegun() || phase.status().lacksOnlyWatch() || hasMinionsToRetry(phase, round);
    }

    private static boolean hasMinionsToRetry(PhaseProgress phase, Round round) {
        RetryRequest asked = round.asked().retry();
        boolean mayHaveAny = asked.states() != null
                || asked.like() != null
                || Standing.count(phase.counts(), Standing.BEHIND) + Standing.count(phase.counts(), Standing.FAILURES)
                        > 0;
        return !phase.status().passedOver()
                && mayHaveAny
                && isMeantBy(asked.like(), phase, round)
                && !new Retry(new BatchChain(phase.asRollout()).tries())
                        .choose(asked.ends(), asked.like(), namedIn(phase, round))
                        .isEmpty();
    }

    /** {@code like} refers to the summary of the batch that is named, or else to each phase in which that minion has had trouble. */
    private static boolean isMeantBy(@Nullable String like, PhaseProgress phase, Round round) {
        if (like == null || round.asked().of() != null) {
            return like == null || namedIn(phase, round) != null;
        }
        return phase.minions().stream()
                .anyMatch(minion -> minion.id().value().equals(like) && End.of(minion) != End.SUCCEEDED);
    }

    private static @Nullable Jid namedIn(PhaseProgress phase, Round round) {
        return phase.stored.batches().stream()
                .filter(batch -> !batch.undoes() && round.asked().body().containsKey("like"))
                .map(RolloutBatch::jid)
                .filter(jid -> jid.equals(round.asked().of()))
                .findFirst()
                .orElse(null);
    }

    /** Gives the phase its turn. Throws {@link BadRequest} or {@link SetupException} if its batch cannot be made. */
    void start(PhaseProgress phase, Round round) {
        if (!isOwed(phase, round)) { // a late return has left it nobody
            phase.setTurn(PhaseStatus.Turn.NONE);
        } else if (phase.hasBegun()) {
            RolloutDecision decision = followUp(phase, round);
            RolloutDecision.NextBatch next = requireNonNull(decision.next());
            boolean byItself = round.asked().by() == null;
            List<String> changedBy = byItself ? phase.latest().orElseThrow().changedBy() : List.of();
            // A subset that is still to be drawn has not been seen.
            boolean approved = byItself
                    ? changedBy.isEmpty()
                    : isCovered(phase, round) && next.spec().controls().subset() == null;
            Jid first = phase.stored.batches().get(0).jid();
            FollowUp place = place(
                    phase,
                    next.place().kind(),
                    round.undoes() ? null : first,
                    round.undoes() ? first : null,
                    approved,
                    changedBy);
            BatchSpec spec =
                    !round.undoes() && phase.owesWatch() && !next.spec().onlyWatches()
                            ? next.spec().as(BatchSpec.Role.ALSO_WATCHES)
                            : next.spec();
            take(phase, withoutThoseBehind(phase, next.jid(), place, next.request(), spec, round));
            phase.apply(decision);
            warnings.putAll(decision.warnings());
        } else {
            begin(phase, round);
        }
    }

    private boolean isCovered(PhaseProgress phase, Round round) {
        return round.approved() && !phase.phase.ownApproval();
    }

    private static RolloutDecision followUp(PhaseProgress phase, Round round) {
        String by = requireNonNullElse(round.asked().by(), Submission.ITSELF);
        Jid first = phase.stored.batches().get(0).jid();
        return phase.draft(rules -> {
            if (round.undoes()) {
                rules.rollBack(first, round.asked().rollback().ends(), by, null);
            } else if (!round.onlyCleansUp() && !hasMinionsToRetry(phase, round)) {
                rules.watch(round.asked().retry());
            } else {
                rules.retry(
                        namedIn(phase, round),
                        round.asked().retry(),
                        by,
                        round.asked().at());
            }
        });
    }

    /** Once the round has been approved, a phase takes only the minions of its preview. */
    private void begin(PhaseProgress phase, Round round) {
        Map<String, @Nullable Object> changes = changesFor(phase, round);
        boolean isBound = stored.approval() && round.approved();
        if (isBound) {
            RolloutBatch preview = phase.stored.preview();
            List<String> seen = preview == null ? List.of() : seenIn(preview, phase.phase);
            if (seen.isEmpty()) {
                phase.setTurn(PhaseStatus.Turn.TAKEN);
                phase.leaveOut(
                        preview != null && preview.isPassedOver()
                                ? null
                                : Reason.Code.NO_MATCH.because(
                                        "It had no minion to run on when the rollout was approved, and takes no other."));
                return;
            }
            if (phase.phase.hasSubset()) {
                changes.put("subset", null);
                changes.put("max_down", null);
            }
            changes.put("limit_to", seen);
        }
        BatchRequest request = requestOf(phase, changes);
        Jid jid = stored.batches().isEmpty() && batches.isEmpty() ? stored.id() : checks.freshJid();
        FollowUp place = place(phase, BatchKind.FIRST, null, null, isBound && isCovered(phase, round), List.of());
        take(
                phase,
                withoutThoseBehind(
                        phase, jid, place, request, isBound ? checks.check(request) : specOf(phase, request), round));
        phase.begin();
    }

    /** Of a subset, only those that were drawn. */
    private List<String> seenIn(RolloutBatch preview, Phase phase) {
        return stored.source().of(List.of(preview)).runs().stream()
                .filter(run -> !phase.hasSubset() || run.hasReason(Reason.Code.PREVIEW))
                .map(run -> run.minion().value())
                .sorted()
                .toList();
    }

    /** A retry treats a phase that has not begun as it treats the others: it has its own times, and pools hold it. */
    private Map<String, @Nullable Object> changesFor(PhaseProgress phase, Round round) {
        var changes =
                new LinkedHashMap<String, @Nullable Object>(stored.source().bounds(phase.phase));
        PhaseRequest asked = stored.source().request().phases().get(phase.phase.place());
        if (round.asked().kind() == BatchKind.RETRY) {
            changes.put("start_by", null);
            changes.put("ignore_pools", null);
            Instant end = new Fields(asked.fields()).get("not_after").instant();
            if (end != null && !round.asked().at().isBefore(end)) {
                changes.put("not_after", null);
            }
            round.asked().retry().setTimes(changes);
        } else if (!asked.own().has("start_by") && asked.whole().has("start_by") && !order.isAmongFirst(phase.phase)) {
            changes.put("start_by", null);
        }
        return changes;
    }

    private BatchRequest requestOf(PhaseProgress phase, Map<String, ?> changes) {
        return stored.source().request().phases().get(phase.phase.place()).on(phase.phase.master(), changes);
    }

    private BatchSpec specOf(PhaseProgress phase, BatchRequest request) {
        PhasedRequest whole = stored.source().request();
        boolean sharesLimit = whole.sharesLimit(whole.phases().get(phase.phase.place()))
                && !stored.source().bounds(phase.phase).containsKey("limit_to");
        return sharesLimit ? checks.check(request).as(BatchSpec.Role.SHARES_LIMIT) : checks.check(request);
    }

    /** A machine goes through its phases in their order. A subset was never meant for those that it has missed. */
    Set<MinionId> behindAt(PhaseProgress phase) {
        return phases.stream()
                .filter(earlier -> earlier.phase.number() < phase.phase.number()
                        && earlier.phase.master().equals(phase.phase.master())
                        && !earlier.phase.hasSubset())
                .flatMap(earlier -> earlier.behind().stream())
                .map(MinionStanding::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private RolloutDecision.NextBatch withoutThoseBehind(
            PhaseProgress phase, Jid jid, FollowUp place, BatchRequest request, BatchSpec spec, Round round) {
        boolean byItself = round.asked().by() == null;
        String comment =
                stored.batches().size() + batches.size() == round.asked().after()
                        ? round.asked().comment()
                        : null;
        Set<MinionId> down = round.undoes() || round.onlyCleansUp() ? Set.of() : behindAt(phase);
        if (down.isEmpty()) {
            return new RolloutDecision.NextBatch(jid, place, request, spec, byItself, comment);
        }
        down.addAll(requireNonNullElse(spec.countAsDown(), Set.of()));
        BatchRequest narrow =
                request.with("count_as_down", down.stream().map(MinionId::value).toList());
        BatchSpec checked = checks.check(narrow);
        return new RolloutDecision.NextBatch(
                jid, place, narrow, spec.role() == null ? checked : checked.as(spec.role()), byItself, comment);
    }

    private FollowUp place(
            PhaseProgress phase,
            BatchKind kind,
            @Nullable Jid retryOf,
            @Nullable Jid rollbackOf,
            boolean approved,
            List<String> changedBy) {
        return new FollowUp(
                stored.id(),
                stored.batches().size() + batches.size() + 1,
                kind,
                retryOf,
                rollbackOf,
                approved,
                changedBy,
                phase.phase);
    }

    private void take(PhaseProgress phase, RolloutDecision.NextBatch next) {
        batches.add(next);
        phase.setTurn(PhaseStatus.Turn.TAKEN);
        String what = switch (next.place().kind()) {
            case ROLLBACK -> "It is rolled back";
            case RETRY -> next.spec().onlyWatches() ? "It is watched anew" : "It is tried again";
            default -> "Its turn has come";
        };
        history.note(RolloutDecision.Kind.PHASE_STARTED, phase.phase.says(what + ", in batch " + next.jid() + "."));
    }

    /** For the minions that are back, if it is time. */
    void catchUp(PhaseProgress phase) {
        RolloutDecision decision = phase.draft(Rollout::catchUp);
        RolloutDecision.NextBatch next = decision.next();
        if (next != null) {
            FollowUp place = place(
                    phase,
                    BatchKind.CATCH_UP,
                    null,
                    null,
                    next.place().approved(),
                    next.place().changedBy());
            batches.add(new RolloutDecision.NextBatch(
                    next.jid(), place, next.request(), next.spec(), true, next.comment()));
        }
        phase.apply(decision);
    }

    boolean catchesUp(PhaseProgress phase) {
        return batches.stream()
                .anyMatch(batch -> batch.place().kind() == BatchKind.CATCH_UP
                        && phase.phase.equals(batch.place().phase()));
    }

    /** Pings a phase that has not begun, so that the approver sees its minions. */
    void preview(PhaseProgress phase, Round round) {
        PhasedRollout.Upcoming batch = upcoming(phase, round);
        var place = new FollowUp(stored.id(), 1, BatchKind.FIRST, null, null, false, List.of(), phase.phase);
        previews.add(
                new RolloutDecision.NextBatch(checks.freshJid(), place, batch.request(), batch.spec(), true, null));
    }

    /** The batch that a phase is owed, as it would be made now. */
    PhasedRollout.Upcoming upcoming(PhaseProgress phase, Round round) {
        if (phase.hasBegun()) {
            RolloutDecision.NextBatch next =
                    requireNonNull(followUp(phase, round).next());
            return new PhasedRollout.Upcoming(phase.phase, next.place().kind(), next.request(), next.spec(), null);
        }
        BatchRequest request = requestOf(phase, changesFor(phase, round));
        RolloutBatch preview = phase.stored.preview();
        return new PhasedRollout.Upcoming(
                phase.phase, BatchKind.FIRST, request, specOf(phase, request), preview == null ? null : preview.jid());
    }
}
