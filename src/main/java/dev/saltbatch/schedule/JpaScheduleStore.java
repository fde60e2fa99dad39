package dev.saltbatch.schedule;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.webhook.Receivers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Component;

@Component
class JpaScheduleStore implements ScheduleStore {
    private final ScheduleRepository schedules;
    private final FiringRepository firings;
    private final SealedJson json;
    private final Receivers receivers;
    private final Sql sql;

    JpaScheduleStore(
            ScheduleRepository schedules, FiringRepository firings, BatchCipher cipher, Receivers receivers, Sql sql) {
        this.schedules = schedules;
        this.firings = firings;
        this.json = new SealedJson(cipher, "schedule");
        this.receivers = receivers;
        this.sql = sql;
    }

    @Override
    public List<Stored> all() {
        return Outages.detect(schedules::findAllByOrderByName).stream()
                .map(row -> row.toView(json))
                .toList();
    }

    @Override
    public Optional<Stored> find(String name) {
        return Outages.detect(() -> schedules.findById(name)).map(row -> row.toView(json));
    }

    @Override
    public Optional<Stored> put(String name, Map<String, ?> definition, @Nullable Long replaced, Editor by) {
        try {
            return Optional.of(
                    sql.commit(() -> schedules.saveAndFlush(new ScheduleEntity(name, replaced, definition, by, json)))
                            .toView(json));
        } catch (OptimisticLockingFailureException | DataIntegrityViolationException meanwhile) {
            return Optional.empty();
        }
    }

    @Override
    public void delete(String name) {
        sql.commit(() -> schedules.remove(name));
    }

    @Override
    public List<Due> due(Instant now) {
        return Outages.detect(() -> schedules.findDue(now));
    }

    @Override
    public boolean moveOn(Due due, @Nullable Instant next) {
        return sql.commit(() -> schedules.moveOn(due.schedule(), due.version(), due.at(), next)) == 1;
    }

    @Override
    public void record(String schedule, Firing firing, boolean announce) {
        sql.inTransaction(jdbc -> {
            firings.saveAndFlush(new FiringEntity(schedule, firing));
            return jdbc.sql(
                            "INSERT INTO firing_webhook (receiver, schedule, fired_for) SELECT unnest(?), ?, ?::timestamptz")
                    .params(
                            announce
                                    ? receivers
                                            .ofFirings()
                                            .getOrDefault(firing.outcome(), List.of())
                                            .toArray(String[]::new)
                                    : new String[0],
                            schedule,
                            firing.dueAt().toString())
                    .update();
        });
    }

    @Override
    public List<Firing> history(String schedule, int limit) {
        return Outages.detect(() -> firings.findLatest(schedule, limit));
    }

    @Override
    public Optional<Jid> unfinishedBatchOf(String schedule) {
        return Outages.detect(() -> firings.findUnfinished(schedule)).map(Jid::new);
    }

    @Override
    public List<String> namesUsing(String template) {
        return Outages.detect(() -> schedules.findUsers(template));
    }
}
