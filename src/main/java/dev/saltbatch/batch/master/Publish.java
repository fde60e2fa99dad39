package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to put a job on the master's bus.
 *
 * @param options further keys for Salt, such as {@code metadata}
 * @param as whose credentials publish it; none for the service's own
 * @param peer a job goes through this peer alone, and anything else through this one first
 * @param id under which the engine records what became of it
 */
public record Publish(
        Purpose purpose,
        Jid jid,
        Target target,
        Call call,
        Map<String, ?> options,
        @Nullable Credentials as,
        @Nullable String peer,
        @Nullable String id) {
    public Publish(
            Purpose purpose, Jid jid, Target target, Call call, Map<String, ?> options, @Nullable Credentials as) {
        this(purpose, jid, target, call, options, as, as == null ? null : as.peer(), null);
    }

    public Publish(Purpose purpose, Jid jid, Target target, Call call) {
        this(purpose, jid, target, call, Map.of(), null);
    }
    /** Why it is sent. Only a {@code JOB} does harm when it runs twice. */
    public enum Purpose {
        PING,
        JOB,
        PROBE,
        MARKER
    }

    /** Tells apart the publishes that share a JID, also in their echo on the bus. */
    public @Nullable MinionId firstName() {
        return target.names().isEmpty() ? null : target.publishable().names().get(0);
    }

    @Override
    public String toString() {
        return Text.word(purpose) + " " + jid + " " + call;
    }
}
