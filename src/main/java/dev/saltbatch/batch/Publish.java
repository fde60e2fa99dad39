package dev.saltbatch.batch;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to put a job on the master's bus.
 *
 * @param options further keys for Salt, such as {@code metadata}
 */
public record Publish(Purpose purpose, Jid jid, Target target, Call call, Map<String, ?> options) {
    /** Why it is sent. Only a {@code JOB} does harm when it runs twice. */
    public enum Purpose {
        PING,
        JOB,
        PROBE,
        MARKER
    }

    /** Tells apart the publishes that share a JID, also in their echo on the bus. */
    public @Nullable MinionId firstName() {
        return target.names().isEmpty() ? null : target.names().get(0);
    }

    @Override
    public String toString() {
        return Text.word(purpose) + " " + jid + " " + call;
    }
}
