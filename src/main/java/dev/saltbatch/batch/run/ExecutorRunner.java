package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.evidence.OpenSlices;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a minion's job on another minion. Each is a slice by itself, under a JID of its own, and holds up no other. */
final class ExecutorRunner implements JobRunner {
    private final MinionTable minions;
    private final JobSender sender;
    private final OpenSlices slices;

    /** The jobs whose return has not come, and the minions that they are for. */
    private final Map<Jid, Minion> subjects = new TreeMap<>();

    /** The latest job that each minion was sent. If it is taken back it keeps its JID, so that the executor would drop a second copy. */
    private final Map<Minion, Sent> latest = new HashMap<>();

    private record Sent(int job, int attempt, Jid jid) {}

    ExecutorRunner(MinionTable minions, JobSender sender) {
        this.minions = minions;
        this.sender = sender;
        this.slices = sender.slices();
        minions.all().forEach(this::recall);
        for (Minion minion : minions.holders()) {
            Job job = minion.job();
            Jid jid = minion.isAtWork() ? job.jid() : job.delivery().lostAs();
            if (runs(minion) && jid != null) {
                subjects.put(jid, minion);
                latest.put(minion, new Sent(job.number(), job.attempt(), jid));
            }
            if (runs(minion) && minion.isAtWork()) {
                slices.resume(List.of(minion), true);
            } else if (runs(minion)) {
                sender.resume(minion);
            }
        }
    }

    private void recall(Minion minion) {
        if (minion.job().jid() != null && !minion.job().hasReturned() && runs(minion)) {
            subjects.put(minion.job().jid(), minion);
        }
        MinionRecord.Work overdue = minion.course().unanswered();
        if (overdue != null && sender.spec().placeOf(overdue.step()).executor() != null) {
            subjects.put(requireNonNull(overdue.jid()), minion);
        }
    }

    @Override
    public boolean runs(Minion minion) {
        return minion.job().step().executor() != null;
    }

    /** Each executor takes minions in their order, up to {@code run_on_limit} and one state run at a time. A job in doubt that it does not run takes no place. */
    @Override
    public void decide(Supplier<List<Minion>> due) {
        if (!sender.link().mayCall()) {
            return;
        }
        Map<MinionId, List<Job>> busy = minions.holders().stream()
                .filter(minion -> runs(minion) && (minion.isAtWork() || minion.slotUse() == SlotUse.CHECKING))
                .filter(minion -> !slices.isNotAtWorkSoFar(minion))
                .map(Minion::job)
                .collect(Collectors.groupingBy(Job::worker, HashMap::new, Collectors.toCollection(ArrayList::new)));
        var full = new HashSet<MinionId>();
        for (Minion minion : due.get()) {
            Job job = minion.job();
            List<Job> there = busy.computeIfAbsent(job.worker(), none -> new ArrayList<>());
            there.add(job);
            if (full.contains(job.worker()) || !fitTogether(there)) {
                full.add(job.worker());
                job.explainTurn(Reason.Code.EXECUTOR.because("Waiting for its turn on " + job.worker() + "."));
            } else if (!sender.asksFirst(minion)) {
                send(minion);
            }
        }
    }

    private static boolean fitTogether(List<Job> jobs) {
        return jobs.stream().allMatch(job -> jobs.size() <= job.place().runOnLimit())
                && jobs.stream()
                                .filter(job -> job.step().call().mayWaitOnMinion())
                                .count()
                        < 2;
    }

    private void send(Minion minion) {
        Job job = minion.job();
        Sent before = latest.get(minion);
        Jid jid = before != null && before.job == job.number() && before.attempt == job.attempt()
                ? before.jid
                : sender.link().freshJid();
        latest.put(minion, new Sent(job.number(), job.attempt(), jid));
        subjects.put(jid, minion);
        sender.publish(
                slices.open(jid, List.of(minion)),
                List.of(minion),
                Placeholders.fill(
                        minion.job().step().call(), minion.id(), minion.course().grains()));
    }

    private void forget(Jid jid) {
        if (subjects.remove(jid) != null) {
            sender.pending().add(new Effect.Forget(jid));
        }
    }

    @Override
    public Stream<Jid> jids() {
        return subjects.keySet().stream();
    }

    @Override
    public @Nullable Minion subjectOf(Jid jid) {
        return subjects.get(jid);
    }

    @Override
    public boolean needsCacheAfterGap() {
        return true;
    }

    @Override
    public void returned(Minion minion, JobReturn returned, boolean fromCache) {
        Jid jid = requireNonNull(minion.job().jid());
        if (sender.probes().returned(minion, returned, fromCache)) {
            latest.remove(minion);
            forget(jid);
        }
    }
}
