package dev.saltbatch.calendar;

import java.time.Instant;
import java.util.List;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface FreezeRepository extends Repository<FreezeEntity, String> {
    @Query("select f.master, f.comment, f.frozenBy, f.frozenAt from MasterFreeze f order by f.master")
    List<Freeze> findEvery();

    @Modifying
    @Query("""
            insert into MasterFreeze (master, comment, frozenBy, frozenAt) values (:master, :comment, :who, :since)
            on conflict (master) do update set comment = excluded.comment, frozenBy = excluded.frozenBy, frozenAt = excluded.frozenAt
            """)
    int put(String master, String comment, String who, Instant since);

    @Modifying
    @Query("delete from MasterFreeze f where f.master = :master")
    int remove(String master);
}
