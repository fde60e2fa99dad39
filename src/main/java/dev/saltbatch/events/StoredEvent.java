package dev.saltbatch.events;

/**
 * A {@link BatchEvent} as JSON.
 *
 * @param batchHasEnded whether its batch had ended when the event was read; later events may still follow it
 */
public record StoredEvent(long id, String master, String batch, boolean batchHasEnded, String json) {}
