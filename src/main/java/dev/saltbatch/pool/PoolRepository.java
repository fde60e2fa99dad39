package dev.saltbatch.pool;

import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PoolRepository extends Repository<PoolEntity, String> {
    List<PoolEntity> findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
            String after, String search, Limit most);

    Optional<PoolEntity> findById(String name);

    <S extends PoolEntity> List<S> saveAllAndFlush(Iterable<S> pools);

    @Modifying
    @Query("delete from Pool p where p.name in :names")
    int remove(List<String> names);
}
