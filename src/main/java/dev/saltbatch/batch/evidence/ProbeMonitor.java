package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.Deadlines;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Timeouts;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches the minions that hold a slot, has them asked in time, and draws the conclusions from their silence. */
public final class ProbeMonitor {
    private static final int RECOUNTS = 2;
    private static final Duration AFTER_SIGN_IN = Duration.ofSeconds(1);

    final Timeouts timeouts;
    final ProbeSender sender;

    private final Steering steering;
    private final MasterLink link;
    private final Deadlines deadlines;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Map<Minion, Watch> watches = new LinkedHashMap<>();
    private final Set<Watch> suspects = new LinkedHashSet<>();
    private final Set<Watch> concluded = new LinkedHashSet<>();

    /** A refused question is not asked again: the master logs each refusal, and puts it on its bus. */
    private final Map<Question.Kind, Reason> refusals = new EnumMap<>(Question.Kind.class);

    public ProbeMonitor(
            Timeouts timeouts,
            Steering steering,
            MasterLink link,
            Deadlines deadlines,
            PendingEffects pending,
            BatchTime time) {
        this.steering = steering;
        this.link = link;
        this.deadlines = deadlines;
        this.pending = pending;
        this.time = time;
        this.timeouts = timeouts;
        this.sender = new ProbeSender(timeouts, link, pending, time);
    }

    /** Why a minion at work is waited for, if no live peer reaches one. */
    @Nullable
    Reason whyCutOff() {
        return !link.routes().anyAway()
                ? null
                : watches.values().stream()
                        .filter(watch -> watch.isCutOff && link.routes().isCutOff(watch.job.worker()))
                        .findFirst()
                        .map(watch ->
                                Reason.Code.PEER_AWAY.because(link.routes().whoIsAway() + ", and no other reaches "
                                        + watch.job.worker() + ". Its slot is kept until it answers."))
                        .orElse(null);
    }

    Watch watch(Minion minion) {
        return schedule(begin(minion, false));
    }

    void watchUnsure(Minion minion) {
        schedule(begin(minion, true));
    }

    @Nullable
    Watch find(Minion minion) {
        return watches.get(minion);
    }

    private Watch begin(Minion minion, boolean unsure) {
        release(minion);
        var watch = new Watch(minion, unsure, timeouts.lostAfter(), time.now());
        watches.put(minion, watch);
        return watch;
    }

    private Watch schedule(Watch watch) {
        Minion minion = watch.minion;
        watch.peerWasAway |=
                minion.isAtWork() && link.routes().isAway(watch.job.delivery().peer());
        watch.polls |= watch.peerWasAway || link.routes().isCutOff(watch.job.worker());
        if (watch.unsure || watch.isFetching() || minion.slotUse() != SlotUse.SENT) {
            sender.askAt(watch, time.now());
            return watch;
        }
        if (watch.wait.isShortened() || watch.polls) {
            sender.askAt(watch, time.now());
        } else {
            sender.askFrom(watch, minion.job().since().plus(timeouts.firstProbe()));
        }
        if (watch.awaitsRestart()) {
            // A minion that we have only just begun to hear again gets the time to answer that any other does.
            Instant earliest = minion.job().since().equals(time.now())
                    ? time.now()
                    : time.now().plus(watch.wait.of(timeouts.lostAfter()));
            Instant due = minion.job().since().plus(requireNonNull(watch.step.restartTimeout()));
            deadlines.set(Deadlines.Kind.RESTART, minion, Collections.max(List.of(due, earliest)));
        } else if (watch.step.jobTimeout() != null && minion.job().mayBeStopped()) {
            deadlines.set(Deadlines.Kind.JOB, minion, minion.job().since().plus(watch.step.jobTimeout()));
        }
        return watch;
    }

    public void release(Minion minion) {
        Watch watch = watches.remove(minion);
        if (watch != null) {
            suspects.remove(watch);
            concluded.remove(watch);
            stopWaiting(watch);
        }
    }

    /** The minion has answered the question that came before its job. */
    void checked(Minion minion) {
        release(minion);
        link.vouchFor(minion.job().worker());
        minion.job().becomeReady();
    }

    private void stopWaiting(Watch watch) {
        sender.stopAsking(watch);
        EnumSet.allOf(Deadlines.Kind.class).forEach(kind -> deadlines.clear(kind, watch.minion));
    }

    /** We may not have heard them, after a gap in the stream or a failed call. Complete evidence stands. */
    void listenAnew(boolean callFailed) {
        for (Watch watch : watches.values()) {
            watch.job.mayHaveMissedEvents();
            if (suspects.contains(watch) || concluded.contains(watch)) {
                continue;
            }
            if (callFailed) {
                watch.wait.reset();
            } else {
                watch.wait.gap(time.now());
            }
            if (watch.isFetching() && !callFailed && ++watch.recounts > RECOUNTS) {
                conclude(watch); // the kept return may be binary, and be what breaks the stream
                continue;
            }
            if (callFailed || (watch.timesGone > 0 && watch.recounts++ < RECOUNTS)) {
                watch.timesGone = 0;
            }
            watch.dropCheck();
            watch.silence = Duration.ZERO;
            watch.overdue &= watch.wait.isShortened();
            stopWaiting(watch);
            schedule(watch);
        }
    }

    /** Does nothing while the job may still be on its way, or is already known to have ended. */
    public void stop(Minion minion, Reason why) {
        Watch before = watches.get(minion);
        if (before == null
                || before.unsure
                || before.isFetching()
                || !minion.job().mayBeStopped()) {
            return;
        }
        Reason refusal = refusals.getOrDefault(Question.Kind.MULTIPROCESSING, refusals.get(Question.Kind.TERM));
        if (refusal != null) {
            keepRunning(minion, refusal);
            return;
        }
        minion.job().beginStopping(why);
        Watch watch = watch(minion);
        watch.busyAt = before.busyAt;
        watch.mayBeSignalled = false;
    }

    /** Gives up stopping the job, and goes back to waiting for its end. */
    void cannotStop(Minion minion, Reason why) {
        keepRunning(minion, why);
        watch(minion);
    }

    private void keepRunning(Minion minion, Reason why) {
        minion.job().giveUpStopping(why.and("The job runs on, and keeps its slot."));
        pending.warn(
                "The job on " + minion.job().worker() + " could not be stopped, and was left to finish. " + why.text());
    }

    /** Asks a restarting minion at once: it has just shown a sign of life. */
    void hurry(Minion minion) {
        Watch watch = watches.get(minion);
        if (watch != null && watch.awaitsRestart() && !suspects.contains(watch)) {
            sender.ask(watch, Question.Kind.PID);
        }
    }

    /** Its worker has signed in, perhaps at another peer. It takes jobs a moment later. */
    void signedIn(Watch watch) {

        boolean wasChecking = watch.check != null;
        watch.dropCheck();
        if ((watch.polls || wasChecking) && isCurrent(watch) && !suspects.contains(watch)) {
            sender.askAt(watch, time.now().plus(AFTER_SIGN_IN));
        }
    }

    /** A minion that should have restarted, and has not, may never have got the job. */
    void seekJob(Watch watch) {
        watch.seeksJob = true;
        deadlines.clear(Deadlines.Kind.RESTART, watch.minion);
        sender.ask(watch, Question.Kind.FIND_JOB);
    }

    void restarted(Watch watch) {
        watch.restarted = true;
        acquit(watch);
        deadlines.clear(Deadlines.Kind.RESTART, watch.minion);
    }

    void restartOverdue(Minion minion) {
        Watch watch = requireNonNull(watches.get(minion));
        if (watch.overdue) {
            notRestarted(watch);
        } else {
            watch.overdue = true;
            hurry(minion);
        }
    }

    void notRestarted(Watch watch) {
        String limit = Text.seconds(requireNonNull(watch.step.restartTimeout()));
        suspect(
                watch,
                Reason.Code.RESTART_TIMEOUT.because("It did not answer "
                        + (watch.step.reboots() ? "after a new boot" : "as a new process") + " within " + limit + "."));
    }

    /** A minion that must be asked before its next job, and may not be, goes to {@code unaskable}. */
    void published(Publish piece, PublishResult result, BiConsumer<Minion, Reason> unaskable) {
        ProbeSender.Probe probe = sender.replied(piece, result);
        for (MinionId name : piece.target().names()) {
            Watch watch = probe.watches().get(name);
            if (watch == null || !isCurrent(watch)) {
                continue;
            }
            if (result instanceof PublishResult.Accepted) {
                asked(watch, probe);
            } else if (result instanceof CallFailure failure && failure.kind() == CallFailure.Kind.REFUSED) {
                refused(watch, probe.question().kind(), failure.reason(), unaskable);
            }
        }
    }

    private void asked(Watch watch, ProbeSender.Probe probe) {
        Minion minion = watch.minion;
        if (suspects.contains(watch)) {
            return;
        }
        if (link.routes().isCutOff(watch.job.worker()) && !steering.kills() && !watch.hasAnswered(probe.jid())) {
            watch.isCutOff = probe.jid().equals(watch.lastAsked)
                    ? watch.isCutOff
                    : watch.lastAsked != null && !watch.hasAnswered(watch.lastAsked);
            watch.lastAsked = probe.jid();
            sender.askAfter(watch, time.now()); // that is our outage, so its silence does not count
            return;
        }
        if (watch.overdue && watch.awaitsRestart() && !deadlines.isSet(Deadlines.Kind.RESTART, minion)) {
            deadlines.set(Deadlines.Kind.RESTART, minion, time.now().plus(watch.wait.of(timeouts.probeInterval())));
        }
        if (watch.hasAnswered(probe.jid())) {
            return;
        }
        watch.wait.asked(time.now());
        sender.askAfter(watch, time.now());
        if (watch.awaitsRestart()) {
            return;
        }
        Duration patience = watch.isFetching() ? timeouts.probeInterval().multipliedBy(2) : timeouts.lostAfter();
        Duration left = watch.wait.of(patience).minus(watch.silence);
        watch.silence = watch.silence.plus(sender.intervalOf(watch));
        if (!watch.unsure
                && left.compareTo(sender.intervalOf(watch)) <= 0
                && !deadlines.isSet(Deadlines.Kind.ANSWER, minion)) {
            deadlines.set(Deadlines.Kind.ANSWER, minion, time.now().plus(left));
        }
    }

    private void refused(Watch watch, Question.Kind question, Reason why, BiConsumer<Minion, Reason> unaskable) {
        (question.asksForKept()
                        ? Stream.of(Question.Kind.values()).filter(Question.Kind::asksForKept)
                        : Stream.of(question))
                .forEach(kind -> refusals.put(kind, why));
        switch (question) {
            case MULTIPROCESSING, TERM, KILL -> cannotStop(watch.minion, why);
            case KEPT_RETURN -> conclude(watch);
            case KEPT_WITNESS -> sender.ask(watch, watch.check == null ? Question.Kind.FIND_JOB : Question.Kind.PING);
            case RUNNING_JOBS, KEPT_SO_FAR -> sender.ask(watch, Question.Kind.FIND_JOB);
            case GRAINS_CACHE -> sender.ask(watch, Question.Kind.UPTIME);
            default -> {
                steering.stopBecause(why);
                if (watch.minion.slotUse() == SlotUse.CHECKING) {
                    unaskable.accept(watch.minion, why);
                }
            }
        }
    }

    @Nullable
    Reason refusalOf(Question.Kind question) {
        return refusals.get(question);
    }

    /** The watch that an answer concerns, unless the answer is a repeat or out of date. */
    @Nullable
    Watch awaiting(ProbeSender.Probe probe, MinionId name) {
        Watch watch = probe.watches().get(name);
        boolean wanted = watch != null
                && isCurrent(watch)
                && !watch.hasAnswered(probe.jid())
                && watch.isFetching() == (probe.question().kind() == Question.Kind.KEPT_RETURN);
        return wanted ? watch : null;
    }

    /** Ends a minion's silence. */
    void answered(Watch watch, ProbeSender.Probe probe) {
        watch.lastAnswered = probe.jid();
        watch.answers++;
        watch.silence = Duration.ZERO;
        watch.answeredError = false;
        watch.isCutOff = false;
        watch.wait.reset();
        deadlines.clear(Deadlines.Kind.ANSWER, watch.minion);
    }

    void lost(Minion minion) {
        Watch watch = watches.get(minion);
        if (watch != null && watch.isFetching()) {
            conclude(watch);
        } else if (watch != null) {
            String length = Text.seconds(timeouts.lostAfter());
            suspect(
                    watch,
                    link.withPeersAway(Reason.Code.LOST.because(
                            watch.answeredError
                                    ? "For " + length
                                            + " the minion answered probes only with errors, as it does in minion_blackout. The job may still be running."
                                    : "The minion answered no probe for " + length + ".")));
        }
    }

    void acquit(Watch watch) {
        suspects.remove(watch);
        watch.suspicion = null;
        watch.jobGone = false;
    }

    void suspect(Watch watch, Reason suspicion) {
        watch.dropCheck();
        watch.suspicion = suspicion;
        suspects.add(watch);
        sender.stopAsking(watch);
    }

    /** Holds back a return that the job cache cut short, until the minion has been asked for the whole. */
    void fetchWhole(Minion minion, JobReturn trimmed) {
        Watch watch = watches.get(minion);
        if (watch == null || watch.trimmed == null) {
            watch = begin(minion, false);
            watch.trimmed = trimmed;
            fetch(watch);
        }
    }

    /** The last place to look for a return is the minion itself. */
    void fetch(Watch watch) {
        watch.dropCheck();
        suspects.remove(watch);
        stopWaiting(watch);
        watch.next = Question.Kind.KEPT_RETURN;
        watch.silence = Duration.ZERO;
        watch.recounts = 0;
        if (refusals.containsKey(watch.next)) {
            conclude(watch);
        } else {
            sender.askAt(watch, time.now());
        }
    }

    /** There is nothing more to find out. */
    void conclude(Watch watch) {
        suspects.remove(watch);
        stopWaiting(watch);
        concluded.add(watch);
    }

    List<Watch> takeConcluded() {
        List<Watch> taken = List.copyOf(concluded);
        concluded.clear();
        return taken;
    }

    boolean isCurrent(Watch watch) {
        return watch.equals(watches.get(watch.minion)) && !concluded.contains(watch);
    }

    /** The minions that only the job cache can still speak for. */
    Set<Watch> suspects() {
        return suspects;
    }
}
