package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** A rollout's batches as they are stored, and what a retry or a rollback would make of them. It decides nothing. */
public final class BatchChain {
    private final List<RolloutBatch> batches;
    private final StoredRollout.Source source;
    private final Supplier<List<Run>> runs;
    private final Supplier<Tries> tries;
    private final Supplier<Map<Standing, Integer>> counts;

    public BatchChain(StoredRollout stored) {
        batches = stored.batches();
        source = stored.source();
        runs = SingletonSupplier.of(source::runs);
        counts = SingletonSupplier.of(source::counts);
        tries = SingletonSupplier.of(() -> Tries.ofChange(batches, runs.get(), source));
    }

    private Jid id() {
        return batches.get(0).jid();
    }

    Map<Standing, Integer> counts() {
        return counts.get();
    }

    Tries tries() {
        return tries.get();
    }

    List<Run> runsOf(RolloutBatch batch) {
        return runs.get().stream()
                .filter(run -> run.batch().equals(batch.jid()))
                .toList();
    }

    /** Whether that request would have made this batch, at the time when the batch was made. */
    boolean isSameRetry(Jid batch, @Nullable Jid of, RetryRequest asked) {
        int before = indexOf(batch);
        if (before < 1 || batches.get(before).kind() == BatchKind.CATCH_UP || (of != null && indexOf(of) >= before)) {
            return false;
        }
        try {
            return asked.cleanup() == onlyCleansUp(batch)
                    && source.wasSentAs(
                            batch, retry(of, asked, before, batches.get(before).createdAt()));
        } catch (RequestRefused nobody) {
            return false;
        }
    }

    /** The request of a retry, going by the first {@code count} batches. Throws {@link RequestRefused} or {@link BadRequest}. */
    BatchRequest retry(@Nullable Jid of, RetryRequest asked, int count, Instant at) {
        asked.checkCleanup();
        if (!asked.cleanup()) {
            return new Retry(triesOf(of, count)).request(asked, of, at);
        }
        Tries change = triesOf(null, count);
        return new CleanupRetry(change, new Cleanups(batches, change.minions())).request(asked, at);
    }

    Cleanups cleanups() {
        return new Cleanups(batches, tries.get().minions());
    }

    Drained drained() {
        return Cleanups.mayBeAny(counts()) ? cleanups().drained() : Drained.NOBODY;
    }

    boolean onlyCleansUp(Jid batch) {
        return source.spec(batch).onlyCleansUp();
    }

    /** What a retry of that batch tries again, going by the first {@code count} batches. */
    Tries triesOf(@Nullable Jid of, int count) {
        List<RolloutBatch> known = batches.subList(0, count);
        Set<Jid> jids = known.stream().map(RolloutBatch::jid).collect(Collectors.toSet());
        List<Run> theirs =
                runs.get().stream().filter(run -> jids.contains(run.batch())).toList();
        List<RolloutBatch> since = known.subList(of == null ? 0 : indexOf(of), count);
        if (!since.get(0).undoes()) {
            return Tries.ofChange(known, theirs, source);
        }
        if (!since.stream().allMatch(RolloutBatch::undoes)) {
            throw RequestRefused.wrongState("The change has been retried since rollback "
                    + since.get(0).jid() + ". To undo it again, roll back rollout " + id() + ".");
        }
        return Tries.ofRollback(since, theirs, source);
    }

    /** How many minions a retry would take, for each state that it may name. */
    public Map<End, Integer> retryChoices(@Nullable Jid of, @Nullable String like) {
        var retry = new Retry(triesOf(of, batches.size()));
        var counts = new EnumMap<End, Integer>(End.class);
        Stream.of(End.values()).forEach(end -> counts.put(end, 0));
        retry.choose(List.of(End.values()), like, of).forEach(minion -> counts.merge(End.of(minion), 1, Integer::sum));
        counts.remove(End.SUCCEEDED);
        return counts;
    }

    /** How many minions a rollback would take, for each state that it may name. */
    public Map<End, Integer> rollbackChoices() {
        var counts = new EnumMap<End, Integer>(End.class);
        Stream.of(End.SUCCEEDED, End.FAILED, End.TIMED_OUT)
                .forEach(end -> counts.put(end, rollback().choose(Set.of(end)).size()));
        return counts;
    }

    Rollback rollback() {
        BatchSpec spec = source.spec(id());
        if (spec.dryRun() || spec.rollback() == null) {
            throw RequestRefused.wrongState("Cannot roll back rollout " + id() + ": "
                    + (spec.dryRun() ? "it is a dry run, and changes nothing." : "its request has no rollback steps."));
        }
        return new Rollback(tries.get());
    }

    boolean isCoveredBy(RolloutBatch rollback, List<MinionId> minions) {
        return new HashSet<>(source.spec(rollback.jid()).target().names()).containsAll(minions);
    }

    void requireIdle(String verb, String remedy) {
        unfinished().stream().findFirst().ifPresent(busy -> {
            throw RequestRefused.wrongState("Cannot " + verb + " rollout " + id() + " now: its " + busy.title()
                    + " has not ended; its state is " + Text.word(busy.status().state()) + ". " + remedy);
        });
    }

    /** Only a rollout that an earlier release began can have more than one. */
    List<RolloutBatch> unfinished() {
        return batches.stream().filter(batch -> !batch.hasEnded()).toList();
    }

    RolloutBatch latest() {
        return batches.get(batches.size() - 1);
    }

    private int indexOf(Jid batch) {
        return batches.stream().map(RolloutBatch::jid).toList().indexOf(batch);
    }
}
