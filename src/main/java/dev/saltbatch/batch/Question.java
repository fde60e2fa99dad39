package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a probe asks.
 *
 * @param job the JID that it is about
 */
record Question(Kind kind, @Nullable Jid job) {
    enum Kind {
        PING,
        IDENTITY,
        FIND,
        TERM,
        KILL
    }

    Call call() {
        return switch (kind) {
            case PING -> Call.of(Call.PING);
            case IDENTITY -> Incarnation.QUESTION;
            case FIND -> aboutJob(Call.FIND_JOB);
            case TERM -> aboutJob(Call.TERM_JOB);
            case KILL -> aboutJob(Call.KILL_JOB);
        };
    }

    private Call aboutJob(String function) {
        return Call.of(function, requireNonNull(job).value());
    }

    boolean isSignal() {
        return kind == Kind.TERM || kind == Kind.KILL;
    }
}
