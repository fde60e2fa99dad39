package dev.saltbatch.service.view;

import java.time.Instant;
import java.util.Map;

/** A stored calendar, with its definition as it was sent. */
public record CalendarView(String name, Map<String, ?> definition, long version, String updatedBy, Instant updatedAt) {}
