package dev.saltbatch.service.view;

/** A {@link BatchEvent} as JSON. */
public record StoredEvent(long id, String master, String json) {}
