package dev.saltbatch.submission;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchEntity;
import java.util.Optional;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface SubmissionRepository extends Repository<BatchEntity, String> {
    BatchEntity saveAndFlush(BatchEntity batch);

    /** A batch from before submitters were stored is found by the name of its creator. */
    @Query("""
            select b.jid from Batch b
            where b.idempotencyKey = :key
              and b.submitter in (:submitter, concat('name:', :createdBy))
            order by b.jid limit 1
            """)
    Optional<Jid> findByIdempotencyKey(String submitter, String createdBy, String key);

    @Query("select count(*) from Batch b where b.facts.master = :master and b.progress.finishedAt is null")
    int countUnfinished(String master);

    @Modifying
    @Query("delete from Batch b where b.jid = :jid and b.progress.finishedAt is not null")
    int deleteFinished(String jid);
}
