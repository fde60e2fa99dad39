package dev.saltbatch.batch.start;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.pool.PoolLedger;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one place that says whether a minion may start. The rules are asked in their order, first about the batch and then about the
 * minion, and the first objection is the reason that users see. To add a rule, write a {@link StartRule} and give it a line below.
 */
public final class StartPolicy {
    /** How far a rule's objection goes. Each includes those before it. */
    private enum Reach {
        /** No further slot is granted. */
        SLOT,
        /** The batch shows the reason even if no minion is queued. */
        SHOWN,
        /** The rule is asked again before a minion's first real job, since checks and waits take time. */
        FIRST_JOB,
        /** Once it objects, a job that still waits in line for the master is taken back. Not for the gates, whose pass could grow stale in line each time. */
        PUBLISH
    }

    private record Entry(Reach reach, StartRule rule) {}

    public final Approval approval;
    public final TimeLimits timeLimits;
    public final HoldLimit holdLimit;
    public final MasterFreeze freeze;
    public final Openings openings;
    public final GateKeeper gates;
    public final Stages stages;
    public final FailureBudget budget;
    public final MaxDown maxDown;
    public final PoolRule pools;
    public final CutOffMinions cutOff;
    public final SlotQueue queue;
    public final SilentMinions silent;

    private final MinionTable minions;
    private final Steering steering;

    private final OtherBatches otherBatches;
    private final List<Entry> rules;

    /** Why one of the minions that have their slots may not begin. No other is to overtake it, unless it waits for its pool. */
    private @Nullable Reason heldMinion;

    private @Nullable Reason withdrawnFor;
    private boolean withdrawnForKill;

    /** {@code obstacle} says why no job could be published now. */
    public StartPolicy(
            StoredBatch stored,
            MinionTable minions,
            Steering steering,
            SlotLedger ledger,
            PoolLedger poolLedger,
            MasterLink link,
            Supplier<@Nullable Reason> obstacle,
            PendingEffects pending,
            BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        BatchSpec spec = stored.spec();
        Checkpoint checkpoint = stored.status().checkpoint();

        approval = new Approval(stored, steering, pending);
        timeLimits = new TimeLimits(stored, minions, steering, time);
        freeze = new MasterFreeze(!spec.gatewayTerms().onlyReads());
        holdLimit = new HoldLimit(spec.gatewayTerms().holdLimit(), minions, steering, time);
        openings = new Openings(stored, minions, pending, time);
        gates = new GateKeeper(stored, steering, pending, time);
        stages = new Stages(spec, checkpoint.stage(), minions, steering, gates, approval, pending);
        budget = new FailureBudget(spec.controls().failures(), checkpoint.budget(), minions, steering, pending);
        maxDown = new MaxDown(spec.controls().maxDown(), minions, steering);
        otherBatches = new OtherBatches(stored, minions, ledger);
        pools = new PoolRule(stored, minions, poolLedger, pending, time);
        cutOff = new CutOffMinions(spec.timeouts(), minions, link, pending, time);
        queue = new SlotQueue(stored, minions, ledger, pools.claim(), cutOff);
        silent = new SilentMinions(stored, minions, steering, stages, queue.order());
        rules = List.of(
                new Entry(Reach.PUBLISH, steering),
                new Entry(Reach.PUBLISH, freeze),
                new Entry(Reach.PUBLISH, openings),
                new Entry(Reach.SHOWN, StartRule.of(() -> heldMinion)),
                new Entry(Reach.SHOWN, silent),
                new Entry(Reach.FIRST_JOB, gates),
                new Entry(Reach.FIRST_JOB, otherBatches),
                new Entry(Reach.FIRST_JOB, pools),
                new Entry(Reach.FIRST_JOB, cutOff),
                new Entry(Reach.SLOT, StartRule.of(cutOff::whyAllWait)),
                new Entry(Reach.SLOT, StartRule.of(obstacle)),
                new Entry(Reach.SLOT, stages),
                new Entry(Reach.SLOT, budget),
                new Entry(Reach.SLOT, maxDown),
                new Entry(Reach.SLOT, new Pacer(spec.controls().waves(), minions, steering, stages, time)),
                new Entry(Reach.SLOT, StartRule.of(otherBatches::awaitExecutors)),
                new Entry(Reach.SLOT, queue),
                new Entry(Reach.SLOT, new ExecutorAlone(spec.executors(), minions)),
                new Entry(Reach.SLOT, new MaxRunning(stored.jid(), ledger)));
    }

    private @Nullable Reason first(Reach reach, Function<StartRule, @Nullable Reason> question) {
        for (Entry entry : rules) {
            Reason objection = entry.reach.compareTo(reach) < 0 ? null : question.apply(entry.rule);
            if (objection != null) {
                return objection;
            }
        }
        return null;
    }

    void tell(Consumer<StartRule> news) {
        rules.forEach(entry -> news.accept(entry.rule));
    }

    @Nullable
    Reason whyNoSlot() {
        return first(Reach.SLOT, StartRule::objection);
    }

    @Nullable
    Reason whyNoSlotFor(Minion minion) {
        return first(Reach.SLOT, rule -> rule.objectionTo(minion));
    }

    /** Whether a time has passed that stops the batch. */
    public boolean isOutOfTime() {
        return timeLimits.hasEndPassed() || holdLimit.isReached();
    }

    /** Why the minions that have not begun wait, whether any is queued or not. */
    public @Nullable Reason whyWaiting() {
        Reason objection = first(Reach.SHOWN, StartRule::objection);
        return objection != null ? objection : pools.whyHolderWaits();
    }

    /** Why no minion may begin, not even one that has its slot. */
    private @Nullable Reason whyNoneBegins() {
        return first(Reach.FIRST_JOB, StartRule::objection);
    }

    /** Whether the minion has been checked, and must now wait with its first real job. */
    public boolean holds(Minion minion) {
        return minion.course().isOnlyChecked()
                && (whyNoneBegins() != null || first(Reach.FIRST_JOB, rule -> rule.objectionTo(minion)) != null);
    }

    /** Whether there is a new reason, since this was last asked, to take back the jobs that have not left. */
    public boolean withdrawsJobs() {
        Reason objection = first(Reach.PUBLISH, StartRule::objection);
        boolean isNew = objection != null && (!objection.equals(withdrawnFor) || steering.kills() != withdrawnForKill);
        withdrawnFor = objection;
        withdrawnForKill = steering.kills();
        return isNew;
    }

    /** Lets the rules take in what has happened. They may stop or pause the batch. */
    public void advance() {
        tell(StartRule::check);
        stages.advance();

        gates.advance(minions::anyToBegin, first(Reach.PUBLISH, StartRule::objection) != null);
    }

    /** Asks the rules again about each minion that has its slot and has not begun. It goes on, is held, or is spared for good. */
    public void askAgain(Consumer<Minion> hold, BiConsumer<Minion, Reason> spare) {
        otherBatches.unpark();
        heldMinion = null;
        boolean noneBegins = whyNoneBegins() != null;
        if (noneBegins) {
            notBegun().forEach(hold);
            pools.claim().leaveLines();
        }
        pools.askAgain(notBegun(), minion -> noneBegins || openings.objectionTo(minion) != null);
        for (Minion minion : notBegun()) {
            Reason objection = first(Reach.FIRST_JOB, rule -> rule.objectionTo(minion));
            if (objection != null && StartRule.isForGood(objection) && !minion.isUntouched()) {
                spare.accept(minion, objection);
            } else if (objection != null) {
                boolean mayBeOvertaken =
                        minion.isUntouched() || (objection.code() == Reason.Code.POOL && !queue.orderBinds());
                heldMinion = mayBeOvertaken ? heldMinion : objection;
                hold.accept(minion);
            }
        }
        otherBatches.parkIfAllWait(this::holds, hold);
    }

    private List<Minion> notBegun() {
        return minions.unsent().stream()
                .filter(minion -> !minion.course().hasBegun())
                .toList();
    }
}
