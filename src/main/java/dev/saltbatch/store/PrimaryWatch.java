package dev.saltbatch.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Gives up the connections to a server that has become read-only without closing them. New ones are made only to a primary. */
@Component
record PrimaryWatch(Sql sql, HikariDataSource pool, Signals signals) {
    private static final Logger log = LoggerFactory.getLogger(PrimaryWatch.class);

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void look() {
        try {
            if (!pool.isClosed() && isReadOnly()) {
                log.warn("The database has become read-only. Looking for the primary among the hosts of its URL.");
                pool.getHikariPoolMXBean().softEvictConnections();
                signals.reconnect();
            }
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; it is looked at later.");
        }
    }

    private boolean isReadOnly() {
        return sql.run(jdbc -> jdbc.sql("SELECT current_setting('transaction_read_only')::boolean")
                .query(Boolean.class)
                .single());
    }
}
