package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Text;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Signals as {@code LISTEN} and {@code NOTIFY}, on one connection that is kept for them. */
@Component
public class PostgresSignals implements Signals, SmartLifecycle {
    private static final int WAIT_MILLIS = 500;
    private static final int WAITS_BETWEEN_TESTS = 20;
    private static final Logger log = LoggerFactory.getLogger(PostgresSignals.class);

    private record Subscription(String channel, Consumer<String> listener) {}

    private final DataSource dataSource;
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile boolean running;

    PostgresSignals(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public static String channel(Topic topic) {
        return "saltbatch_" + Text.word(topic);
    }

    @Override
    public Runnable subscribe(Topic topic, Consumer<String> listener) {
        var subscription = new Subscription(channel(topic), listener);
        subscriptions.add(subscription);
        return () -> subscriptions.remove(subscription);
    }

    @Override
    public void start() {
        running = true;
        var thread = new Thread(this::run, "signals");
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        while (running) {
            try (Connection connection = dataSource.getConnection();
                    Statement statement = connection.createStatement()) {
                listen(connection.unwrap(PGConnection.class), statement);
            } catch (SQLException e) {
                log.debug("No signals until the database is back; polling goes on.");
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WAIT_MILLIS));
            }
        }
    }

    private void listen(PGConnection connection, Statement statement) throws SQLException {
        while (running) {
            for (Topic topic : Topic.values()) {
                statement.execute("LISTEN " + channel(topic)); // repeated, it finds a connection that died in silence
            }
            for (int waits = 0; running && waits < WAITS_BETWEEN_TESTS; waits++) {
                for (PGNotification signal : connection.getNotifications(WAIT_MILLIS)) {
                    subscriptions.stream()
                            .filter(subscription -> subscription.channel().equals(signal.getName()))
                            .forEach(subscription -> subscription.listener().accept(signal.getParameter()));
                }
            }
        }
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return -1;
    }
}
