package dev.saltbatch.batch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells one run of a minion's process from the next. The process id alone will not do: after a reboot it is often
 * the same.
 *
 * @param bootedAt by the minion's own clock, in seconds; 0, like {@code uptime}, where the platform does not say
 */
public record Incarnation(long pid, long bootedAt, long uptime) {
    static final Call QUESTION =
            new Call(List.of("grains.get", "status.uptime"), true, List.of(List.of("pid"), List.of()), Map.of());

    /** The boot time is computed, and wobbles by a second or two. */
    private static final long WOBBLE = 5;

    static @Nullable Incarnation from(JobReturn answer) {
        if (!(answer.value() instanceof Map<?, ?> parts && parts.get("grains.get") instanceof Number pid)) {
            return null;
        }
        if (parts.get("status.uptime") instanceof Map<?, ?> up
                && up.get("since_t") instanceof Number bootedAt
                && up.get("seconds") instanceof Number uptime) {
            return new Incarnation(pid.longValue(), bootedAt.longValue(), uptime.longValue());
        }
        return new Incarnation(pid.longValue(), 0, 0);
    }

    /** Another process, or a machine that booted after the earlier answer was given. */
    boolean follows(Incarnation earlier) {
        return pid != earlier.pid
                || (earlier.bootedAt > 0 && bootedAt >= earlier.bootedAt + Math.max(earlier.uptime, WOBBLE));
    }
}
