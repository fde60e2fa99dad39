package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Timeouts;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads the answers that tell whether a job is running, waiting on its minion, or gone.
 *
 * <p>A state run that waits behind another has no process, and Salt does not list it. The minion starts it as soon as no
 * state run is at work. So it is gone only once the minion has had none for a while.
 */
record JobAnswers(
        ProbeMonitor probeMonitor,
        ProbeSender probeSender,
        WitnessCheck witnessCheck,
        Timeouts timeouts,
        BatchTime time) {
    private static final Duration SOON = Duration.ofSeconds(1);

    /** Longer than a minion takes from the end of one queued state run to the start of the next. */
    private static final Duration QUEUE_MOVES_WITHIN = Duration.ofSeconds(10);

    /** How long a job with {@code queue} is waited for if the account may not see what it waits behind. */
    private static final Duration UNSEEN_QUEUE = Duration.ofHours(1);

    private static final String WAITS = "The job waits on the minion behind another state run.";

    /** Takes one job or a list of jobs, and returns whether the minion's own is among them. */
    boolean weigh(Watch watch, ProbeSender.Probe probe, Object answer) {
        if (answer instanceof Map<?, ?> job) {
            if (job.isEmpty()) {
                notFound(watch, probe);
            } else if (Objects.equals(job.get("queued"), true)) {
                waiting(watch, probe, WAITS);
            } else {
                running(watch, probe);
            }
            return !job.isEmpty();
        }
        boolean busy = false;
        for (Object item : (List<?>) answer) {
            if (item instanceof Map<?, ?> job) {
                if (String.valueOf(watch.job.jid()).equals(job.get("jid"))) {
                    running(watch, probe);
                    return true;
                }
                busy |= Call.isStateRun(job.get("fun"));
            }
        }
        if (busy) {
            waiting(watch, probe, WAITS);
        } else if (!asksForReturn(watch)) {
            absent(watch, probe, true);
        }
        return false;
    }

    private void notFound(Watch watch, ProbeSender.Probe probe) {
        Reason refusal = probeMonitor.refusalOf(Question.Kind.RUNNING_JOBS);
        if (asksForReturn(watch)) {
            return;
        }
        if (watch.unsure) {
            watch.isNotAtWorkSoFar = ++watch.timesGone >= 2 || watch.isNotAtWorkSoFar;
            if (watch.isNotAtWorkSoFar && watch.job.mayBeStopped()) {
                watch.job.explainWork(OpenSlices.SETTLING);
            }
            askAgain(watch, probe, !watch.isNotAtWorkSoFar);
        } else if (refusal == null && watch.step.call().mayWaitOnMinion()) {
            probeSender.ask(watch, Question.Kind.RUNNING_JOBS);
        } else if (refusal != null
                && mayWaitUnseen(watch)
                && time.now().isBefore(watch.job.since().plus(UNSEEN_QUEUE))) {
            waiting(
                    watch,
                    probe,
                    "The job may be waiting on the minion, so it keeps its slot for an hour. " + refusal.text());
        } else {
            absent(watch, probe, false);
        }
    }

    /** If the return may have been lost, the minion's own copy is the quickest end to the wait. */
    private boolean asksForReturn(Watch watch) {
        if (watch.wasAskedForReturn
                || !watch.job.isInDoubt()
                || watch.isStopping()
                || watch.restarted
                || probeMonitor.refusalOf(Question.Kind.KEPT_SO_FAR) != null) {
            return false;
        }
        watch.wasAskedForReturn = true;
        probeSender.ask(watch, Question.Kind.KEPT_SO_FAR);
        return true;
    }

    private boolean mayWaitUnseen(Watch watch) {
        return watch.step.call().asksToQueue()
                && watch.signalledAt == null
                && probeMonitor.refusalOf(Question.Kind.RUNNING_JOBS) != null;
    }

    private void running(Watch watch, ProbeSender.Probe probe) {
        Minion minion = watch.minion;
        minion.job().seeRunning();
        boolean waited = watch.waitsOnMinion;
        stillThere(watch, false);
        if (watch.seeksJob) {
            probeMonitor.conclude(watch);
            return;
        }
        if (watch.isStopping()) {
            minion.job().explainWork(StopReasons.of(watch));
            signal(watch, probe, waited);
            return;
        }
        if (minion.hasReason(Reason.Code.WAITING_ON_MINION) || minion.hasReason(Reason.Code.DELIVERY_UNKNOWN)) {
            minion.job().explainWork(null);
        }
        watch.next = Question.Kind.FIND_JOB;
        if (watch.polls) {
            probeSender.askAfter(watch, probe.sentAt());
            return;
        }
        Duration pause = timeouts.probeInterval().multipliedBy(1L << Math.min(watch.timesRunning++, 10));
        probeSender.askFrom(watch, probe.sentAt().plus(Collections.min(List.of(pause, timeouts.lostAfter()))));
    }

    private void signal(Watch watch, ProbeSender.Probe probe, boolean atOnce) {
        Instant first = watch.signalledAt;
        if (first != null && watch.sentKill && !time.now().isBefore(first.plus(timeouts.lostAfter()))) {
            probeMonitor.suspect(
                    watch,
                    StopReasons.of(watch)
                            .and("It was still running " + Text.seconds(timeouts.lostAfter())
                                    + " after the first signal."));
            return;
        }
        watch.next = first == null ? Question.Kind.TERM : Question.Kind.KILL;
        if (atOnce) {
            probeSender.askAt(watch, time.now());
        } else {
            askAgain(watch, probe, false);
        }
    }

    /** Salt answers a signal with an empty text if it found no process for it. */
    void signalled(Watch watch, Question.Kind signal, boolean reached) {
        if (reached) {
            watch.signalledAt = requireNonNullElse(watch.signalledAt, time.now());
            watch.sentKill |= signal == Question.Kind.KILL;
        }
        watch.mayBeSignalled = watch.signalledAt != null;
        probeSender.ask(watch, Question.Kind.FIND_JOB);
    }

    private void waiting(Watch watch, ProbeSender.Probe probe, String sentence) {
        stillThere(watch, true);
        watch.busyAt = time.now();
        if (watch.isStopping()) {
            watch.job.explainWork(StopReasons.of(watch).and(sentence).and("It is stopped as soon as it starts."));
        } else if (watch.job.mayBeStopped()) {
            watch.job.explainWork(Reason.Code.WAITING_ON_MINION.because(sentence));
        }
        askAgain(watch, probe, false);
    }

    private void stillThere(Watch watch, boolean waits) {
        probeMonitor.acquit(watch);
        watch.dropCheck();
        watch.wasAskedForReturn = false;
        watch.isNotAtWorkSoFar = false;
        watch.timesGone = 0;
        watch.recounts = 0;
        watch.waitsOnMinion = waits;
    }

    /** Once is no proof: a job that is starting, or sending its return, is not listed. */
    private void absent(Watch watch, ProbeSender.Probe probe, boolean mayWait) {
        boolean settled = !mayWait || !probe.sentAt().isBefore(watch.busyAt.plus(QUEUE_MOVES_WITHIN));
        if (++watch.timesGone >= (mayWait ? 3 : 2) && settled) {
            Reason reason = watch.isStopping() ? StopReasons.of(watch) : whyNoReturn(watch);
            witnessCheck.begin(watch, () -> {
                probeMonitor.suspect(
                        watch,
                        mayWaitUnseen(watch)
                                ? reason.and("It may still be waiting on the minion, and run later.")
                                : reason);
                watch.jobGone = true;
            });
        } else {
            askAgain(watch, probe, watch.isStopping() || watch.restarted);
        }
    }

    /** The minion may be about to start the next state run in its queue. */
    void otherStateRunEnded(Watch watch) {
        if (watch.next != Question.Kind.RUNNING_JOBS
                && !(watch.next == Question.Kind.FIND_JOB && watch.step.call().mayWaitOnMinion())) {
            return;
        }
        watch.busyAt = time.now();
        watch.timesGone = 0;
        if (watch.jobGone || watch.isStopping()) {
            probeMonitor.acquit(watch);
            probeSender.askAt(watch, time.now().plus(SOON));
        }
    }

    private static Reason whyNoReturn(Watch watch) {
        Minion minion = watch.minion;
        if (watch.restarted) {
            return Reason.Code.JOB_GONE.because(
                    "It has restarted, but the job may have failed while Saltbatch was not listening.");
        }
        if (minion.job().seenRunning()) {
            return Reason.Code.JOB_GONE.because(
                    "The job ran, and its result is lost: it was seen running and is gone, but no return came.");
        }
        String evidence;
        if (minion.hasReason(Reason.Code.DELIVERY_UNKNOWN)) {
            evidence = "The minion may never have got the job: it is not known whether the master took the publish.";
        } else if (minion.job().heardThroughout()) {
            evidence =
                    "The minion may never have got the job: the master took the publish, but nothing was heard of it, with no outage since.";
        } else {
            evidence =
                    "The job very likely ran, and its result is lost: the master took the publish, and there was an outage afterwards.";
        }
        return Reason.Code.DELIVERY_UNKNOWN.because(evidence + " It is not sent again.");
    }

    private void askAgain(Watch watch, ProbeSender.Probe probe, boolean soon) {
        if (soon) {
            probeSender.askAt(watch, time.now().plus(SOON));
        } else {
            probeSender.askAfter(watch, probe.sentAt());
        }
    }
}
