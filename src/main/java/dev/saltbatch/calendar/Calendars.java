package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Spelling;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores calendars, and works out their windows for callers. */
@Service
public class Calendars extends Definitions {
    private final CalendarStore store;

    Calendars(CalendarStore store, DatabaseThreads database) {
        super("calendar", store, database);
        this.store = store;
    }

    @Override
    protected void checkAlone(Map<String, ?> definition) {
        CalendarDefinition.read(definition).hoursFrom(Instant.now());
    }

    @Override
    protected Optional<String> use(String name) {
        return store.usersOf(name).stream()
                .findFirst()
                .map(batch -> "Calendar " + name + " is used by unfinished batches, such as " + batch
                        + ". Let them end, or cancel them.");
    }

    public Mono<OpeningHours> hours(String name, Instant from) {
        return database.run(
                () -> CalendarDefinition.read(require(name).definition()).hoursFrom(from));
    }

    /** The windows of the request's calendar, if it has one. Throws {@link BadRequest} if no minion could ever start in them. Blocks. */
    @Nullable
    public OpeningHours hoursFor(Controls rollout) {
        String name = rollout.calendar();
        if (name == null) {
            return null;
        }
        Stored calendar = store.find(name)
                .orElseThrow(() -> new BadRequest(
                        "calendar",
                        BadRequest.show(name) + " is not stored. "
                                + Spelling.hint(
                                        name,
                                        store.all().stream().map(Stored::name).toList())));
        Instant from = Collections.max(List.of(Instant.now(), requireNonNullElse(rollout.notBefore(), Instant.EPOCH)));
        OpeningHours hours = CalendarDefinition.read(calendar.definition()).hoursFrom(from);
        if (hours.from(from).findAny().isEmpty()) {
            throw new BadRequest("calendar", "it has no window in the coming year, so no minion would start.");
        }
        Instant start = hours.firstStart(from, requireNonNullElse(rollout.reserve(), Duration.ZERO))
                .orElseThrow(() -> new BadRequest("reserve", "no window of calendar " + name + " is that long."));
        if (rollout.notAfter() != null && start.isAfter(rollout.notAfter())) {
            throw new BadRequest("not_after", "it is before the calendar's next window, which opens at " + start + ".");
        }
        return hours;
    }
}
