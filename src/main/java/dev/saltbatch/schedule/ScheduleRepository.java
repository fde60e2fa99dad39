package dev.saltbatch.schedule;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface ScheduleRepository extends Repository<ScheduleEntity, String> {
    /**
     * A firing whose time has come.
     *
     * @param lostUntil after a restore, firings up to then may have run without a record
     */
    record Due(
            String schedule,
            long version,
            Instant at,
            String editor,
            @Nullable Instant lostUntil) {}

    List<ScheduleEntity> findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
            String after, String search, Limit most);

    Optional<ScheduleEntity> findById(String name);

    <S extends ScheduleEntity> List<S> saveAllAndFlush(Iterable<S> schedules);

    @Query(
            "select s.name, s.version, s.dueAt, s.editor, s.lostUntil from Schedule s where s.dueAt <= :now order by s.dueAt")
    List<Due> findDue(Instant now);

    /** Locks the schedule until the transaction ends. It changes no row if another replica has moved it on, or if it was edited. */
    @Modifying
    @Query("update Schedule s set s.dueAt = :next where s.name = :name and s.version = :version and s.dueAt = :due")
    int moveOn(String name, long version, Instant due, @Nullable Instant next);

    @Modifying
    @Query("delete from Schedule s where s.name in :names")
    int remove(List<String> names);
}
