package dev.saltbatch.store.jpa;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.service.view.BatchView;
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
                facts.origin(),
                facts.retryOf() == null ? null : new Jid(facts.retryOf()),
                facts.master(),
                facts.name(),
                facts.fun(),
                facts.steps(),
                shortTgt,
                facts.tgtType(),
                facts.metadata(),
                facts.createdBy(),
                facts.createdAt(),
                progress.toStatus(),
                progress.warning());
    }
}
