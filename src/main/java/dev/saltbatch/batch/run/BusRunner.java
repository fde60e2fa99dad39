package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.evidence.OpenSlices;
import dev.saltbatch.batch.evidence.Slice;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.state.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs jobs on the minions themselves, in slices. One waits for its reply at a time, and one in doubt holds up no other. */
final class BusRunner implements JobRunner {
    private final Jid batch;
    private final JobSender sender;
    private final OpenSlices slices;
    private final Map<String, String> laterJids;
    private final List<Slice> sent = new ArrayList<>();
    private int last;

    BusRunner(Jid batch, Checkpoint.Slices stored, List<Minion> holders, JobSender sender) {
        this.batch = batch;
        this.sender = sender;
        this.slices = sender.slices();
        this.laterJids = new TreeMap<>(stored.jids());
        this.last = requireNonNullElse(stored.last(), 0);
        var unsure = new TreeMap<Integer, List<Minion>>();
        for (Minion minion : holders) {
            if (runs(minion)
                    && minion.isAtWork()
                    && stored.open() > 0
                    && minion.job().slice() >= stored.open()) {
                unsure.computeIfAbsent(minion.job().slice(), number -> new ArrayList<>())
                        .add(minion);
            } else if (runs(minion)) {
                sender.resume(minion);
            }
        }
        unsure.forEach((number, minions) -> sent.add(slices.resume(minions, number == last)));
    }

    @Override
    public boolean runs(Minion minion) {
        return !minion.isHost() && minion.job().step().executor() == null;
    }

    private List<Slice> open() {
        sent.removeIf(slice -> !slices.isOpen(slice));
        return sent;
    }

    @Nullable
    Reason obstacle() {
        return open().stream()
                .map(slices::obstacleOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** A slice has minions that are at the same attempt of the same job, and are reached through the same peer. */
    @Override
    public void decide(Supplier<List<Minion>> due) {
        if (obstacle() != null || !sender.link().mayCall()) {
            return;
        }
        List<Minion> ready =
                due.get().stream().filter(minion -> !sender.asksFirst(minion)).toList();
        if (ready.isEmpty()) {
            return;
        }
        Job first = ready.get(0).job();
        String peer = sender.link().peerFor(first.worker());
        List<Minion> minions = ready.stream()
                .filter(minion ->
                        minion.job().number() == first.number() && minion.job().attempt() == first.attempt())
                .filter(minion -> Objects.equals(sender.link().peerFor(minion.id()), peer))
                .limit(Target.PIECE)
                .toList();
        Slice slice = slices.open(jidFor(first), minions);
        sent.add(slice);
        last = slice.number;
        sender.publish(slice, minions, first.step().call());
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
        int unsure = open().stream()
                .filter(slice -> !slice.isTaken())
                .mapToInt(slice -> slice.number)
                .min()
                .orElse(0);
        return new Checkpoint.Slices(slices.count(), unsure, Map.copyOf(laterJids), unsure == 0 ? null : last);
    }
}
