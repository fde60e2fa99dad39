package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Decides for the rollouts that have news, or whose time has come. Every replica does so. A signal only saves time: it also looks every second. */
@Component
class RolloutDecider implements SmartLifecycle {
    private static final Duration REST_AFTER_ERROR = Duration.ofSeconds(30);
    /** Only a replica that has a master's settings can make a batch for it. If none has had them all for a minute, one with some of them says so. */
    private static final String IS_MINE = """
            (coalesce(masters, ARRAY[master]) <@ :masters::text[] OR (masters && :masters::text[] AND EXISTS (
                SELECT FROM rollout_news WHERE rollout = id AND created_at < now() - interval '1 minute')))
            """;

    private static final Logger log = LoggerFactory.getLogger(RolloutDecider.class);

    private final RolloutLocks locks;
    private final Sql sql;
    private final Signals signals;
    private final Masters masters;
    private final InstantSource clock;
    private final Semaphore news = new Semaphore(0);
    private final Map<String, Instant> resting = new HashMap<>();
    private volatile boolean running;

    RolloutDecider(RolloutLocks locks, Sql sql, Signals signals, Masters masters, InstantSource clock) {
        this.locks = locks;
        this.sql = sql;
        this.signals = signals;
        this.masters = masters;
        this.clock = clock;
    }

    /** The first round comes before the replica serves, so that nobody reads a rollout that a migration has left to be worked out. */
    @Override
    public void start() {
        running = true;
        decideAll();
        var thread = new Thread(this::run, "rollouts");
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        Runnable unsubscribe = signals.subscribe(Signals.Topic.NEWS, master -> news.release());
        try {
            while (running) {
                decideAll();
                if (news.tryAcquire(1, TimeUnit.SECONDS)) {
                    news.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            unsubscribe.run();
        }
    }

    private void decideAll() {
        resting.values().removeIf(clock.instant()::isAfter);
        try {
            due().stream()
                    .takeWhile(id -> running)
                    .filter(id -> !resting.containsKey(id))
                    .forEach(this::decide);
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; rollouts wait.");
        } catch (RuntimeException e) {
            log.error("The rollouts' news cannot be read.", Redacted.of(e));
        }
    }

    /** A rollout that has ended makes no batch, so any replica will do for that. */
    private List<String> due() {
        return sql.run(jdbc -> jdbc.sql("""
                SELECT id FROM rollout WHERE id = ANY (ARRAY(SELECT rollout FROM rollout_news))
                                         AND (%1$s OR finished_at IS NOT NULL)
                UNION
                SELECT id FROM rollout WHERE %1$s AND finished_at IS NULL AND due_at <= :now::timestamptz
                ORDER BY id
                """.formatted(IS_MINE))
                .params(Map.of(
                        "masters",
                        masters.names().toArray(String[]::new),
                        "now",
                        clock.instant().toString()))
                .query((row, number) -> row.getString(1))
                .list());
    }

    private void decide(String id) {
        try {
            locks.advance(new Jid(id));
        } catch (StoreUnavailable away) {
            throw away;
        } catch (RuntimeException e) {
            resting.put(id, clock.instant().plus(REST_AFTER_ERROR));
            log.error("Rollout {} cannot be decided on, and is tried again.", id, Redacted.of(e));
        }
    }

    @Override
    public void stop() {
        running = false;
        news.release();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return 0;
    }
}
