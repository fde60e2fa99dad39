package dev.saltbatch.query;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface BatchRepository extends Repository<BatchEntity, String>, JpaSpecificationExecutor<BatchEntity> {
    @Query("select b.jid, b.facts, b.progress, b.shortTgt from Batch b where b.jid = :jid and not b.expired")
    Optional<BatchSummary> findSummary(String jid);

    @Query(
            "select b.jid, b.facts, b.progress, b.shortTgt from Batch b where cast(sql('? = any (?)', b.jid, :jids) as Boolean) and not b.expired")
    List<BatchSummary> findSummaries(String[] jids);

    record PhaseWork(String master, String fun) {}

    @Query("select distinct p.master, p.fun from RolloutPhase p where p.rollout = :rollout")
    List<PhaseWork> findPhases(String rollout);

    @Query("select b.tgt from Batch b where b.jid = :jid")
    Optional<String> findTarget(String jid);

    @Query("select b.request from Batch b where b.jid = :jid")
    List<byte[]> findRequest(String jid);

    @Query("select b.typed from Batch b where b.jid = :jid")
    Optional<String> findTyped(String jid);

    @Query("select b.spec from Batch b where b.jid = :jid and b.spec is not null")
    List<byte[]> findSpec(String jid);

    @Query("select b.credentials from Batch b where b.jid = :jid and b.credentials is not null")
    List<byte[]> findCredentials(String jid);

    @Query(
            "select b.jid, b.facts, b.progress, b.shortTgt from Batch b where b.facts.rollout in :rollouts order by b.facts.number")
    List<BatchSummary> findOfRollouts(List<String> rollouts);

    @Query("select min(b.jid) from Batch b where b.facts.rollout = :rollout and b.facts.phaseNumber = :phase")
    String findFirstOfPhase(String rollout, int phase);
}
