package dev.saltbatch.batch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the probes have shown about one minion since it was last given something to do. Never stored. */
final class Watch {
    final Minion minion;

    /** Its publish may still be on its way, so neither silence nor "not running" counts against it. */
    final boolean unsure;

    /** Its step restarts it, so silence is expected, and only a new process is news. */
    final boolean restarts;

    /** Its {@code restart_timeout} is over, and it is asked one last time. */
    boolean overdue;

    /** Grows only with probes that the master took, so that no outage of the master adds to it. */
    Duration silence = Duration.ZERO;

    int timesRunning;
    int timesGone;
    boolean signalled;
    boolean signalDue;

    @Nullable
    Jid lastAnswered;

    /** What to record if the job cache holds no return either. */
    @Nullable
    Reason suspicion;

    /** A return that came cut short, kept while the whole is looked for. */
    @Nullable
    JobReturn trimmed;

    Watch(Minion minion, boolean unsure, Step step) {
        this.minion = minion;
        this.unsure = unsure;
        this.restarts = step.restarts() && minion.phase != Phase.STOPPING;
        this.signalDue = minion.phase == Phase.STOPPING;
    }

    Question question() {
        if (restarts) {
            return new Question(Question.Kind.IDENTITY, null);
        }
        if (minion.phase == Phase.CHECKING) {
            return new Question(Question.Kind.PING, null);
        }
        Question.Kind signal = signalled ? Question.Kind.KILL : Question.Kind.TERM;
        return new Question(signalDue ? signal : Question.Kind.FIND, minion.jid);
    }

    boolean hasAnswered(Jid probe) {
        return lastAnswered != null && lastAnswered.compareTo(probe) >= 0;
    }
}
