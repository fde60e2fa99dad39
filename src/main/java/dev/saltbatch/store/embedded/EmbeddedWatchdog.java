package dev.saltbatch.store.embedded;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.Vital;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/** Starts the embedded PostgreSQL again if it has died, and tells when its disk is full. */
public class EmbeddedWatchdog implements Vital {
    /** PostgreSQL needs room for a few log segments of 16 MB. */
    private static final long LEAST_FREE = 50L << 20;

    private static final int MOST_FAILED_STARTS = 30;
    private static final Logger log = LoggerFactory.getLogger(EmbeddedWatchdog.class);

    private final EmbeddedDatabase database;
    private final DataFolder folder;
    private final AtomicInteger failedStarts = new AtomicInteger();
    private volatile @Nullable String full;

    public EmbeddedWatchdog(EmbeddedDatabase database, DataFolder folder) {
        this.database = database;
        this.folder = folder;
    }

    /** What to say if the data folder's disk is all but full. */
    public static @Nullable String fullDisk(DataFolder folder) {
        Path data = folder.resolve("postgres");
        return Files.exists(data) && data.toFile().getUsableSpace() < LEAST_FREE
                ? "The disk of the data folder " + data.getParent()
                        + " is full. Free some space, and the batches go on by themselves."
                : null;
    }

    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void check() throws IOException, InterruptedException {
        String now = fullDisk(folder);
        if (now != null && full == null) {
            log.error(now);
        }
        full = now;
        if (!database.hasDied()) {
            failedStarts.set(0);
            return;
        }
        if (failedStarts.getAndIncrement() == 0) {
            log.error("The embedded PostgreSQL has stopped, and is started again.");
        }
        database.restart();
    }

    /** Why the database does not answer, as a sentence for the caller, or null if it knows of nothing. */
    public @Nullable String explain() {
        return full;
    }

    /** A restart of the service would not mend a full disk. */
    @Override
    public @Nullable String failure() {
        return failedStarts.get() > MOST_FAILED_STARTS && full == null
                ? "The embedded PostgreSQL does not start. See its log in " + folder.resolve("postgres/log") + "."
                : null;
    }
}
