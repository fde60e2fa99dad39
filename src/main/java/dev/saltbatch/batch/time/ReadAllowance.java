package dev.saltbatch.batch.time;

import dev.saltbatch.batch.model.Counts;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps the cost of job-cache reads linear. Salt can only read all returns of a JID at once, so each read costs more than
 * the last. A batch may read a fixed number of returns for each minion that has ended, and a fixed number each second.
 */
public final class ReadAllowance {
    private static final int PER_MINION = 20;
    private static final Duration PER_RETURN = Duration.ofMillis(5);

    private final Instant since;
    private long spent;

    public ReadAllowance(Instant since) {
        this.since = since;
    }

    public void spend(int returns) {
        spent += returns;
    }

    public Instant nextRead(Counts counts) {
        long earned = (long) PER_MINION * (counts.succeeded() + counts.failed() + counts.running());
        return since.plus(PER_RETURN.multipliedBy(spent - earned));
    }
}
