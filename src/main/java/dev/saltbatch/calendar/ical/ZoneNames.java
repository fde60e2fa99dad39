package dev.saltbatch.calendar.ical;

import com.ibm.icu.util.TimeZone;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The names that people and programs give to time zones. */
public final class ZoneNames {
    private static final Map<String, String> BY_LOWER_CASE = ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

    private ZoneNames() {}

    /** A name such as {@code Europe/Berlin} in any letter case, or one that Windows uses. */
    public static Optional<ZoneId> of(String name) {
        return usual(name).or(() -> ofWindows(name));
    }

    static Optional<ZoneId> usual(String name) {
        return Optional.ofNullable(
                        BY_LOWER_CASE.get(name.toLowerCase(Locale.ROOT).replace(' ', '_')))
                .map(ZoneId::of);
    }

    /** By CLDR's table, which ICU holds. */
    static Optional<ZoneId> ofWindows(String name) {
        return Optional.ofNullable(TimeZone.getIDForWindowsID(name, null)).flatMap(ZoneNames::usual);
    }
}
