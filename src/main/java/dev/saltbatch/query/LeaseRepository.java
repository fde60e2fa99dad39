package dev.saltbatch.query;

import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface LeaseRepository extends Repository<LeaseEntity, String> {
    @Query("select l from Lease l where l.master = :master and l.owner is not null and l.expiresAt > instant")
    Optional<LeaseEntity> findIfOwned(String master);
}
