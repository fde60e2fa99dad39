package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.evidence.OpenSlices;
import dev.saltbatch.batch.evidence.Slice;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.state.Checkpoint;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on the minions themselves, one slice at a time. With one slice open, a job cache that records each publish tells
 * whether the master took it.
 */
final class BusRunner implements JobRunner {
    private final Jid batch;
    private final JobSender sender;
    private final OpenSlices slices;
    private final Map<String, String> laterJids;
    private @Nullable Slice last;

    BusRunner(Jid batch, Checkpoint.Slices stored, List<Minion> holders, JobSender sender) {
        this.batch = batch;
        this.sender = sender;
        this.slices = sender.slices();
        this.laterJids = new TreeMap<>(stored.jids());
        Map<Boolean, List<Minion>> unsure = holders.stream()
                .filter(this::runs)
                .collect(Collectors.partitioningBy(minion ->
                        minion.isAtWork() && stored.open() > 0 && minion.job().slice() == stored.open()));
        requireNonNull(unsure.get(false)).forEach(sender::resume);
        List<Minion> open = requireNonNull(unsure.get(true));
        last = open.isEmpty() ? null : slices.resume(open, !stored.restartChecked(), () -> {});
    }

    @Override
    public boolean runs(Minion minion) {
        return !minion.isHost() && minion.job().step().executor() == null;
    }

    private @Nullable Slice open() {
        return last != null && slices.isOpen(last) ? last : null;
    }

    @Nullable
    Reason obstacle() {
        Slice open = open();
        return open == null ? null : slices.obstacleOf(open);
    }

    /** A slice has minions that are at the same attempt of the same job. */
    @Override
    public void decide(Supplier<List<Minion>> due) {
        if (open() != null || !sender.link().mayCall()) {
            return;
        }
        List<Minion> ready =
                due.get().stream().filter(minion -> !sender.asksFirst(minion)).toList();
        if (ready.isEmpty()) {
            return;
        }
        Job first = ready.get(0).job();
        List<Minion> minions = ready.stream()
                .filter(minion ->
                        minion.job().number() == first.number() && minion.job().attempt() == first.attempt())
                .limit(Target.PIECE)
                .toList();
        Jid jid = jidFor(first);
        last = slices.open(jid, minions, true, () -> {});
        sender.publish(jid, minions, first.step().call());
    }

    /** Each later attempt has a JID of its own, shared by the minions that reach it: a minion drops one that it knows. */
    private Jid jidFor(Job job) {
        return job.isFirst()
                ? batch
                : new Jid(laterJids.computeIfAbsent(
                        job.number() + "." + job.attempt(),
                        key -> sender.link().freshJid().value()));
    }

    @Override
    public Stream<Jid> jids() {
        return Stream.concat(Stream.of(batch), laterJids.values().stream().map(Jid::new));
    }

    @Override
    public boolean needsCacheAfterGap() {
        return true;
    }

    @Override
    public void returned(Minion minion, JobReturn returned, boolean fromCache) {
        sender.probes().returned(minion, returned, fromCache);
    }

    Checkpoint.Slices checkpoint() {
        Slice open = open();
        return new Checkpoint.Slices(
                slices.count(),
                open == null ? 0 : open.numberIfUnsure(),
                Map.copyOf(laterJids),
                open != null && open.wasChecked());
    }
}
