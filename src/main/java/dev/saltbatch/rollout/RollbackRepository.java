package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchEntity;
import java.util.List;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface RollbackRepository extends Repository<BatchEntity, String> {
    /** Newest first. */
    @Query("select b.jid from Batch b where b.facts.rollbackOf = :jid and not b.expired order by b.jid desc")
    List<Jid> findRollbacks(String jid);

    /** The batches with {@code on_failure: rollback} that have ended, until that is cleared for each. */
    @Query(
            "select b.jid from Batch b where b.rollbackDue and b.progress.finishedAt is not null and b.facts.master in :masters order by b.jid")
    List<Jid> findDue(List<String> masters);

    @Modifying
    @Query("update Batch b set b.rollbackDue = false where b.jid = :jid")
    int clearDue(String jid);

    @Modifying
    @Query(
            "update Batch b set b.rollbackDue = false, b.progress.warning = concat(coalesce(concat(b.progress.warning, ' '), ''), :warning) where b.jid = :jid and b.rollbackDue")
    int clearDueAndWarn(String jid, String warning);
}
