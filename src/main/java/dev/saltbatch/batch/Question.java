package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a probe asks. Each question is one function: a list of functions breaks a state run that starts beside it.
 *
 * @param job the JID that it is about
 */
record Question(Kind kind, @Nullable Jid job) {
    enum Kind {
        PING,
        PID,
        UPTIME,
        FIND_JOB,
        /** Which jobs run, since Salt does not list one that waits behind another state run. */
        RUNNING_JOBS,
        /** Whether jobs are processes of their own, which may be signalled. */
        MULTIPROCESSING,
        TERM,
        KILL,
        /** The return that a minion with {@code cache_jobs} has kept. */
        KEPT_RETURN;

        /** Whether a batch can go on if its account may not ask this. */
        boolean isOptional() {
            return compareTo(RUNNING_JOBS) >= 0;
        }

        boolean isSignal() {
            return this == TERM || this == KILL;
        }
    }

    static Question about(Kind kind, @Nullable Jid job) {
        return new Question(kind, kind == Kind.FIND_JOB || kind == Kind.KEPT_RETURN || kind.isSignal() ? job : null);
    }

    Call call() {
        return switch (kind) {
            case PING -> Call.of(Call.PING);
            case PID -> Incarnation.PID;
            case UPTIME -> Incarnation.UPTIME;
            case FIND_JOB -> aboutJob(Call.FIND_JOB);
            case RUNNING_JOBS -> Call.of(Call.RUNNING_JOBS);
            case MULTIPROCESSING -> Call.of(Call.GET_CONFIG, "multiprocessing");
            case TERM -> aboutJob(Call.TERM_JOB);
            case KILL -> aboutJob(Call.KILL_JOB);
            case KEPT_RETURN -> aboutJob(Call.FIND_CACHED_JOB);
        };
    }

    private Call aboutJob(String function) {
        return Call.of(function, requireNonNull(job).value());
    }
}
