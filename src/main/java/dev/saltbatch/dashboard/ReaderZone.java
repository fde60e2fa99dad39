package dev.saltbatch.dashboard;

import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.http.HttpCookie;
import org.springframework.web.server.ServerWebExchange;

/** The time zone of whoever reads a page. The page's script keeps it in a cookie; without that it is UTC. */
public final class ReaderZone {
    private static final Set<String> KNOWN = ZoneId.getAvailableZoneIds();
    private static final Pattern LOCAL = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T\\d\\d:\\d\\d(:\\d\\d)?)?");

    private ReaderZone() {}

    public static ZoneId of(ServerWebExchange exchange) {
        HttpCookie cookie = exchange.getRequest().getCookies().getFirst("saltbatch_zone");
        return ZoneId.of(cookie != null && KNOWN.contains(cookie.getValue()) ? cookie.getValue() : "UTC");
    }

    /** What a field for a time holds. A date means the start of that day. */
    static Instant timeOf(String field, String typed, ZoneId zone) {
        try {
            String local = LOCAL.matcher(typed).matches() ? typed : "";
            return CalendarDefinition.moment(LocalDateTime.parse(local.contains("T") ? local : local + "T00:00"), zone);
        } catch (DateTimeParseException e) {
            throw new BadRequest(
                    field, BadRequest.show(typed) + " will not do. Give a date and a time, such as 2027-01-31T22:00.");
        }
    }

    /** A form's fields as a request takes them: its times get their offset. */
    public static Map<String, Object> withOffsets(Map<String, Object> fields, ZoneId zone) {
        Stream.of("not_before", "not_after")
                .forEach(field -> fields.computeIfPresent(
                        field,
                        (same, typed) -> timeOf(field, typed.toString(), zone).toString()));
        return fields;
    }
}
