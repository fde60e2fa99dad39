package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.pool.PoolClaim;
import dev.saltbatch.batch.pool.PoolLedger;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the batch within the limits of the master's pools. A member gets a slot if its pools have room as far as is known. Its
 * first real job then waits until the other members have been asked anew, and if their answers leave no room, it gives its place back.
 */
public final class PoolRule implements StartRule {

    /** A wait for a pool goes into the history and the chat after this long, and a further one of the same batch after the longer time. */
    private static final Duration FIRST_TOLD_AFTER = Duration.ofSeconds(5);

    private static final Duration NEXT_TOLD_AFTER = Duration.ofMinutes(5);

    static final Reason FINDING_MEMBERS =
            Reason.Code.CHECKING.because("Finding out which minions are members of a pool.");
    private static final Reason ASKING =
            Reason.Code.CHECKING.because("Asking the other members of its pool whether they are healthy.");

    private final PoolClaim claim;
    private final boolean isPreview;
    private final String createdBy;
    private final @Nullable String whyIgnored;
    private final MinionTable minions;
    private final PendingEffects pending;
    private final BatchTime time;

    private final boolean orderBinds;

    /** The minions that have a slot, and do not know yet whether they are members. */
    private final Set<Minion> undecided = new HashSet<>();

    private final Set<Minion> heldBack = new HashSet<>();

    private @Nullable Instant heldSince;
    private boolean isTold;
    private boolean wasEverTold;

    PoolRule(StoredBatch stored, MinionTable minions, PoolLedger ledger, PendingEffects pending, BatchTime time) {
        this.claim = ledger.holdAsStored(stored);
        this.isPreview = stored.origin() == Origin.PREVIEW;
        this.orderBinds = stored.spec().orderBinds();
        this.createdBy = stored.createdBy();
        this.whyIgnored = stored.spec().controls().ignorePools();
        this.minions = minions;
        this.pending = pending;
        this.time = time;
        Checkpoint.Pools held = stored.status().checkpoint().pools();
        if (held != null) {
            heldSince = held.heldSince();
            isTold = held.isTold();
            wasEverTold = held.wasEverTold();
        }
        time.wakeAt(() -> Stream.concat(Stream.ofNullable(tellAt()), claim.slowAnswersShownAt().stream()));
    }

    PoolClaim claim() {
        return claim;
    }

    /** Comes before every advance of a batch that pings or runs. */
    public void prepare() {
        claim.prepare();
        if (isPreview) {
            claim.awaitSurvey();
        }
    }

    public void noteIfIgnored() {
        if (whyIgnored != null) {
            pending.note(createdBy, HistoryEntry.Kind.POOLS_IGNORED, "No pool holds this batch.", whyIgnored);
        }
    }

    /** A preview tells of the pools as they are now, so it waits until their members have answered. */
    public boolean isReady() {
        return !isPreview || claim.awaitSurvey();
    }

    @Override
    public @Nullable Reason objection() {
        return claim.obstacle();
    }

    /** For a minion that has its slot. The queue asks about the others, since it lets further minions go ahead of one that is held. */
    @Override
    public @Nullable Reason objectionTo(Minion minion) {
        return minion.state() == MinionState.RUNNING && !claim.hasPlace(minion.id()) ? claim.whyHeld() : null;
    }

    @Nullable
    Reason whyHolderWaits() {
        return claim.isBound() && minions.unsent().stream().anyMatch(minion -> !claim.hasPlace(minion.id()))
                ? claim.whyHeld()
                : null;
    }

    /** Of the minions that have a slot and have not begun, those that wait for something else leave their places to others. */
    void askAgain(List<Minion> notBegun, Predicate<Minion> waitsAnyway) {
        undecided.clear();
        boolean earlierIsHeld = false;
        for (Minion minion : notBegun) {
            boolean asks = !earlierIsHeld && !waitsAnyway.test(minion);
            PoolClaim.Answer answer = asks ? claim.ask(minion.id()) : PoolClaim.Answer.HELD;
            earlierIsHeld |= orderBinds && asks && answer == PoolClaim.Answer.HELD;
            if (answer == PoolClaim.Answer.HELD) {
                claim.giveBack(minion.id());
            } else if (answer == PoolClaim.Answer.NOT_YET) {
                undecided.add(minion);
            } else if (!claim.hasPlace(minion.id())) {
                claim.take(minion.id());
            }
        }
    }

    /** Finds the minions whose next job has to wait for the other members' answers, or in a given order for an earlier minion's. */
    public void decide() {
        heldBack.clear();
        for (Minion minion : claim.isBound() ? minions.unsent() : List.<Minion>of()) {
            if (minion.course().hasBegun() || minion.slotUse() != SlotUse.READY) {
                continue;
            }
            boolean isCleared =
                    !undecided.contains(minion) && claim.hasPlace(minion.id()) && claim.isCleared(minion.id());
            if (!isCleared || (orderBinds && !heldBack.isEmpty())) {
                heldBack.add(minion);
                minion.job().explainTurn(claim.hasPlace(minion.id()) ? ASKING : SlotQueue.POOL_WAS_FULL);
            }
        }
    }

    public boolean holdsBack(Minion minion) {
        return heldBack.contains(minion);
    }

    /** Names the members whose answers a start has waited for, once that takes long. */
    public @Nullable Reason whySlow() {
        return claim.whySlow();
    }

    @Override
    public void slotTaken(Minion minion) {
        claim.take(minion.id());
    }

    @Override
    public void slotFreed(Minion minion) {
        if (minion.finishedAt() != null && minion.course().hasWorked()) {
            claim.worked(minion.id(), minion.state());
        } else {
            claim.giveBack(minion.id());
        }
    }

    /** Keeps the time for which pools have held the batch with none of its minions at work. {@code shown} is the batch's reason. */
    public void observe(@Nullable Reason shown) {
        if (shown != null && shown.code() == Reason.Code.POOL && !claim.hasPlaces()) {
            heldSince = requireNonNullElse(heldSince, time.now());
            if (time.hasPassed(tellAt())) {
                pending.note(HistoryEntry.Kind.POOL_FULL, shown.text());
                isTold = true;
                wasEverTold = true;
            }
        } else if (heldSince != null && !claim.isAsking() && !isPassing(shown)) {
            if (isTold && claim.hasPlaces()) {
                pending.note(HistoryEntry.Kind.POOL_FREED, "No pool holds it any more.");
            }
            heldSince = null;
            isTold = false;
        }
    }

    /** A restart of the service does not end a wait. */
    private boolean isPassing(@Nullable Reason shown) {
        return shown != null
                && !claim.hasPlaces()
                && (shown.code() == Reason.Code.STREAM_DOWN || shown.code() == Reason.Code.CHECKING);
    }

    /** While this is so, nobody can say when the batch will end. */
    boolean holdsTheBatch() {
        return heldSince != null;
    }

    private @Nullable Instant tellAt() {
        return heldSince == null || isTold ? null : heldSince.plus(wasEverTold ? NEXT_TOLD_AFTER : FIRST_TOLD_AFTER);
    }

    public Checkpoint.@Nullable Pools checkpoint() {
        List<String> awaited = minions.startedAt() != null ? claim.poolsAwaited() : List.of();
        return awaited.isEmpty() && heldSince == null && !wasEverTold
                ? null
                : new Checkpoint.Pools(awaited, heldSince, isTold, wasEverTold);
    }
}
