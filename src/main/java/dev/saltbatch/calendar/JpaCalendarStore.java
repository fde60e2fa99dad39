package dev.saltbatch.calendar;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.salt.Masters;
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
    private final Masters masters;

    JpaCalendarStore(CalendarRepository calendars, FreezeRepository freezes, Sql sql, Masters masters) {
        this.masters = masters;
        this.calendars = calendars;
        this.freezes = freezes;
        this.sql = sql;
    }

    @Override
    public List<Stored> all() {
        return Outages.detect(calendars::findAllByOrderByName).stream()
                .map(CalendarEntity::toView)
                .toList();
    }

    @Override
    public Optional<Stored> find(String name) {
        return Outages.detect(() -> calendars.findById(name)).map(CalendarEntity::toView);
    }

    @Override
    public Optional<Stored> put(String name, Map<String, ?> definition, @Nullable Long version, Editor by) {
        try {
            return Optional.of(sql.saveAndWakeOwners(
                            masters.names(),
                            () -> calendars.saveAndFlush(new CalendarEntity(name, version, definition, by.name())))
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
