package dev.saltbatch.calendar;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface FreezeRepository extends Repository<FreezeEntity, String> {
    @Query("select f.master, f.number, f.comment, f.frozenBy, f.frozenAt from MasterFreeze f order by f.master")
    List<Freeze> findEvery();

    @Query("""
            select h.id.master, h.id.number, h.frozen, h.actor, h.comment, h.at from FreezeHistory h
            where h.id.master = :master order by h.id.number desc limit :most
            """)
    List<FreezeLine> findHistory(String master, int most);

    @Modifying
    @Query("""
            insert into FreezeHistory (id.master, id.number, frozen, actor, comment, at)
            values (:master, :number, :frozen, :who, :comment, :time)
            """)
    int note(String master, int number, boolean frozen, String who, @Nullable String comment, Instant time);

    @Modifying
    @Query("""
            insert into MasterFreeze (master, number, comment, frozenBy, frozenAt) values (:master, :number, :comment, :who, :since)
            on conflict (master) do update
            set number = excluded.number, comment = excluded.comment, frozenBy = excluded.frozenBy, frozenAt = excluded.frozenAt
            """)
    int put(String master, int number, String comment, String who, Instant since);

    @Modifying
    @Query("delete from MasterFreeze f where f.master = :master")
    int remove(String master);
}
