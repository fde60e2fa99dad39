package dev.saltbatch.rollout;

import dev.saltbatch.request.Launch;
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.rules.PhaseStatus;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PhaseRepository extends Repository<PhaseEntity, PhaseEntity.Key> {
    /** All of a {@link PhasedEntity} but its request. */
    record Whole(@Nullable String launchJson, int mastersAtOnce, boolean approval, String requester, String roundJson) {
        @Nullable
        Launch launch() {
            return launchJson == null ? null : StoredJson.read(launchJson, Launch.class);
        }

        Round round() {
            return StoredJson.read(roundJson, Round.class);
        }
    }

    /** All of a {@link PhaseEntity} but its bounds. */
    record Row(String facts, String statusJson, @Nullable String previewJid) {
        Phase phase() {
            return StoredJson.read(facts, Phase.class);
        }

        PhaseStatus status() {
            return StoredJson.read(statusJson, PhaseStatus.class);
        }
    }

    @Query(
            "select r.launch, r.mastersAtOnce, r.approval, r.requester, r.round from PhasedRollout r where r.id = :rollout")
    Optional<Whole> findWhole(String rollout);

    @Query("select r.request from PhasedRollout r where r.id = :rollout")
    List<byte[]> findRequest(String rollout);

    @Query("select p.facts, p.status, p.preview from RolloutPhase p where p.rollout = :rollout order by p.number")
    List<Row> findRows(String rollout);

    @Query("select p.bounds from RolloutPhase p where p.rollout = :rollout and p.number = :number")
    Optional<String> findBounds(String rollout, int number);
}
