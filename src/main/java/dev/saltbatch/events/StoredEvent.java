package dev.saltbatch.events;

import dev.saltbatch.store.format.StoredJson;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BatchEvent} as JSON.
 *
 * @param batchHasEnded whether its batch had ended when the event was read; later events may still follow it
 */
public record StoredEvent(
        long id, String master, String batch, @Nullable String rollout, boolean batchHasEnded, String stored) {
    /** The batch's owner does not know its rollout, so that is added here. */
    public String json() {
        return "{\"rollout\":" + StoredJson.write(rollout) + "," + stored.substring(1);
    }
}
