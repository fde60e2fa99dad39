package dev.saltbatch.store;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.scheduler.port.Signals;
import dev.saltbatch.scheduler.port.StoreUnavailable;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs SQL, and tells a database that is away from one that refuses a statement. */
@Component
class Sql {
    /** Connection, resources, operator intervention, rollback, read-only after a failover, idle in a transaction. */
    private static final List<String> PASSING_STATES = List.of("08", "53", "57", "58", "40", "25", "55", "28", "3D");

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    Sql(DataSource dataSource) {
        this.jdbc = JdbcClient.create(new JdbcTemplate(dataSource));
        this.transactions = new TransactionTemplate(new JdbcTransactionManager(dataSource));
    }

    <T> T run(Function<JdbcClient, T> work) {
        return guarded(() -> work.apply(jdbc));
    }

    /** A replica that freezes in here loses its session and its locks, so that it cannot block a takeover. */
    <T> T inTransaction(Function<JdbcClient, T> work) {
        return guarded(() -> requireNonNull(transactions.execute(status -> {
            jdbc.sql("SET LOCAL idle_in_transaction_session_timeout = '5s'").update();
            return work.apply(jdbc);
        })));
    }

    private static <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw isPassing(e) ? new StoreUnavailable(e) : e;
        }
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

    static void signal(JdbcClient jdbc, Signals.Topic topic, Collection<String> subjects) {
        if (!subjects.isEmpty()) {
            jdbc.sql("SELECT pg_notify(?, subject) FROM unnest(?) AS subject")
                    .params(PostgresSignals.channel(topic), subjects.toArray(String[]::new))
                    .query()
                    .singleColumn();
        }
    }
}
