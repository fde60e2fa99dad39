package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a minion's process is the one that a lost job was sent to, and would still drop the job if it had had it.
 *
 * <p>A minion drops the last 100 JIDs that it has seen, and forgets them when it restarts. So it is sent a harmless probe under the JID
 * of the job's witness, a ping that it answered before. One that ignores that, and answers later probes, has not restarted. A restarted
 * minion knows the JID again afterwards, so silence counts only the first time. With {@code cache_jobs}, the return that it has kept
 * under that JID tells at any time.
 */
final class WitnessCheck {
    /** How many later probes a minion must answer, so that an answer to the first would have come too. */
    static final int ANSWERS = 2;

    /** A gap spoils a check, and a stream may keep breaking. */
    private static final int MOST_TRIES = 3;

    private static final Call HARMLESS = Call.of(Call.FIND_JOB, "0");
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(1);

    /** One watch's check, while it is under way. */
    static final class Progress {
        final Jid witness;
        final Runnable afterwards;
        boolean silenceCounts;

        @Nullable
        Publish repeat;

        @Nullable
        Jid firstLaterProbe;

        int answers;

        Progress(Jid witness, Runnable afterwards) {
            this.witness = witness;
            this.afterwards = afterwards;
        }
    }

    private final MinionTable minions;
    private final ProbeMonitor monitor;
    private final MasterLink link;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Set<Watch> checked = new LinkedHashSet<>();

    WitnessCheck(MinionTable minions, ProbeMonitor monitor, MasterLink link, PendingEffects pending, BatchTime time) {
        this.minions = minions;
        this.monitor = monitor;
        this.link = link;
        this.pending = pending;
        this.time = time;
    }

    /** Runs {@code afterwards} once the watch has the result, or at once if there is nothing to check. */
    void begin(Watch watch, Runnable afterwards) {
        Jid witness = watch.job.delivery().witness();
        if (witness == null
                || !watch.job.mayBeLost()
                || watch.restarted
                || watch.remembersWitness
                || watch.checks++ >= MOST_TRIES) {
            afterwards.run();
            return;
        }
        monitor.sender.stopAsking(watch);
        watch.check = new Progress(witness, afterwards);
        checked.add(watch);
    }

    /** Sends the witnesses' JIDs again. One worker has one check at a time. */
    void decide() {
        checked.removeIf(watch -> watch.check == null || !monitor.isCurrent(watch));
        if (checked.isEmpty() || !link.mayCall()) {
            return;
        }
        Set<MinionId> busy = checked.stream()
                .filter(watch -> progressOf(watch).repeat != null)
                .map(watch -> watch.job.worker())
                .collect(Collectors.toCollection(HashSet::new));
        checked.stream()
                .filter(watch -> progressOf(watch).repeat == null && busy.add(watch.job.worker()))
                .limit(Target.PIECE)
                .collect(Collectors.groupingBy(watch -> progressOf(watch).witness, TreeMap::new, Collectors.toList()))
                .forEach(this::repeat);
    }

    private void repeat(Jid witness, List<Watch> watches) {
        var repeat = new Publish(
                Publish.Purpose.PROBE,
                witness,
                Target.listing(watches.stream().map(watch -> watch.job.worker()).toList()),
                HARMLESS);
        for (Watch watch : watches) {
            Delivery delivery = watch.job.delivery();
            progressOf(watch).repeat = repeat;
            progressOf(watch).silenceCounts = !delivery.witnessAsked();
            jobsWith(witness, watch.job.worker()).forEach(job -> job.noteWitness(witness, true));
        }
        monitor.sender.keepListeningTo(witness);
        pending.publish(repeat);
    }

    private Stream<Job> jobsWith(Jid witness, MinionId worker) {
        return minions.atWorkOn(worker).stream()
                .map(Minion::job)
                .filter(job -> witness.equals(job.delivery().witness()));
    }

    private static Progress progressOf(Watch watch) {
        return requireNonNull(watch.check);
    }

    /** Returns whether that was the repeat of a witness. */
    boolean published(Publish publish, PublishResult result) {
        if (!publish.call().equals(HARMLESS)) {
            return false;
        }
        for (Watch watch : checked) {
            if (watch.check != null && publish.equals(watch.check.repeat) && monitor.isCurrent(watch)) {
                if (result instanceof PublishResult.Accepted accepted
                        && accepted.minions().contains(watch.job.worker())) {
                    watch.check.firstLaterProbe = link.freshJid();
                    ask(watch, time.now());
                } else {
                    spoil(watch);
                }
            }
        }
        return true;
    }

    private void ask(Watch watch, Instant at) {
        watch.next =
                monitor.refusalOf(Question.Kind.KEPT_WITNESS) == null ? Question.Kind.KEPT_WITNESS : Question.Kind.PING;
        monitor.sender.askAt(watch, at);
    }

    /** An answer under a witness's JID, once the job has left, comes from a minion that had forgotten it. */
    void heard(Jid jid, MinionId worker) {
        for (Minion minion : minions.atWorkOn(worker)) {
            if (jid.equals(minion.job().delivery().witness())) {
                minion.job().noteWitness(null, true);
                Optional.ofNullable(monitor.find(minion)).ifPresent(this::hasForgotten);
            }
        }
    }

    private void hasForgotten(Watch watch) {
        watch.remembersWitness = false;
        if (watch.check != null) {
            finish(watch);
        }
    }

    /** Takes the answer to a later probe. The repeat of a ping leaves an empty object as its return. */
    void answered(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Progress progress = watch.check;
        if (progress == null
                || progress.firstLaterProbe == null
                || probe.jid().compareTo(progress.firstLaterProbe) < 0) {
            return;
        }
        boolean keepsIt = answer instanceof JobReturn;
        if (answer instanceof JobReturn kept && Map.of().equals(kept.value())) {
            heard(progress.witness, watch.job.worker());
        } else if (++progress.answers < ANSWERS) {
            ask(watch, time.now().plus(BETWEEN_PROBES));
        } else {
            watch.keepsWitness = keepsIt;
            watch.remembersWitness = keepsIt || progress.silenceCounts;
            if (watch.remembersWitness && progress.silenceCounts) {
                jobsWith(progress.witness, watch.job.worker()).forEach(job -> job.noteWitness(progress.witness, false));
            }
            finish(watch);
        }
    }

    private void finish(Watch watch) {
        Runnable afterwards = progressOf(watch).afterwards;
        watch.dropCheck();
        afterwards.run();
    }

    /** The check begins anew when the job has been found absent once more. */
    private void spoil(Watch watch) {
        if (watch.check != null) {
            watch.dropCheck();
            monitor.sender.askAt(watch, time.now());
        }
    }
}
