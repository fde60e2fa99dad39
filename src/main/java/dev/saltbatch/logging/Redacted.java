package dev.saltbatch.logging;

import dev.saltbatch.setup.SetupException;
import java.sql.SQLException;

/** An unexpected exception made safe to log: its types and stack traces, without messages that may quote data. */
public final class Redacted extends Exception {
    private static final long serialVersionUID = 1;
    private static final int MOST_CAUSES = 8;

    private Redacted(Throwable original, int depth) {
        super(
                describe(original),
                original.getCause() == null || depth == MOST_CAUSES
                        ? null
                        : new Redacted(original.getCause(), depth + 1));
        setStackTrace(original.getStackTrace());
    }

    public static Redacted of(Throwable original) {
        return new Redacted(original, 0);
    }

    private static String describe(Throwable original) {
        if (original instanceof SQLException sql) {
            return original.getClass().getName() + ", SQL state " + sql.getSQLState();
        }
        return original instanceof SetupException
                ? original.toString()
                : original.getClass().getName();
    }
}
