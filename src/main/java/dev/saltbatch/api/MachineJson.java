package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.machine.MachineRun;
import dev.saltbatch.machine.MachineStatus;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.standing.Run;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A machine with its last run and its last success. */
@Schema(name = "Machine")
record MachineJson(
        String id,
        String master,
        @Nullable LastRunJson lastRun,
        @Nullable LastRunJson lastSuccess) {

    static MachineJson of(MachineStatus status) {
        return new MachineJson(
                status.machine().id().value(),
                status.machine().master(),
                LastRunJson.of(status.lastRun()),
                LastRunJson.of(status.lastSuccess()));
    }

    /** {@code name} is the rollout's. {@code state} is the machine's in that batch, and {@code standing} in the whole rollout. */
    @Schema(name = "LastRun")
    record LastRunJson(
            String rollout,
            String batch,
            String kind,
            @Nullable String name,
            String fun,
            String state,
            String standing,
            @Nullable String reason,
            @Nullable String reasonCode,
            Instant at,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {

        static @Nullable LastRunJson of(MachineStatus.@Nullable LastRun last) {
            if (last == null) {
                return null;
            }
            Run run = last.run();
            return new LastRunJson(
                    last.rollout().value(),
                    run.batch().value(),
                    Text.word(run.outcome().kind()),
                    last.name(),
                    last.fun(),
                    Text.word(run.state()),
                    Text.word(last.standing()),
                    Reason.textOf(run.reason()),
                    Reason.codeOf(run.reason()),
                    last.at(),
                    run.startedAt(),
                    run.finishedAt());
        }
    }

    /** A machine's part in one batch. {@code changes} and the two after it are left out for a caller who may not see its returns. */
    @Schema(name = "MachineRun")
    record RunJson(
            String rollout,
            String batch,
            String kind,
            @Nullable String phase,
            String master,
            @Nullable String name,
            String fun,
            boolean dryRun,
            boolean executor,
            @Nullable Integer servedMinions,
            String state,
            @Nullable String reason,
            @Nullable String reasonCode,
            String createdBy,
            List<String> approvedBy,
            Instant at,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<ChangeJson> changes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer moreChanges,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean changesMissing) {

        static RunJson of(MachineRun run) {
            BatchView batch = run.batch();
            MachineRun.Part part = run.part();
            MachineRun.Changes changes = run.changes();
            return new RunJson(
                    batch.requireRollout().value(),
                    batch.jid().value(),
                    Text.word(batch.kind()),
                    batch.phase(),
                    batch.master(),
                    batch.name(),
                    batch.fun(),
                    batch.dryRun(),
                    part.position().executor(),
                    part.servedMinions(),
                    Text.word(part.state()),
                    Reason.textOf(run.reason()),
                    Reason.codeOf(run.reason()),
                    batch.createdBy(),
                    run.approvedBy(),
                    part.position().at(),
                    part.startedAt(),
                    part.finishedAt(),
                    changes == null
                            ? null
                            : changes.first().stream().map(ChangeJson::of).toList(),
                    changes == null ? null : changes.more(),
                    changes == null ? null : changes.missing());
        }

        /** A state that changed, would change or failed, with its step. */
        @Schema(name = "MachineChange")
        record ChangeJson(@JsonUnwrapped StepJson step, String sls, String id, String outcome, String comment) {
            static ChangeJson of(MachineRun.Change change) {
                return new ChangeJson(
                        StepJson.of(change.step()), change.sls(), change.id(), change.outcome(), change.comment());
            }
        }
    }
}
