package dev.saltbatch.salt;

import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Makes JIDs that rise. Milliseconds tell one replica's apart, and the last three digits are the replica's own. */
@Component
public final class JidSource implements Supplier<Jid> {
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS").withZone(ZoneOffset.UTC);

    private final InstantSource clock;
    private String suffix = "000";
    private long last;

    public JidSource(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized void useReplicaNumber(int number) {
        suffix = Integer.toString(1000 + number).substring(1);
    }

    @Override
    public synchronized Jid get() {
        last = Math.max(last + 1, clock.millis());
        return new Jid(MILLIS.format(Instant.ofEpochMilli(last)) + suffix);
    }
}
