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

/** Watches the minions that hold a slot, has them asked in time, and draws the conclusions from their silence. */
final class Prober {

    private final Scene scene;
    private final Deadlines deadlines;
    private final Probes probes;
    private final Timeouts timeouts;
    private final Map<Minion, Watch> watches = new LinkedHashMap<>();
    private final Set<Watch> suspects = new LinkedHashSet<>();

    Prober(Scene scene, Deadlines deadlines, Probes probes) {
        this.scene = scene;
        this.deadlines = deadlines;
        this.probes = probes;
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

    /** Ends a minion's silence. Returns its watch, unless the answer is a repeat or out of date. */
    @Nullable
    Watch answered(Probes.Probe probe, MinionId name) {
        Watch watch = probe.watches().get(name);
        if (watch == null || !isCurrent(watch) || watch.hasAnswered(probe.jid()) || watch.trimmed != null) {
            return null;
        }
        watch.lastAnswered = probe.jid();
        watch.silence = Duration.ZERO;
        if (watch.minion.phase != Phase.STOPPING) {
            deadlines.clear(Deadlines.Kind.ANSWER, watch.minion);
        }
        return watch;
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

    void acquit(Watch watch) {
        suspects.remove(watch);
        watch.suspicion = null;
    }

    void suspect(Watch watch, Reason suspicion) {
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
