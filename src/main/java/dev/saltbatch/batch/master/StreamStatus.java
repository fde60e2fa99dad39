package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How well the master's bus is heard.
 *
 * @param problem why there is no event stream; none while there is one
 * @param stall set while the master is overdue with a reply
 * @param heardUpTo everything that was on the bus before this time has been read, but for reported gaps
 * @param lastOutage when a call to the master last failed or hung
 */
public record StreamStatus(
        @Nullable Reason problem, @Nullable Reason stall, Instant heardUpTo, Instant lastOutage) {
    public static final StreamStatus UNOPENED = new StreamStatus(
            Reason.Code.STREAM_DOWN.because("Connecting to the master's event stream."),
            null,
            Instant.EPOCH,
            Instant.EPOCH);

    public boolean isOpen() {
        return problem == null;
    }
}
