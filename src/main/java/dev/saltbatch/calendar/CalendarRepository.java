package dev.saltbatch.calendar;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface CalendarRepository extends Repository<CalendarEntity, String> {
    List<CalendarEntity> findAllByOrderByName();

    Optional<CalendarEntity> findById(String name);

    CalendarEntity saveAndFlush(CalendarEntity calendar);

    @Modifying
    @Query("delete from Calendar c where c.name = :name")
    int remove(String name);

    @Query(
            "select b.jid from Batch b left join Rollout r on r.id = b.facts.rollout where b.facts.calendar = :name and (b.progress.finishedAt is null or r.waitsFor > 0) order by b.jid limit 1")
    Optional<String> findUser(String name);
}
