package dev.saltbatch.store.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs SQL, and the transactions that SQL and JPA share. */
@Component
public class Sql {

    private static final String UNIQUE_VIOLATION = "23505";

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    public Sql(DataSource dataSource, PlatformTransactionManager manager) {
        this.jdbc = JdbcClient.create(dataSource);
        this.transactions = new TransactionTemplate(manager);
    }

    public <T> T run(Function<JdbcClient, T> work) {
        return Outages.detect(() -> work.apply(jdbc));
    }

    /** One statement that commits by itself, unless a transaction is open. */
    public void update(String statement, @Nullable Object... params) {
        Outages.detect(() -> jdbc.sql(statement).params(params).update());
    }

    /** A replica that freezes in here loses its session and its locks, so that it cannot block a takeover. */
    public <T> T inTransaction(Function<JdbcClient, T> work) {
        return Outages.detect(() -> requireNonNull(transactions.execute(status -> {
            jdbc.sql("SET LOCAL idle_in_transaction_session_timeout = '5s'").update();
            return work.apply(jdbc);
        })));
    }

    /** The same, but empty if an insert has found its unique key taken. */
    public <T> Optional<T> unlessTaken(Function<JdbcClient, T> work) {
        try {
            return Optional.of(inTransaction(work));
        } catch (DataIntegrityViolationException e) {
            if (e.getMostSpecificCause() instanceof SQLException cause
                    && UNIQUE_VIOLATION.equals(cause.getSQLState())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * For a read that joins many rows of one batch to as many. PostgreSQL expects a single row of a batch that is newer than its
     * statistics, and would read the whole batch again for each row.
     */
    public <T> List<T> withoutNestedLoops(Supplier<List<T>> read) {
        return Outages.detect(() -> requireNonNull(transactions.execute(status -> {
            jdbc.sql("SET LOCAL enable_nestloop = off").update();
            List<T> rows = read.get();
            jdbc.sql("SET LOCAL enable_nestloop TO DEFAULT").update(); // a caller's transaction goes on
            return rows;
        })));
    }

    public static void signal(JdbcClient jdbc, Signals.Topic topic, Collection<String> subjects) {
        if (!subjects.isEmpty()) {
            jdbc.sql("SELECT pg_notify(?, subject) FROM unnest(?) AS subject")
                    .params(Signals.channel(topic), subjects.toArray(String[]::new))
                    .query()
                    .singleColumn();
        }
    }

    /** The signal shares the row's transaction, so an owner that it wakes finds the row. */
    public <T> T saveAndWakeOwners(List<String> masters, Supplier<T> save) {
        return inTransaction(jdbc -> {
            T saved = save.get();
            signal(jdbc, Signals.Topic.AGENDA, masters);
            return saved;
        });
    }

    /** Lets several calls to repositories succeed or fail together. */
    public <T> T commit(Supplier<T> work) {
        return inTransaction(unused -> work.get());
    }
}
