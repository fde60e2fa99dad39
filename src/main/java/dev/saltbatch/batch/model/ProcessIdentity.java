package dev.saltbatch.batch.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells one run of a minion's process from the next. The process id alone will not do: after a reboot it is often
 * the same.
 *
 * @param bootedAt by the minion's own clock, in seconds; 0, like {@code uptime}, where the platform does not say
 */
public record ProcessIdentity(long pid, long bootedAt, long uptime) {
    public static final Call PID = Call.of("grains.get", "pid");

    public static final Call UPTIME = Call.of("status.uptime");

    /** The boot time is computed, and wobbles by a second or two. */
    private static final long WOBBLE = 5;

    /** A salt-ssh host has no process that lasts, so a digest of its boot id stands in for one. */
    public static ProcessIdentity ofBoot(String bootId) {
        return new ProcessIdentity(
                UUID.nameUUIDFromBytes(bootId.getBytes(UTF_8)).getMostSignificantBits(), 0, 0);
    }

    /** This process, with a minion's answer to {@link #UPTIME}. Windows gives bare seconds, which are counted back from {@code at}. */
    public ProcessIdentity withUptime(@Nullable Object answer, Instant at) {
        if (answer instanceof Number seconds) {
            return new ProcessIdentity(pid, at.getEpochSecond() - seconds.longValue(), seconds.longValue());
        }
        return answer instanceof Map<?, ?> up
                        && up.get("since_t") instanceof Number boot
                        && up.get("seconds") instanceof Number seconds
                ? new ProcessIdentity(pid, boot.longValue(), seconds.longValue())
                : this;
    }

    public boolean knowsBoot() {
        return bootedAt > 0;
    }

    /** A smaller uptime shows a boot even if the clock has been set back. On Windows the end of summer time makes it smaller too. */
    public boolean hasBootedSince(@Nullable Object answer, Instant askedAt) {
        ProcessIdentity now = withUptime(answer, askedAt);
        return now.follows(this) || (answer instanceof Map && now.uptime + WOBBLE < uptime);
    }

    /** Another process, or a machine that booted after the earlier answer was given. */
    public boolean follows(ProcessIdentity earlier) {
        return pid != earlier.pid
                || (earlier.bootedAt > 0 && bootedAt >= earlier.bootedAt + Math.max(earlier.uptime, WOBBLE));
    }
}
