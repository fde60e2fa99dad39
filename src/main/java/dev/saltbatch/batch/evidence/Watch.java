package dev.saltbatch.batch.evidence;

import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.time.WaitAcrossGaps;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the probes have shown about one minion since it was last given something to do. Never stored. */
final class Watch {
    final Minion minion;
    final Job job;
    final Step step;

    /** Its publish may still be on its way, so neither silence nor "not running" counts against it. */
    final boolean unsure;

    final WaitAcrossGaps wait;

    Question.Kind next;

    @Nullable
    Jid lastAnswered;

    @Nullable
    Jid lastAsked;

    int answers;

    /** Grows only with probes that the master took, so that no outage of the master adds to it. */
    Duration silence = Duration.ZERO;

    /** Whether an error has come in place of an answer during this silence. */
    boolean answeredError;

    int timesRunning;
    int timesGone;

    /** How often a gap has made the count of {@link #timesGone} begin anew. */
    int recounts;

    /** The last time that another state run may have been at work on the minion. */
    Instant busyAt;

    boolean waitsOnMinion;

    /** When a signal first reached its job. */
    @Nullable
    Instant signalledAt;

    boolean sentKill;

    /** Whether a signal may have reached its job, perhaps from an earlier owner. */
    boolean mayBeSignalled;

    /** Its {@code restart_timeout} is over, and it is asked one last time. */
    boolean overdue;

    /** Another pid that it has answered with once. */
    @Nullable
    Long newPid;

    /** It has answered as a new process, or after a new boot. */
    boolean restarted;

    /** Probes have shown that the job is neither running nor waiting. */
    boolean jobGone;

    /** What to record if no return can be found. */
    @Nullable
    Reason suspicion;

    /** Whether the job cache, which has no return of this job, was shown to keep returns. */
    boolean cacheKeepsReturns;

    /** A return that the job cache gave cut short, kept while the minion is asked for the whole. */
    @Nullable
    JobReturn trimmed;

    /** A peer has been away, so its return may never come, and only probes tell of its end. */
    boolean polls;

    /** The peer that was to take its job has been away. It may only be frozen, and publish the job when it wakes. */
    boolean peerWasAway;

    /** Whether it has left a probe unanswered while a peer that may be its way to us was away. */
    boolean isCutOff;

    /** Whether it has been asked for a kept return since the job was last seen. */
    boolean wasAskedForReturn;

    /** Its publish is in doubt, and it has said more than once that it does not run the job. */
    boolean isNotAtWorkSoFar;

    /** Its step restarts it, and it is asked whether it has the job at all. That is done once. */
    boolean seeksJob;

    boolean hasSoughtJob;

    MasterRecord masterRecord = MasterRecord.NO_HELP;

    WitnessCheck.@Nullable Progress check;

    int checks;

    /** It is the process that the job was sent to, and would drop a JID that it has had since. */
    boolean remembersWitness;

    /** Its own job cache still has the return of the witness. */
    boolean keepsWitness;

    /** It has {@code cache_jobs}, and has said that it has nothing under the job's JID. */
    boolean keepsNoReturn;

    Watch(Minion minion, boolean unsure, Duration lostAfter, Instant now) {
        this.minion = minion;
        this.job = minion.job();
        this.step = job.step();
        this.unsure = unsure;
        this.wait = new WaitAcrossGaps(lostAfter);
        this.busyAt = now;
        this.mayBeSignalled = isStopping();
        this.next = isStopping()
                ? Question.Kind.MULTIPROCESSING
                : step.restarts() && !unsure
                        ? Question.Kind.PID
                        : minion.slotUse() == SlotUse.CHECKING ? Question.Kind.PING : Question.Kind.FIND_JOB;
    }

    Question question() {
        return Question.about(next, job.jid(), check == null ? null : check.witness);
    }

    void dropCheck() {
        next = check == null ? next : Question.Kind.FIND_JOB;
        check = null;
    }

    /** Whether the master is known not to have published its job. */
    boolean masterLacksJob() {
        return masterRecord != MasterRecord.NO_HELP;
    }

    /**
     * Whether its job, which it is not running, has never begun. That takes two of three: the master has not published it, the process
     * is the same, and the minion keeps returns and has none. Each of them alone can mislead.
     */
    boolean hasNeverBegun() {
        return jobGone
                && job.mayBeLost()
                && !restarted
                && !mayArriveAfterRestart()
                && (remembersWitness
                        ? masterLacksJob() || (keepsWitness && keepsNoReturn)
                        : masterRecord == MasterRecord.NEVER_PUBLISHED && keepsNoReturn);
    }

    /** A second copy is safe only while the worker drops the first, and a restart ends that. */
    private boolean mayArriveAfterRestart() {
        return peerWasAway && !masterLacksJob() && job.restartsWorkerFromHereOn();
    }

    boolean isStopping() {
        return minion.slotUse() == SlotUse.STOPPING;
    }

    /** Its step restarts it, so silence is expected, and only a new process is news. */
    boolean awaitsRestart() {
        return step.restarts() && minion.slotUse() == SlotUse.SENT && !unsure && !restarted && !seeksJob;
    }

    /** Its job has ended, and it is asked for the return that it may have kept. */
    boolean isFetching() {
        return next == Question.Kind.KEPT_RETURN;
    }

    boolean hasAnswered(Jid probe) {
        return lastAnswered != null && lastAnswered.compareTo(probe) >= 0;
    }
}
