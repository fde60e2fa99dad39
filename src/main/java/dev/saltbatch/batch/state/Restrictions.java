package dev.saltbatch.batch.state;

import dev.saltbatch.batch.time.OpeningHours;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a master's batches from starting minions, from outside them.
 *
 * @param freeze who froze the master and why, if anybody has
 * @param calendars those that its unfinished batches name
 */
public record Restrictions(@Nullable String freeze, Map<String, OpeningHours> calendars) {
    public static final Restrictions NONE = new Restrictions(null, Map.of());
}
