package dev.saltbatch.calendar;

import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface CalendarRepository extends Repository<CalendarEntity, String> {
    List<CalendarEntity> findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
            String after, String search, Limit most);

    Optional<CalendarEntity> findById(String name);

    <S extends CalendarEntity> List<S> saveAllAndFlush(Iterable<S> calendars);

    @Modifying
    @Query("delete from Calendar c where c.name in :names")
    int remove(List<String> names);

    @Query(
            "select b.jid from Batch b left join Rollout r on r.id = b.facts.rollout where b.facts.calendar = :name and (b.progress.finishedAt is null or r.waitsFor > 0) order by b.jid limit 1")
    Optional<String> findUser(String name);

    @Query(
            "select r.id from Rollout r join RolloutPhase p on p.rollout = r.id where r.finishedAt is null and p.calendar = :name order by r.id limit 1")
    Optional<String> findUserWithPhases(String name);
}
