package dev.saltbatch.security;

import java.time.Instant;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface EndedSessionRepository extends Repository<EndedSessionEntity, String> {
    boolean existsById(String id);

    @Modifying
    @Query("insert into EndedSession (id, expiresAt) values (:id, :until) on conflict do nothing")
    int add(String id, Instant until);

    @Modifying
    @Query("delete from EndedSession s where s.expiresAt < instant")
    int deleteExpired();
}
