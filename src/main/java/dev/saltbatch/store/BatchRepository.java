package dev.saltbatch.store;

import java.util.Optional;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.repository.Repository;

interface BatchRepository extends Repository<BatchEntity, String>, JpaSpecificationExecutor<BatchEntity> {
    Optional<BatchEntity> findById(String jid);

    Optional<BatchEntity> findByCreatedByAndIdempotencyKey(String createdBy, String idempotencyKey);
}
