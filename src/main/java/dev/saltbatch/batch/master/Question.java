package dev.saltbatch.batch.master;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.ProcessIdentity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a probe asks. Each question is one function: a list of functions breaks a state run that starts beside it.
 *
 * @param job the JID that it is about
 */
public record Question(Kind kind, @Nullable Jid job) {
    public enum Kind {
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
        KEPT_RETURN,
        /** The same, while the job may yet turn up, so that only a return is news. */
        KEPT_SO_FAR,
        /** What it has kept under the JID of the job's witness. */
        KEPT_WITNESS,
        /** Whether the minion keeps its grains on disk, which makes its pid grain stale. */
        GRAINS_CACHE;

        /** Whether a batch can go on if its account may not ask this. */
        public boolean isOptional() {
            return compareTo(RUNNING_JOBS) >= 0;
        }

        public boolean asksForKept() {
            return this == KEPT_RETURN || this == KEPT_SO_FAR || this == KEPT_WITNESS;
        }

        public boolean isSignal() {
            return this == TERM || this == KILL;
        }
    }

    public static Question about(Kind kind, @Nullable Jid job, @Nullable Jid witness) {
        return new Question(
                kind,
                switch (kind) {
                    case FIND_JOB, KEPT_RETURN, KEPT_SO_FAR, TERM, KILL -> job;
                    case KEPT_WITNESS -> witness;
                    default -> null;
                });
    }

    public Call call() {
        return switch (kind) {
            case PING -> Call.of(Call.PING);
            case PID -> ProcessIdentity.PID;
            case UPTIME -> ProcessIdentity.UPTIME;
            case FIND_JOB -> aboutJob(Call.FIND_JOB);
            case RUNNING_JOBS -> Call.of(Call.RUNNING_JOBS);
            case MULTIPROCESSING -> Call.of(Call.GET_CONFIG, "multiprocessing");
            case GRAINS_CACHE -> Call.of(Call.GET_CONFIG, "grains_cache");
            case TERM -> aboutJob(Call.TERM_JOB);
            case KILL -> aboutJob(Call.KILL_JOB);
            case KEPT_RETURN, KEPT_SO_FAR, KEPT_WITNESS -> aboutJob(Call.FIND_CACHED_JOB);
        };
    }

    /**
     * Further keys for Salt. With {@code sudo_user}, Salt puts its sudo executor last, and that answers from a new process each time. An
     * executor before it answers first, from the minion's own process.
     */
    public Map<String, ?> options() {
        return kind == Kind.PID ? Map.of("module_executors", List.of("direct_call", "sudo")) : Map.of();
    }

    private Call aboutJob(String function) {
        return Call.of(function, requireNonNull(job).value());
    }
}
