package dev.saltbatch.service;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Rollout;
import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.batch.spec.read.Fields;
import dev.saltbatch.batch.spec.read.Spelling;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.scheduler.port.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.port.CalendarStore;
import dev.saltbatch.service.view.CalendarView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores calendars, and works out their windows for callers. */
@Service
public class Calendars {
    private final CalendarStore store;
    private final Masters masters;
    private final DatabaseThreads database;

    Calendars(CalendarStore store, Masters masters, DatabaseThreads database) {
        this.store = store;
        this.masters = masters;
        this.database = database;
    }

    public Mono<List<CalendarView>> all() {
        return database.run(store::all);
    }

    public Mono<CalendarView> get(String name) {
        return database.run(() -> require(name));
    }

    private CalendarView require(String name) {
        return Optional.of(name)
                .filter(Text::isStorable)
                .flatMap(store::find)
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND, "There is no calendar " + BadRequest.show(name) + "."));
    }

    /** A calendar that was read may be sent back whole. Its {@code version} must then still be the stored one; -1 means that there is none yet. */
    public Mono<CalendarView> put(String name, Map<String, ?> body, Account by) {
        return database.run(() -> {
            requireUnlimited(by);
            if (!name.matches("[A-Za-z0-9][\\w.-]{0,99}")) {
                throw new BadRequest(
                        "name", BadRequest.show(name) + " will not do. Give up to 100 letters, digits and . _ -");
            }
            OptionalInt version = new Fields(body, body.keySet(), "").integer("version", -1, Integer.MAX_VALUE);
            var definition = new LinkedHashMap<String, Object>(body);
            definition.keySet().removeAll(List.of("name", "version", "updated_by", "updated_at"));
            CalendarDefinition.read(definition).hoursFrom(Instant.now());
            return store.put(
                            name,
                            definition,
                            version.isPresent() ? Long.valueOf(version.getAsInt()) : null,
                            by.name(),
                            masters.names())
                    .orElseThrow(() -> new RequestRefused(
                            RequestRefused.Kind.WRONG_STATE,
                            "Somebody else has stored calendar " + name + " meanwhile. Read it again."));
        });
    }

    public Mono<Void> delete(String name, Account by) {
        return database.run(() -> {
                    requireUnlimited(by);
                    List<Jid> users = store.usersOf(require(name).name());
                    if (!users.isEmpty()) {
                        throw new RequestRefused(
                                RequestRefused.Kind.WRONG_STATE,
                                "Calendar " + name + " is used by unfinished batches, such as " + users.get(0)
                                        + ". Let them end, or cancel them.");
                    }
                    store.delete(name);
                    return name;
                })
                .then();
    }

    private static void requireUnlimited(Account by) {
        if (!by.operator() || !by.masters().isEmpty() || !by.functions().isEmpty()) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN, "Only an operator without limits changes calendars.");
        }
    }

    public Mono<OpeningHours> hours(String name, Instant from) {
        return database.run(
                () -> CalendarDefinition.read(require(name).definition()).hoursFrom(from));
    }

    /** The windows of the request's calendar, if it has one. Throws {@link BadRequest} if no minion could ever start in them. Blocks. */
    @Nullable
    OpeningHours hoursFor(Rollout rollout) {
        String name = rollout.calendar();
        if (name == null) {
            return null;
        }
        CalendarView calendar = store.find(name)
                .orElseThrow(() -> new BadRequest(
                        "calendar",
                        BadRequest.show(name) + " is not stored. "
                                + Spelling.hint(
                                        name,
                                        store.all().stream()
                                                .map(CalendarView::name)
                                                .toList())));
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
