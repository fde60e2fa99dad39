package dev.saltbatch.store;

import dev.saltbatch.setup.Findings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.unit.DataSize;

/**
 * How much room the database takes, and has left.
 *
 * @param free none for an external database whose capacity is not set
 * @param monthlyGrowth the average since its oldest batch
 */
public record DiskRoom(long size, @Nullable Long free, long monthlyGrowth) {
    /** PostgreSQL's log alone takes up to this much by default. */
    private static final long LEAST_FREE = DataSize.ofGigabytes(1).toBytes();

    private static final int MONTH = 30;

    /** A new database is not judged by its first hours. */
    private static final int FEWEST_DAYS = 7;

    /** Blocks. */
    public static DiskRoom read(JdbcClient jdbc, DatabaseSettings settings) {
        long size = jdbc.sql("SELECT pg_database_size(current_database())")
                .query(Long.class)
                .single();
        double days = jdbc.sql("SELECT extract(epoch FROM now() - created_at) / 86400 FROM batch ORDER BY jid LIMIT 1")
                .query(Double.class)
                .optional()
                .orElse(0.0);
        return of(size, days, settings);
    }

    /** Of an embedded database that does not run, by its files. */
    public static DiskRoom ofStopped(DatabaseSettings settings) throws IOException {
        Path data = settings.folder().resolve("postgres");
        if (!Files.exists(data.resolve("base"))) {
            return of(0, 0, settings);
        }
        Instant made = Files.getLastModifiedTime(data.resolve("PG_VERSION")).toInstant();
        Instant written =
                Files.getLastModifiedTime(data.resolve("global/pg_control")).toInstant();
        try (Stream<Path> files = Files.walk(data.resolve("base"))) {
            return of(
                    files.mapToLong(file -> file.toFile().length()).sum(),
                    (double) Duration.between(made, written).toDays(),
                    settings);
        }
    }

    private static DiskRoom of(long size, double days, DatabaseSettings settings) {
        Long free = Stream.concat(
                        settings.capacity().map(capacity -> Math.max(0, capacity.toBytes() - size)).stream(),
                        settings.isEmbedded()
                                ? Stream.of(settings.folder()
                                        .resolve("postgres")
                                        .toFile()
                                        .getUsableSpace())
                                : Stream.empty())
                .min(Comparator.naturalOrder())
                .orElse(null);
        return new DiskRoom(size, free, (long) (size / Math.max(days, FEWEST_DAYS) * MONTH));
    }

    public boolean isLow() {
        return free != null && free < LEAST_FREE + monthlyGrowth;
    }

    public void tell(Findings report) {
        String figures =
                "The database takes " + text(size) + ", and grows by about " + text(monthlyGrowth) + " a month. ";
        if (free == null) {
            String unseen =
                    figures + "Saltbatch cannot see its disk. To be warned in time, set saltbatch.database-capacity.";
            if (size > LEAST_FREE) {
                report.warning("disk", unseen);
            } else {
                report.ok("disk", unseen);
            }
        } else if (isLow()) {
            report.warning(
                    "disk",
                    figures + "Only " + text(free)
                            + " are free, on its disk or within saltbatch.database-capacity. Batches stand still on a full disk, so add room. A shorter saltbatch.return-retention slows the growth.");
        } else {
            report.ok("disk", figures + text(free) + " are free.");
        }
    }

    private static String text(long bytes) {
        return bytes < 10 * LEAST_FREE
                ? DataSize.ofBytes(bytes).toMegabytes() + " MiB"
                : DataSize.ofBytes(bytes).toGigabytes() + " GiB";
    }
}
