package dev.saltbatch.calendar;

import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.store.format.StoredJson;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads a master's freeze, and the calendars of its unfinished batches. A calendar is worked out when it changes, and once a day. */
@Component
public class StoredRestrictions {
    private static final Logger log = LoggerFactory.getLogger(StoredRestrictions.class);

    private record Edition(String name, String updatedAt, LocalDate day) {}

    private final Map<String, Map.Entry<Edition, OpeningHours>> workedOut = new ConcurrentHashMap<>();
    private final InstantSource clock;

    StoredRestrictions(InstantSource clock) {
        this.clock = clock;
    }

    public Restrictions of(JdbcClient jdbc, String master) {
        var freezes = new ArrayList<String>();
        var editions = new ArrayList<Edition>();
        jdbc.sql("""
                SELECT NULL AS name, 'Master ' || master || ' is frozen by ' || frozen_by || ': ' || comment AS text FROM master_freeze WHERE master = :master
                UNION ALL SELECT name, updated_at::text FROM calendar
                    WHERE name IN (SELECT calendar FROM batch WHERE master = :master AND finished_at IS NULL)
                """).param("master", master).query(row -> {
            if (row.getString("name") == null) {
                freezes.add(row.getString("text"));
            } else {
                var today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
                editions.add(new Edition(row.getString("name"), row.getString("text"), today));
            }
        });
        return new Restrictions(
                freezes.isEmpty() ? null : freezes.get(0),
                editions.stream().collect(Collectors.toMap(Edition::name, edition -> hoursOf(jdbc, edition))));
    }

    private OpeningHours hoursOf(JdbcClient jdbc, Edition edition) {
        Map.Entry<Edition, OpeningHours> known = workedOut.get(edition.name());
        if (known != null && known.getKey().equals(edition)) {
            return known.getValue();
        }
        OpeningHours hours = jdbc.sql("SELECT definition FROM calendar WHERE name = ?")
                .param(edition.name())
                .query(String.class)
                .optional()
                .map(json -> workOut(edition.name(), json))
                .orElse(OpeningHours.NEVER);
        workedOut.put(edition.name(), Map.entry(edition, hours));
        return hours;
    }

    /** One calendar that cannot be read must not stop the master's other batches. */
    private OpeningHours workOut(String name, String json) {
        try {
            return CalendarDefinition.read(StoredJson.readObject(json)).hoursFrom(clock.instant());
        } catch (BadRequest e) {
            log.error("{}", Calendars.closed(name, e));
            return OpeningHours.NEVER;
        }
    }
}
