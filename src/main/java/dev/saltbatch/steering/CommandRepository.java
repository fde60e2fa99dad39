package dev.saltbatch.steering;

import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface CommandRepository extends Repository<CommandEntity, Long> {
    CommandEntity save(CommandEntity command);

    boolean existsById(Long id);

    boolean existsByBatch(String batch);

    @Modifying
    @Query("update Batch b set b.credentials = :credentials where b.jid = :jid and b.progress.finishedAt is null")
    int replaceCredentials(String jid, byte[] credentials);
}
