package dev.saltbatch.store;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.repository.Repository;

interface MinionRepository extends Repository<MinionEntity, MinionEntity.Key> {
    Optional<MinionEntity> findById(MinionEntity.Key key);

    List<MinionEntity> findByKeyBatchAndKeyIdGreaterThanOrderByKeyId(String batch, String after, Limit limit);

    List<MinionEntity> findByKeyBatchAndKeyIdGreaterThanAndStateInOrderByKeyId(
            String batch, String after, Collection<String> states, Limit limit);
}
