package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.request.Launch;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What lists and polls read of a batch: nothing encrypted, and no long target. */
record BatchSummary(
        String jid,
        BatchEntity.Facts facts,
        BatchEntity.Progress progress,
        @Nullable String shortTgt) {
    BatchView toView() {
        return new BatchView(
                new Jid(jid),
                facts.rollout() == null ? null : new Jid(facts.rollout()),
                facts.kind(),
                facts.phase(),
                facts.phaseNumber(),
                facts.origin(),
                facts.retryOf() == null ? null : new Jid(facts.retryOf()),
                facts.master(),
                facts.name(),
                facts.fun(),
                List.of(StoredJson.read(facts.stepTitles(), StepTitle[].class)),
                facts.dryRun(),
                facts.comment(),
                facts.rollbackOf() == null ? null : new Jid(facts.rollbackOf()),
                facts.hasRollback(),
                facts.calendar(),
                facts.launch() == null ? null : StoredJson.read(facts.launch(), Launch.class),
                facts.requester(),
                facts.changedBy() == null ? List.of() : List.of(StoredJson.read(facts.changedBy(), String[].class)),
                shortTgt,
                facts.tgtType(),
                facts.metadata(),
                facts.createdBy(),
                facts.createdAt(),
                progress.toStatus(),
                progress.warning());
    }
}
