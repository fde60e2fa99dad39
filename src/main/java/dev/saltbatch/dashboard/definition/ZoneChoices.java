package dev.saltbatch.dashboard.definition;

import java.time.ZoneId;
import java.util.List;

/** The time zones that a form suggests. */
final class ZoneChoices {
    static final List<String> ALL = ZoneId.getAvailableZoneIds().stream()
            .filter(id -> id.matches("UTC|(?!Etc|SystemV).*/.*"))
            .sorted()
            .toList();

    private ZoneChoices() {}
}
