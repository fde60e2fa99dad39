package dev.saltbatch.upgrade;

import com.zaxxer.hikari.HikariDataSource;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Takes this replica out of service once a newer one has migrated the database. It stays alive, since it could not start again. */
@Component
public class SchemaWatch {
    private static final Logger log = LoggerFactory.getLogger(SchemaWatch.class);

    /** The event on which the replica gives up its masters. */
    public record Outdated() {}

    private final Sql sql;
    private final HikariDataSource pool;
    private final DatabaseThreads callers;
    private final ApplicationEventPublisher events;

    SchemaWatch(Sql sql, HikariDataSource pool, DatabaseThreads callers, ApplicationEventPublisher events) {
        this.sql = sql;
        this.pool = pool;
        this.callers = callers;
        this.events = events;
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void look() {
        if (pool.isClosed()) { // repeated, because the end of a start makes a replica ready
            AvailabilityChangeEvent.publish(events, this, ReadinessState.REFUSING_TRAFFIC);
            return;
        }
        try {
            int version = sql.run(Schema::versionOf);
            if (version > Schema.VERSION) {
                leaveService(Schema.tooNew(version) + " This replica serves no more, and must be replaced.");
            }
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; its schema is looked at later.");
        }
    }

    /** Without its pool it reads no form that it does not know, and each caller gets a 503. */
    private void leaveService(String why) {
        log.error(why);
        callers.explainOutagesAs(why);
        pool.close();
        events.publishEvent(new Outdated());
    }
}
