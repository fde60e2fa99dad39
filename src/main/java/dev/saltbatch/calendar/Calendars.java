package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.calendar.ical.IcalEvents;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Part;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Spelling;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import org.springframework.util.ConcurrentReferenceHashMap;
import reactor.core.publisher.Mono;

/** Stores calendars, and works out their windows for callers. */
@Service
@Order(1)
public class Calendars extends Definitions {
    private record Edition(Map<String, ?> definition, Instant day) {}

    /** It gives way when memory is short. */
    private final Map<Edition, OpeningHours> workedOut = new ConcurrentReferenceHashMap<>();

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
    protected Stream<Stored> find(Part part) {
        return calendars
                .findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
                        part.after(), part.search(), Limit.of(part.most()))
                .stream()
                .map(CalendarEntity::toView);
    }

    @Override
    protected Optional<Stored> find(String name) {
        return calendars.findById(name).map(CalendarEntity::toView);
    }

    @Override
    protected List<Stored> save(List<Edit> edits) {
        List<CalendarEntity> rows = edits.stream()
                .map(edit -> new CalendarEntity(edit, clock.instant()))
                .toList();
        return sql.saveAndWakeOwners(masters.names(), () -> calendars.saveAllAndFlush(rows)).stream()
                .map(CalendarEntity::toView)
                .toList();
    }

    @Override
    protected void remove(List<String> names, Account by) {
        calendars.remove(names);
    }

    @Override
    protected void checkAlone(Map<String, ?> definition, Catalog catalog) {
        read(definition, catalog).checkNew(clock.instant());
    }

    @Override
    protected int mostMebibytes() {
        return IcalEvents.MOST_MEBIBYTES + 1;
    }

    @Override
    protected boolean holdsSecrets() {
        return false;
    }

    private static CalendarDefinition read(Map<String, ?> definition, Catalog catalog) {
        return catalog.once(definition, CalendarDefinition.class, CalendarDefinition::read);
    }

    @Override
    protected Optional<String> warning(Stored calendar, Catalog catalog) {

        Instant now = clock.instant();
        try {
            return keptHours(calendar, now, catalog).from(now).findAny().isPresent()
                    ? Optional.empty()
                    : Optional.of("Calendar " + calendar.name() + " has no window in the coming year.");
        } catch (BadRequest e) {
            return Optional.of(closed(calendar.name(), e));
        }
    }

    /** For one that an earlier release took. */
    static String closed(String name, BadRequest fault) {
        return "Calendar " + name + " counts as closed until it is mended. " + fault.getMessage();
    }

    @Override
    protected Map<String, ?> status(Account by, Stored calendar, Catalog catalog) {
        return warning(calendar, catalog).map(text -> Map.of("warning", text)).orElse(Map.of());
    }

    @Override
    protected Optional<String> busy(String name) {
        return calendars
                .findUser(name)
                .or(() -> calendars.findUserWithPhases(name))
                .map(batch -> "Calendar " + name + " is used by unfinished batches or rollouts, such as " + batch
                        + ". Let them end, or cancel them.");
    }

    /** One that cannot be read is closed. */
    public Mono<OpeningHours> hours(String name, Instant from) {
        return run(() -> {
            var catalog = new Catalog();
            return hoursOf(require(name, catalog), from, catalog);
        });
    }

    /** A large file takes seconds to follow, and a list shows many. Throws {@link BadRequest}. */
    private OpeningHours keptHours(Stored calendar, Instant from, Catalog catalog) {
        var edition = new Edition(calendar.definition(), from.truncatedTo(ChronoUnit.DAYS));
        OpeningHours hours = workedOut.get(edition);
        if (hours == null) {
            hours = read(calendar.definition(), catalog).hoursFrom(from);
            workedOut.put(edition, hours);
        }
        return hours;
    }

    private OpeningHours hoursOf(Stored calendar, Instant from, Catalog catalog) {
        try {
            return keptHours(calendar, from, catalog);
        } catch (BadRequest e) {
            return OpeningHours.NEVER;
        }
    }

    /** A calendar with its windows from the time that was asked for. */
    public record WithHours(Stored calendar, OpeningHours hours) {}

    public Mono<Some<WithHours>> pageWithHours(Part part, Function<Stored, Instant> from, Account by) {
        return page(
                part,
                one -> true,
                (one, catalog) -> new WithHours(shownTo(by, one, catalog), hoursOf(one, from.apply(one), catalog)));
    }

    /** The windows of the request's calendar, if it has one. Throws {@link BadRequest} if no minion could ever start in them. Blocks. */
    public @Nullable OpeningHours hoursFor(Controls controls) {
        return hoursFor(controls, new Catalog());
    }

    public @Nullable OpeningHours hoursFor(Controls controls, Catalog catalog) {
        String name = controls.calendar();
        if (name == null) {
            return null;
        }
        Stored calendar = catalog.get(this, name);
        if (calendar == null) {
            String hint = Spelling.hint(
                    name, catalog.all(this).stream().map(Stored::name).toList());
            throw new BadRequest("calendar", BadRequest.show(name) + " is not stored. " + hint);
        }
        Instant from =
                Collections.max(List.of(clock.instant(), requireNonNullElse(controls.notBefore(), Instant.EPOCH)));
        OpeningHours hours;
        try {
            hours = keptHours(calendar, from, catalog);
        } catch (BadRequest e) {
            throw new BadRequest("calendar", closed(name, e));
        }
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
