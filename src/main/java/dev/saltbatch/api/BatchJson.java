package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Launch;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A batch as the API shows it. It holds no arguments, so viewers get the same. */
@Schema(name = "Batch")
record BatchJson(
        String jid,
        @Nullable String rollout,
        String kind,
        @Nullable String phase,
        @Nullable String name,
        String master,
        String state,
        @Nullable String reason,
        @Nullable String reasonCode,
        @Nullable String pauseId,
        @Nullable String warning,
        @Nullable Integer window,
        int stage,
        int stages,
        @Nullable Integer failuresLeft,
        Map<String, Integer> counts,
        String fun,
        List<StepJson> steps,
        boolean dryRun,
        @JsonRawValue @Schema(types = {"string", "array"}) String tgt,
        String tgtType,
        @JsonRawValue @Schema(implementation = Map.class) String metadata,
        @Nullable String retryOf,
        @Nullable String rollbackOf,
        @Nullable String template,
        @Nullable Long templateVersion,
        @Nullable String schedule,
        boolean approval,
        String createdBy,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable String calendar,
        @Nullable Instant nextOpening,
        List<GateJson> gates,
        @Nullable Instant expectedEnd,
        @Nullable Instant finishedAt) {

    static Mono<BatchJson> read(BatchQueries queries, BatchView batch) {
        return queries.targetOf(batch).map(target -> of(batch, target));
    }

    static BatchJson of(BatchView batch, String target) {
        BatchStatus status = batch.status();
        Launch launch = batch.launch();

        return new BatchJson(
                batch.jid().value(),
                Objects.toString(batch.rollout(), null),
                Text.word(batch.kind()),
                batch.phase(),
                batch.name(),
                batch.master(),
                Text.word(status.state()),
                Reason.textOf(status.reason()),
                Reason.codeOf(status.reason()),
                status.pauseId(),
                batch.warning(),
                status.window(),
                status.checkpoint().stage().number(),
                status.checkpoint().stage().of(),
                status.checkpoint().budget().left(),
                status.counts().byName(),
                batch.fun(),
                StepJson.allOf(batch.steps()),
                batch.dryRun(),
                target,
                batch.tgtType(),
                batch.metadataJson(),
                Objects.toString(batch.retryOf(), null),
                Objects.toString(batch.rollbackOf(), null),
                launch == null ? null : launch.template(),
                launch == null ? null : launch.version(),
                launch == null ? null : launch.schedule(),
                batch.requester() != null,
                batch.createdBy(),
                batch.createdAt(),
                status.startedAt(),
                batch.calendar(),
                status.nextOpening(),
                GateJson.allOf(status.gates()),
                status.checkpoint().expectedEnd(),
                status.finishedAt());
    }
}
