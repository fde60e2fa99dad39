package dev.saltbatch.store;

import java.util.List;
import org.springframework.data.repository.Repository;

interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    List<AttemptEntity> findByKeyBatchAndKeyMinionOrderByKeyStepAscKeyAttemptAsc(String batch, String minion);
}
