package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.rollout.rules.RolloutBatch;
import dev.saltbatch.rollout.rules.StoredRollout;
import dev.saltbatch.rollout.standing.Run;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the rules of a rollout read of it when they need it. Only a sabotage hides a batch's runs from them. */
record SimulatedSource(RolloutRows rollout, Supplier<Jid> jids, Predicate<Run> shown, BatchSpec firstSpec)
        implements StoredRollout.Source {
    SimulatedSource(RolloutRows rollout, Supplier<Jid> jids) {
        this(rollout, jids, run -> true, rollout.first().rows().spec);
    }

    SimulatedSource without(BatchKind kind) {
        return new SimulatedSource(rollout, jids, run -> run.outcome().kind() != kind, firstSpec);
    }

    StoredRollout stored() {
        List<RolloutBatch> batches = rollout.batches.stream()
                .map(batch -> new RolloutBatch(
                        batch.jid(),
                        batch.kind(),
                        batch.rows().status,
                        batch.rows().spec.titles(),
                        batch.rows().spec.controls().calendar(),
                        rollout.rollbacksDue.contains(batch.jid()),
                        batch.createdAt()))
                .toList();
        return new StoredRollout(rollout.status, batches, firstSpec.controls().waitForDown(), rollout.replacedBy, this);
    }

    @Override
    public List<Run> runs() {
        return rollout.runs().stream().filter(shown).toList();
    }

    @Override
    public BatchSpec spec(Jid batch) {
        return batch.equals(rollout.id()) ? firstSpec : rollout.batch(batch).rows().spec;
    }

    @Override
    public Fields request(Jid batch) {
        return rollout.batch(batch).request().sent();
    }

    @Override
    public boolean wasSentAs(Jid batch, BatchRequest request) {
        return request(batch).json().equals(request.sent().json());
    }

    @Override
    public Collection<MinionId> like(Jid batch, String minion) {
        MinionRecord model = rollout.batch(batch).rowOf(minion);
        return rollout.batch(batch).rows().minions.values().stream()
                .filter(row ->
                        model != null && row.state() == model.state() && Objects.equals(row.reason(), model.reason()))
                .map(MinionRecord::id)
                .toList();
    }

    @Override
    public BatchSpec check(BatchRequest request) {
        return request.resolve(SimulatedLink.profileOf(rollout.site));
    }

    @Override
    public Jid freshJid() {
        return jids.get();
    }
}
