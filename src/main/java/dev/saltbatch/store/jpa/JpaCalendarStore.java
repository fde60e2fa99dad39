package dev.saltbatch.store.jpa;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.service.port.CalendarStore;
import dev.saltbatch.service.view.CalendarView;
import dev.saltbatch.service.view.Freeze;
import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Component;

@Component
class JpaCalendarStore implements CalendarStore {
    private final CalendarRepository calendars;
    private final FreezeRepository freezes;
    private final Sql sql;

    JpaCalendarStore(CalendarRepository calendars, FreezeRepository freezes, Sql sql) {
        this.calendars = calendars;
        this.freezes = freezes;
        this.sql = sql;
    }

    @Override
    public List<CalendarView> all() {
        return Outages.detect(calendars::findAllByOrderByName).stream()
                .map(CalendarEntity::toView)
                .toList();
    }

    @Override
    public Optional<CalendarView> find(String name) {
        return Outages.detect(() -> calendars.findById(name)).map(CalendarEntity::toView);
    }

    @Override
    public Optional<CalendarView> put(
            String name, Map<String, ?> definition, @Nullable Long expected, String by, List<String> masters) {
        Long version = find(name).map(CalendarView::version).orElse(null);
        if (expected != null && !expected.equals(requireNonNullElse(version, -1L))) {
            return Optional.empty();
        }
        try {
            return Optional.of(sql.saveAndWakeOwners(
                            masters, () -> calendars.saveAndFlush(new CalendarEntity(name, version, definition, by)))
                    .toView());
        } catch (OptimisticLockingFailureException | DataIntegrityViolationException meanwhile) {
            return Optional.empty();
        }
    }

    @Override
    public List<Jid> usersOf(String name) {
        return Outages.detect(() -> calendars.findUsers(name)).stream()
                .map(Jid::new)
                .toList();
    }

    @Override
    public void delete(String name) {
        sql.inTransaction(jdbc -> calendars.remove(name));
    }

    @Override
    public List<Freeze> freezes() {
        return Outages.detect(freezes::findEvery);
    }

    @Override
    public void freeze(Freeze freeze) {
        sql.saveAndWakeOwners(
                List.of(freeze.master()),
                () -> freezes.put(freeze.master(), freeze.comment(), freeze.by(), freeze.at()));
    }

    @Override
    public void thaw(String master) {
        sql.saveAndWakeOwners(List.of(master), () -> freezes.remove(master));
    }
}
