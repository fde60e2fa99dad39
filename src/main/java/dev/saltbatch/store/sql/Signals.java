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

/** Wake-ups between replicas, by {@code LISTEN} and {@code NOTIFY} on a connection of their own. They may be lost: polling is the guarantee. */
@Component
public class Signals implements SmartLifecycle {
    private static final int WAIT_MILLIS = 500;
    private static final int WAITS_BETWEEN_TESTS = 20;
    private static final Logger log = LoggerFactory.getLogger(Signals.class);

    /** What the signal's subject names. */
    public enum Topic {
        /** A master that has a new batch or command. */
        AGENDA,
        /** A master with a rollout that has something to decide. */
        NEWS,
        /** A batch that has a new line in its history, or the first batch of a rollout that has changed. */
        BATCH,
        /** A master whose lease was given up. */
        LEASE
    }

    private record Subscription(String channel, Consumer<String> listener) {}

    private final DataSource dataSource;
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private volatile boolean running;
    private volatile boolean keepsConnection;

    Signals(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public static String channel(Topic topic) {
        return "saltbatch_" + Text.word(topic);
    }

    /** The listener must not block. Running the returned action ends the subscription. */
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

    /** For when the connection leads to a server on which no signal is sent any more. */
    public void reconnect() {
        keepsConnection = false;
    }

    private void listen(PGConnection connection, Statement statement) throws SQLException {
        keepsConnection = true;
        while (running && keepsConnection) {
            for (Topic topic : Topic.values()) {
                statement.execute("LISTEN " + channel(topic)); // repeated, it finds a connection that died in silence
            }
            for (int waits = 0; running && keepsConnection && waits < WAITS_BETWEEN_TESTS; waits++) {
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
