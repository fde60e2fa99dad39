package dev.saltbatch.calendar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.request.BadRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;
import net.fortuna.ical4j.model.Recur;

/** The names that calendar programs give to time zones. */
final class ZoneNames {
    /** ical4j's table has lines such as {@code India Standard Time;(UTC+05:30) Chennai=Asia/Kolkata}. */
    private static final String OF_WINDOWS = "/net/fortuna/ical4j/transform/compliance/msTimezones";

    private static final List<String> WINDOWS = table();

    private ZoneNames() {}

    private static List<String> table() {
        try (InputStream table = requireNonNull(Recur.class.getResourceAsStream(OF_WINDOWS))) {
            return new String(table.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Some programs put a path of their own before the usual name. */
    static ZoneId of(String name) {
        String usual = name.replaceFirst("^/.*?/(?=[A-Z]\\w+/)", "");
        if (ZoneId.getAvailableZoneIds().contains(usual)) {
            return ZoneId.of(usual);
        }
        for (String line : WINDOWS) {
            if (line.startsWith(name + ";") || line.contains(";" + name + "=")) {
                return ZoneId.of(line.substring(line.lastIndexOf('=') + 1).strip());
            }
        }
        throw new IllegalArgumentException("Its time zone " + BadRequest.show(name) + " is not known.");
    }
}
