package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Launch;
import dev.saltbatch.rollout.PhaseView;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.standing.Standing;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A rollout as the API shows it. It holds no arguments, so viewers get the same. */
@Schema(name = "Rollout")
record RolloutJson(
        String id,
        @Nullable String name,
        String state,
        @Nullable String reason,
        @Nullable String reasonCode,
        @Nullable String pauseId,
        @Nullable String warning,

        @Schema(description = "Up to 100 minions that it may have left drained.")
        List<String> mayBeDrained,

        @Schema(description = "Whether a retry with cleanup would run anything.")
        boolean cleanupOwed,

        Map<String, Integer> counts,
        List<Part> batches,

        @Schema(
                description =
                        "Each phase on each master, in their order. Empty unless the request has phases or masters.")
        List<PhaseJson> phases,

        String master,
        List<String> masters,
        String fun,
        boolean dryRun,
        @JsonRawValue @Schema(types = {"string", "array"}) String tgt,
        String tgtType,
        @JsonRawValue @Schema(implementation = Map.class) String metadata,
        @Nullable String template,
        @Nullable Long templateVersion,
        @Nullable String schedule,
        boolean approval,
        String createdBy,
        List<String> approvedBy,
        List<RolloutView.Approval> approvals,
        int awaited,
        @Nullable Instant waitsUntil,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt) {

    @Schema(name = "RolloutBatch")
    record Part(
            String jid,
            String kind,
            @Nullable String phase,
            String master,
            String state,
            @Nullable String reason,
            @Nullable String reasonCode,
            Map<String, Integer> counts,
            String createdBy,
            List<String> approvedBy,
            Instant createdAt,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {

        static Part of(RolloutView rollout, BatchView batch) {
            BatchStatus status = batch.status();
            return new Part(
                    batch.jid().value(),
                    Text.word(batch.kind()),
                    batch.phase(),
                    batch.master(),
                    Text.word(status.state()),
                    Reason.textOf(status.reason()),
                    Reason.codeOf(status.reason()),
                    status.counts().byName(),
                    batch.createdBy(),
                    rollout.approvedBy(batch),
                    batch.createdAt(),
                    status.startedAt(),
                    status.finishedAt());
        }
    }

    @Schema(name = "RolloutPhase")
    record PhaseJson(
            @Nullable String name,
            String master,
            String state,
            @Nullable String reason,
            @Nullable String reasonCode,
            Map<String, Integer> counts,
            boolean hasRollback,
            List<String> batches) {
        static PhaseJson of(PhaseView one) {
            return new PhaseJson(
                    one.phase().name(),
                    one.phase().master(),
                    Text.word(one.state()),
                    Reason.textOf(one.reason()),
                    Reason.codeOf(one.reason()),
                    Standing.byName(one.counts()),
                    one.phase().hasRollback(),
                    one.batches().stream().map(batch -> batch.jid().value()).toList());
        }
    }

    static Mono<RolloutJson> read(BatchQueries queries, RolloutView rollout) {
        return queries.targetOf(rollout.first()).map(target -> of(rollout, target));
    }

    static RolloutJson of(RolloutView rollout, String target) {
        BatchView first = rollout.first();
        Launch launch = first.launch();
        return new RolloutJson(
                rollout.id().value(),
                first.name(),
                Text.word(rollout.state()),
                Reason.textOf(rollout.reason()),
                Reason.codeOf(rollout.reason()),
                rollout.pauseId(),
                rollout.warning(),
                rollout.drained().minions().stream().map(MinionId::value).toList(),
                rollout.drained().hasCleanup(),
                Standing.byName(rollout.counts()),
                rollout.batches().stream().map(batch -> Part.of(rollout, batch)).toList(),
                rollout.phases().stream().map(PhaseJson::of).toList(),
                first.master(),
                rollout.masters(),
                rollout.fun(),
                rollout.dryRun(),
                target,
                first.tgtType(),
                first.metadataJson(),
                launch == null ? null : launch.template(),
                launch == null ? null : launch.version(),
                launch == null ? null : launch.schedule(),
                rollout.needsApproval(),
                first.createdBy(),
                rollout.approvedBy(),
                rollout.approvals(),
                rollout.awaited(),
                rollout.waitsUntil(),
                first.createdAt(),
                first.status().startedAt(),
                rollout.finishedAt());
    }
}
