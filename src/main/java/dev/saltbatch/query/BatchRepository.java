package dev.saltbatch.query;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

public interface BatchRepository extends Repository<BatchEntity, String>, JpaSpecificationExecutor<BatchEntity> {
    BatchEntity saveAndFlush(BatchEntity batch);

    @Query("select b.jid, b.facts, b.progress, b.shortTgt from Batch b where b.jid = :jid and not b.expired")
    Optional<BatchSummary> findSummary(String jid);

    @Query("select b.tgt from Batch b where b.jid = :jid")
    Optional<String> findTarget(String jid);

    @Query("""
            select b.jid from Batch b where b.idempotencyKey = :key
                and (b.submitter = :submitter or (b.submitter is null and b.facts.createdBy = :createdBy))
            order by b.jid limit 1
            """)
    Optional<String> findByIdempotencyKey(String submitter, String createdBy, String key);

    @Query("select b.jid from Batch b where b.facts.retryOf = :jid and b.progress.finishedAt is null")
    List<String> findUnfinishedRetries(String jid);

    @Query("select count(*) from Batch b where b.facts.master = :master and b.progress.finishedAt is null")
    int countUnfinished(String master);

    @Query("select b.request from Batch b where b.jid = :jid")
    List<byte[]> findRequest(String jid);

    @Query("select b.resolvedRequest from Batch b where b.jid = :jid and b.resolvedRequest is not null")
    List<byte[]> findResolvedRequest(String jid);

    @Query("select b.credentials from Batch b where b.jid = :jid and b.credentials is not null")
    List<byte[]> findCredentials(String jid);

    @Modifying
    @Query("update Batch b set b.credentials = :credentials where b.jid = :jid and b.progress.finishedAt is null")
    int replaceCredentials(String jid, byte[] credentials);

    @Modifying
    @Query("update Batch b set b.resolvedRequest = :resolved where b.jid = :jid and b.progress.finishedAt is null")
    int storeResolvedRequest(String jid, byte[] resolved);

    @Modifying
    @Query("delete from Batch b where b.jid = :jid and b.progress.finishedAt is not null")
    int deleteFinished(String jid);

    @Query("select b.jid from Batch b where b.facts.retryOf = :jid and not b.expired order by b.jid desc")
    List<String> findRetries(String jid);

    @Modifying
    @Query("update Batch b set b.facts.dryRun = :dryRun where b.jid = :jid")
    int storeDryRun(String jid, boolean dryRun);

    @Query("select b.jid from Batch b where b.facts.rollbackOf = :jid and not b.expired order by b.jid desc")
    List<String> findRollbacks(String jid);

    @Query(
            "select b.jid from Batch b where b.rollbackDue and b.progress.finishedAt is not null and b.facts.master in :masters order by b.jid")
    List<String> findRollbackDue(List<String> masters);

    @Modifying
    @Query("update Batch b set b.rollbackDue = false where b.jid = :jid")
    int clearRollbackDue(String jid);

    @Modifying
    @Query(
            "update Batch b set b.rollbackDue = false, b.progress.warning = concat(coalesce(concat(b.progress.warning, ' '), ''), :warning) where b.jid = :jid and b.rollbackDue")
    int clearRollbackDueAndWarn(String jid, String warning);
}
