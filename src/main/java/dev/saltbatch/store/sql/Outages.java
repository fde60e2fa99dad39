package dev.saltbatch.store.sql;

import dev.saltbatch.batch.state.StoreUnavailable;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Tells a database that is away from one that refuses a statement. */
public final class Outages {
    /** Connection, resources, operator intervention, rollback, read-only after a failover, idle in a transaction, the fence. */
    private static final List<String> PASSING_STATES =
            List.of("08", "53", "57", "58", "40", "25", "55", "28", "3D", "OLDER");

    private static final String DISK_FULL = "53100";

    private Outages() {}

    /** Throws {@link StoreUnavailable} in place of an error that will pass. */
    static <T> T detect(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw translated(e);
        }
    }

    /** Makes every method of a repository do the same. */
    public static @Nullable Object detectIn(MethodInvocation call) throws Throwable {
        try {
            return call.proceed();
        } catch (RuntimeException e) {
            throw translated(e);
        }
    }

    private static RuntimeException translated(RuntimeException e) {
        if (NestedExceptionUtils.getMostSpecificCause(e) instanceof SQLException sql
                && DISK_FULL.equals(sql.getSQLState())) {
            return new StoreUnavailable("The database's disk is full.", e);
        }
        return isPassing(e) ? new StoreUnavailable(e) : e;
    }

    private static boolean isPassing(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLTransientException
                    || (cause instanceof SQLException sql
                            && (sql.getSQLState() == null
                                    || PASSING_STATES.stream().anyMatch(sql.getSQLState()::startsWith)))) {
                return true;
            }
        }
        return false;
    }
}
