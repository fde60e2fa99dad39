package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Watches the minions that hold a slot, and draws the conclusions from their answers and their silence. */
final class Prober {
    private static final Duration AFTER_A_SIGNAL = Duration.ofSeconds(1);
    private static final Reason GONE =
            Reason.Code.JOB_GONE.because("The job was seen running and is gone, but no return came.");
    private static final Reason NEVER_SEEN = Reason.Code.DELIVERY_UNKNOWN.because(
            "Delivery unknown: the job is not running and no return came. It may have run, so it is not sent again.");

    private final Scene scene;
    private final Deadlines deadlines;
    private final Probes probes;
    private final Timeouts timeouts;
    private final Map<Minion, Watch> watches = new LinkedHashMap<>();
    private final Set<Watch> suspects = new LinkedHashSet<>();

    Prober(Scene scene, Deadlines deadlines) {
        this.scene = scene;
        this.deadlines = deadlines;
        this.probes = new Probes(scene);
        this.timeouts = scene.spec.timeouts();
    }

    void watch(Minion minion) {
        Watch watch = begin(minion, false);
        if (minion.phase != Phase.SENT) {
            probes.askAt(watch, scene.now);
            return;
        }
        probes.askFrom(watch, minion.since.plus(timeouts.firstProbe()));
        Step step = scene.stepOf(minion);
        if (step.restartTimeout() != null) {
            // A minion that we have only just begun to hear again gets the time to answer that any other does.
            Instant earliest = minion.since.equals(scene.now) ? scene.now : scene.now.plus(timeouts.lostAfter());
            deadlines.set(
                    Deadlines.Kind.RESTART,
                    minion,
                    Collections.max(List.of(minion.since.plus(step.restartTimeout()), earliest)));
        } else if (step.jobTimeout() != null && minion.mayBeStopped()) {
            deadlines.set(Deadlines.Kind.JOB, minion, minion.since.plus(step.jobTimeout()));
        }
    }

    void watchUnsure(Minion minion) {
        probes.askFrom(begin(minion, true), scene.now);
    }

    private Watch begin(Minion minion, boolean unsure) {
        release(minion);
        var watch = new Watch(minion, unsure, scene.stepOf(minion));
        watches.put(minion, watch);
        return watch;
    }

    void release(Minion minion) {
        Watch watch = watches.remove(minion);
        if (watch != null) {
            suspects.remove(watch);
            probes.stopAsking(watch);
            EnumSet.allOf(Deadlines.Kind.class).forEach(kind -> deadlines.clear(kind, minion));
        }
    }

    /** We may not have heard them: their silence so far counts for nothing. Complete evidence stands. */
    void restart() {
        for (Watch watch : List.copyOf(watches.values())) {
            if (watch.unsure) {
                watchUnsure(watch.minion);
            } else if (!suspects.contains(watch)) {
                watch(watch.minion);
            }
        }
    }

    /** Does nothing while the job may still be on its way, or is already known to have ended. */
    void stop(Minion minion, Reason why) {
        Watch watch = watches.get(minion);
        if (watch != null && !watch.unsure && watch.trimmed == null && minion.mayBeStopped()) {
            scene.roster.hold(minion, Phase.STOPPING, why);
            watch(minion);
        }
    }

    /** Asks a restarting minion at once: it has just shown a sign of life. */
    void hurry(Minion minion) {
        Watch watch = watches.get(minion);
        if (watch != null && watch.restarts && !suspects.contains(watch)) {
            probes.askAt(watch, scene.now);
        }
    }

    void restartOverdue(Minion minion) {
        Watch watch = requireNonNull(watches.get(minion));
        if (watch.overdue) {
            String limit = Text.seconds(requireNonNull(scene.stepOf(minion).restartTimeout()));
            suspect(
                    watch,
                    Reason.Code.RESTART_TIMEOUT.because("It did not answer as a new process within " + limit + "."));
        } else {
            watch.overdue = true;
            probes.askAt(watch, scene.now);
        }
    }

    void decide() {
        probes.decide();
    }

    boolean owns(Jid jid) {
        return probes.find(jid) != null;
    }

    /** A minion that must be asked before its next job, and may not be, goes to {@code unaskable}. */
    void published(Publish piece, PublishResult result, BiConsumer<Minion, Reason> unaskable) {
        Probes.Probe probe = probes.replied(piece, result);
        for (MinionId name : piece.target().names()) {
            Watch watch = probe.watches().get(name);
            if (watch == null || !isCurrent(watch)) {
                continue;
            }
            if (result instanceof PublishResult.Accepted) {
                asked(watch, probe);
            } else if (result instanceof Failure failure && failure.kind() == Failure.Kind.REFUSED) {
                refused(watch.minion, probe.question(), failure.reason(), unaskable);
            }
        }
    }

    private void asked(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        if (minion.phase == Phase.STOPPING && !deadlines.isSet(Deadlines.Kind.ANSWER, minion)) {
            deadlines.set(Deadlines.Kind.ANSWER, minion, scene.now.plus(timeouts.lostAfter()));
        }
        if (watch.overdue && !deadlines.isSet(Deadlines.Kind.RESTART, minion)) {
            deadlines.set(Deadlines.Kind.RESTART, minion, scene.now.plus(timeouts.probeInterval()));
        }
        if (watch.hasAnswered(probe.jid())) {
            return;
        }
        probes.askFrom(watch, scene.now.plus(timeouts.probeInterval()));
        if (watch.restarts && minion.isAtWork()) {
            return;
        }
        Duration left = timeouts.lostAfter().minus(watch.silence);
        watch.silence = watch.silence.plus(timeouts.probeInterval());
        if (!watch.unsure
                && left.compareTo(timeouts.probeInterval()) <= 0
                && !deadlines.isSet(Deadlines.Kind.ANSWER, minion)) {
            deadlines.set(Deadlines.Kind.ANSWER, minion, scene.now.plus(left));
        }
    }

    private void refused(Minion minion, Question question, Reason why, BiConsumer<Minion, Reason> unaskable) {
        if (question.isSignal()) {
            scene.roster.hold(minion, Phase.SENT, why.and("The job runs on, and keeps its slot."));
        } else {
            scene.stopBecause(why);
            if (minion.phase == Phase.CHECKING) {
                unaskable.accept(minion, why);
            }
        }
    }

    /** What an answer to a probe has shown, where others must act on it. */
    enum Finding {
        NOTHING,
        HAS_ITS_JOB,
        RESTARTED,
        UNIDENTIFIABLE
    }

    Finding answered(Jid jid, MinionId name, JobReturn answer) {
        Probes.Probe probe = requireNonNull(probes.find(jid));
        Watch watch = probe.watches().get(name);
        if (watch == null || !isCurrent(watch) || watch.hasAnswered(jid) || watch.trimmed != null) {
            return Finding.NOTHING;
        }
        Minion minion = watch.minion;
        watch.lastAnswered = jid;
        watch.silence = Duration.ZERO;
        if (minion.phase != Phase.STOPPING) {
            deadlines.clear(Deadlines.Kind.ANSWER, minion);
        }
        if (probe.question().kind() == Question.Kind.IDENTITY) {
            return identified(watch, probe, Incarnation.from(answer));
        }
        if (probe.question().kind() == Question.Kind.PING) {
            checked(minion);
        } else if (probe.question().isSignal()) {
            watch.signalled = true;
            watch.signalDue = false;
            probes.askAt(watch, scene.now);
        } else if (!(answer.value() instanceof Map<?, ?> job)) {
            probes.askFrom(watch, scene.now.plus(timeouts.lostAfter())); // an error: alive, but no word on the job
        } else if (job.isEmpty()) {
            gone(watch, probe);
        } else {
            running(watch, probe);
            return Finding.HAS_ITS_JOB;
        }
        return Finding.NOTHING;
    }

    private void checked(Minion minion) {
        release(minion);
        scene.health.vouchFor(minion);
        scene.roster.hold(minion, Phase.READY, null);
    }

    private Finding identified(Watch watch, Probes.Probe probe, @Nullable Incarnation now) {
        Minion minion = watch.minion;
        if (minion.phase == Phase.CHECKING) {
            if (now == null) {
                return Finding.UNIDENTIFIABLE;
            }
            minion.before = now;
            checked(minion);
        } else if (now != null && !watch.unsure && now.follows(requireNonNull(minion.before))) {
            // While the job may still be on its way, a restart could be somebody else's.
            scene.health.vouchFor(minion);
            return Finding.RESTARTED;
        } else {
            probes.askFrom(watch, probe.sentAt().plus(timeouts.probeInterval()));
        }
        return Finding.NOTHING;
    }

    private void running(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        if (!minion.seenRunning) {
            minion.seenRunning = true;
            scene.roster.touch(minion);
        }
        watch.timesGone = 0;
        Duration pause = timeouts.probeInterval();
        if (minion.phase == Phase.STOPPING) {
            watch.signalDue = true;
        } else {
            suspects.remove(watch);
            watch.suspicion = null;
            pause = pause.multipliedBy(1L << Math.min(watch.timesRunning++, 10));
            pause = pause.compareTo(timeouts.lostAfter()) < 0 ? pause : timeouts.lostAfter();
        }
        probes.askFrom(watch, probe.sentAt().plus(pause));
    }

    /** Once is no proof: a job that is starting, or sending its return, is not listed. */
    private void gone(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        boolean stopping = minion.phase == Phase.STOPPING;
        if (!watch.unsure && ++watch.timesGone >= 2) {
            suspect(watch, stopping ? requireNonNull(minion.reason) : minion.seenRunning ? GONE : NEVER_SEEN);
        } else if (stopping) {
            probes.askAt(watch, scene.now.plus(AFTER_A_SIGNAL));
        } else {
            probes.askFrom(watch, probe.sentAt().plus(timeouts.probeInterval()));
        }
    }

    void lost(Minion minion) {
        Watch watch = watches.get(minion);
        if (watch != null) {
            String time = Text.seconds(timeouts.lostAfter());
            suspect(
                    watch,
                    minion.phase == Phase.STOPPING
                            ? requireNonNull(minion.reason).and("It was not seen to end within " + time + ".")
                            : Reason.Code.LOST.because("The minion answered no probe for " + time + "."));
        }
    }

    /** Holds a trimmed return back until the job cache has been asked for the whole. */
    void holdTrimmed(Minion minion, JobReturn trimmed) {
        minion.slice = 0; // it has returned, so the fate of its slice no longer concerns it
        Watch watch = begin(minion, false);
        watch.trimmed = trimmed;
        suspects.add(watch);
    }

    private void suspect(Watch watch, Reason suspicion) {
        watch.suspicion = suspicion;
        suspects.add(watch);
        probes.stopAsking(watch);
    }

    private boolean isCurrent(Watch watch) {
        return watch.equals(watches.get(watch.minion));
    }

    /** The minions that only the job cache can still speak for. */
    Set<Watch> suspects() {
        return suspects;
    }
}
