package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.StoredRollout;
import java.time.Instant;

/** A rule of rollouts that is broken on purpose, by changing what the real rules read or what is stored of their decision. */
enum RolloutSabotage {
    NONE(null),

    /** A retry is stored a moment after its check, so two at once both pass. */
    NO_LOCK("runs twice, for two requests that were made at once"),

    /** A retry does not know of earlier retries. */
    RETRY_IGNORES_RETRIES("runs again unasked after it had ended as succeeded"),

    /** A retry, and the verdict after it, do not know of a rollback. */
    RETRY_IGNORES_ROLLBACK("it reads succeeded, but \\S+ lacks the version"),

    /** A rollback, and the verdict after it, do not know of a retry. */
    ROLLBACK_IGNORES_RETRIES("it reads rolled_back, but \\S+ keeps the change"),

    /** Every minion of a retry begins at its {@code from_step}. */
    FROM_STEP_FOR_ALL("is deployed to without its drain"),

    /** A retry is taken before what follows by itself. */
    RETRY_OVERTAKES_ROLLBACK("a retry has taken the place of the rollback that was due"),

    /** The end of a batch is stored as the end of its rollout, and the rollback begins later. */
    ENDS_BEFORE_ROLLBACK("it has ended before the rollback that is due"),

    /** The rollout ends as its first batch did. */
    STATE_OF_FIRST_BATCH("every machine has the change, but it reads failed"),

    NO_WAIT("was down, and was not waited for"),

    OLD_WAIT_IS_NOT_REPLACED("a catch-up puts an old version on a newer one"),

    /** The rules take the request of a dry run for that of a real one. */
    DRY_RUN_ROLLS_BACK("a dry run has run UNDO"),

    /** Stages go by the rules of old stored batches, in which any minion fills one. */
    ANY_MINION_IS_A_CANARY("the first stage has ended although no canary did the work");

    /** A pattern for what a referee must say of it. */
    final String breach;

    RolloutSabotage(String breach) {
        this.breach = breach;
    }

    BatchSpec resolve(BatchRequest request, MasterProfile master) {
        boolean isStaged =
                request.batch().size() > 1 && !request.resolve(master).dryRun();
        return request.resolve(
                master, this == ANY_MINION_IS_A_CANARY && isStaged ? BatchSpec.FIRST_RULES : BatchSpec.RULES);
    }

    boolean skipsWhatIsDue(Ask ask) {
        return this == RETRY_OVERTAKES_ROLLBACK && ask instanceof Ask.Retry;
    }

    StoredRollout read(RolloutRows rollout, Ask ask, SimulatedSource source) {
        boolean undoes =
                ask instanceof Ask.Rollback || (ask == null && rollout.latest().kind() == BatchKind.ROLLBACK);
        boolean retries =
                ask instanceof Ask.Retry || (ask == null && rollout.latest().kind() == BatchKind.RETRY);
        StoredRollout stored = source.stored();
        return switch (this) {
            case RETRY_IGNORES_RETRIES ->
                ask instanceof Ask.Retry ? source.without(BatchKind.RETRY).stored() : stored;
            case RETRY_IGNORES_ROLLBACK ->
                retries ? source.without(BatchKind.ROLLBACK).stored() : stored;
            case ROLLBACK_IGNORES_RETRIES ->
                undoes ? source.without(BatchKind.RETRY).stored() : stored;
            case NO_WAIT -> new StoredRollout(stored.status(), stored.batches(), null, stored.replacedBy(), source);
            case DRY_RUN_ROLLS_BACK -> {
                BatchSpec real = source.check(rollout.first().request().with("dry_run", false));
                yield new StoredRollout(
                        stored.status(),
                        stored.batches(),
                        stored.waitForDown(),
                        stored.replacedBy(),
                        new SimulatedSource(rollout, source.jids(), source.shown(), real));
            }
            default -> stored;
        };
    }

    RolloutDecision decided(RolloutDecision decision, RolloutRows rollout, Ask ask) {
        RolloutDecision.NextBatch next = decision.next();
        RolloutState ofFirst = rollout.first().rows().status.state() == BatchState.FAILED
                ? RolloutState.FAILED
                : decision.status().state();
        if (this == FROM_STEP_FOR_ALL
                && next != null
                && ask instanceof Ask.Retry retry
                && "DEPLOY".equals(retry.fromStep())) {
            BatchRequest request = next.request().with("from_step", retry.fromStep());
            BatchSpec spec = request.resolve(SimulatedLink.profileOf(rollout.site));
            return with(
                    decision,
                    decision.status(),
                    new RolloutDecision.NextBatch(next.jid(), next.place(), request, spec, false, null));
        }
        if (this == ENDS_BEFORE_ROLLBACK
                && next != null
                && ask == null
                && next.place().kind() == BatchKind.ROLLBACK) {
            return with(
                    decision,
                    ended(
                            decision.status(),
                            RolloutState.FAILED,
                            rollout.latest().rows().status.finishedAt()),
                    null);
        }
        if (this == STATE_OF_FIRST_BATCH && decision.status().state() == RolloutState.SUCCEEDED) {
            return with(
                    decision,
                    ended(decision.status(), ofFirst, decision.status().finishedAt()),
                    null);
        }
        return decision;
    }

    private static RolloutDecision with(
            RolloutDecision decision, RolloutStatus status, RolloutDecision.NextBatch next) {
        return new RolloutDecision(
                status,
                decision.history(),
                next,
                decision.commands(),
                decision.rollbacksDecided(),
                decision.warnings());
    }

    private static RolloutStatus ended(RolloutStatus status, RolloutState state, Instant at) {
        return new RolloutStatus(
                state,
                status.reason(),
                status.counts(),
                status.waiting(),
                status.decided(),
                status.notes(),
                null,
                at,
                status.drained());
    }
}
