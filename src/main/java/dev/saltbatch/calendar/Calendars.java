package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Spelling;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores calendars, and works out their windows for callers. */
@Service
@Order(1)
public class Calendars extends Definitions {
    private final CalendarRepository calendars;
    private final Masters masters;
    private final Sql sql;

    Calendars(CalendarRepository calendars, Masters masters, Sql sql, DatabaseThreads database, InstantSource clock) {
        super("calendar", database, clock);
        this.calendars = calendars;
        this.masters = masters;
        this.sql = sql;
    }

    @Override
    protected Stream<Stored> findAll() {
        return calendars.findAllByOrderByName().stream().map(CalendarEntity::toView);
    }

    @Override
    protected Optional<Stored> find(String name) {
        return calendars.findById(name).map(CalendarEntity::toView);
    }

    @Override
    protected Stored save(Edit edit) {
        return sql.saveAndWakeOwners(masters.names(), () -> calendars.saveAndFlush(new CalendarEntity(edit)))
                .toView();
    }

    @Override
    protected void remove(String name) {
        sql.commit(() -> calendars.remove(name));
    }

    @Override
    protected void checkAlone(Map<String, ?> definition) {
        CalendarDefinition.read(definition).hoursFrom(clock.instant());
    }

    @Override
    protected Optional<String> use(String name) {
        return calendars
                .findUser(name)
                .map(batch -> "Calendar " + name + " is used by unfinished batches or rollouts, such as " + batch
                        + ". Let them end, or cancel them.");
    }

    public Mono<OpeningHours> hours(String name, Instant from) {
        return database.run(
                () -> CalendarDefinition.read(require(name).definition()).hoursFrom(from));
    }

    /** The windows of the request's calendar, if it has one. Throws {@link BadRequest} if no minion could ever start in them. Blocks. */
    @Nullable
    public OpeningHours hoursFor(Controls controls) {
        String name = controls.calendar();
        if (name == null) {
            return null;
        }
        Stored calendar = find(name).orElse(null);
        if (calendar == null) {
            String hint = Spelling.hint(name, findAll().map(Stored::name).toList());
            throw new BadRequest("calendar", BadRequest.show(name) + " is not stored. " + hint);
        }
        Instant from =
                Collections.max(List.of(clock.instant(), requireNonNullElse(controls.notBefore(), Instant.EPOCH)));
        OpeningHours hours = CalendarDefinition.read(calendar.definition()).hoursFrom(from);
        if (hours.from(from).findAny().isEmpty()) {
            throw new BadRequest("calendar", "it has no window in the coming year, so no minion would start.");
        }
        Instant start = hours.firstStart(from, requireNonNullElse(controls.reserve(), Duration.ZERO))
                .orElseThrow(() -> new BadRequest("reserve", "no window of calendar " + name + " is that long."));
        if (controls.notAfter() != null && start.isAfter(controls.notAfter())) {
            throw new BadRequest("not_after", "it is before the calendar's next window, which opens at " + start + ".");
        }
        return hours;
    }
}
