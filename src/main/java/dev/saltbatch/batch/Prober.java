package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        Duration limit = scene.stepOf(minion).jobTimeout();
        if (limit != null && minion.reason == null) {
            deadlines.set(Deadlines.Kind.JOB, minion, minion.since.plus(limit));
        }
    }

    void watchUnsure(Minion minion) {
        probes.askFrom(begin(minion, true), scene.now);
    }

    private Watch begin(Minion minion, boolean unsure) {
        release(minion);
        var watch = new Watch(minion, unsure);
        watches.put(minion, watch);
        return watch;
    }

    void release(Minion minion) {
        Watch watch = watches.remove(minion);
        if (watch != null) {
            suspects.remove(watch);
            probes.stopAsking(watch);
            deadlines.clear(Deadlines.Kind.ANSWER, minion);
            deadlines.clear(Deadlines.Kind.JOB, minion);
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

    void stop(Minion minion, Reason why) {
        scene.roster.hold(minion, Phase.STOPPING, why);
        watch(minion);
    }

    void decide() {
        probes.decide();
    }

    boolean owns(Jid jid) {
        return probes.find(jid) != null;
    }

    void published(Publish piece, PublishResult result) {
        Probes.Probe probe = probes.replied(piece, result);
        for (MinionId name : piece.target().names()) {
            Watch watch = probe.watches().get(name);
            if (watch == null || !isCurrent(watch)) {
                continue;
            }
            if (result instanceof PublishResult.Accepted) {
                asked(watch, probe);
            } else if (result instanceof Failure failure && failure.kind() == Failure.Kind.REFUSED) {
                refused(watch.minion, probe.question(), failure.reason());
            }
        }
    }

    private void asked(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        if (minion.phase == Phase.STOPPING && !deadlines.isSet(Deadlines.Kind.ANSWER, minion)) {
            deadlines.set(Deadlines.Kind.ANSWER, minion, scene.now.plus(timeouts.lostAfter()));
        }
        if (watch.hasAnswered(probe.jid())) {
            return;
        }
        probes.askFrom(watch, scene.now.plus(timeouts.probeInterval()));
        Duration left = timeouts.lostAfter().minus(watch.silence);
        watch.silence = watch.silence.plus(timeouts.probeInterval());
        if (!watch.unsure
                && left.compareTo(timeouts.probeInterval()) <= 0
                && !deadlines.isSet(Deadlines.Kind.ANSWER, minion)) {
            deadlines.set(Deadlines.Kind.ANSWER, minion, scene.now.plus(left));
        }
    }

    private void refused(Minion minion, Question question, Reason why) {
        if (question.isSignal()) {
            scene.roster.hold(minion, Phase.SENT, why.and("The job runs on, and keeps its slot."));
        } else {
            scene.stopBecause(why);
        }
    }

    /** Takes an answer to a probe. Returns the minion if the answer shows that it has its job. */
    @Nullable
    Minion answered(Jid jid, MinionId name, JobReturn answer) {
        Probes.Probe probe = requireNonNull(probes.find(jid));
        Watch watch = probe.watches().get(name);
        if (watch == null || !isCurrent(watch) || watch.hasAnswered(jid) || watch.trimmed != null) {
            return null;
        }
        Minion minion = watch.minion;
        watch.lastAnswered = jid;
        watch.silence = Duration.ZERO;
        if (minion.phase != Phase.STOPPING) {
            deadlines.clear(Deadlines.Kind.ANSWER, minion);
        }
        if (probe.question().kind() == Question.Kind.PING) {
            release(minion);
            scene.health.vouchFor(minion);
            scene.roster.hold(minion, Phase.READY, null);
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
            return minion;
        }
        return null;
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
