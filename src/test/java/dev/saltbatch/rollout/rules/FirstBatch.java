package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A story's batch as the only one of its rollout, to ask what would follow it. */
public record FirstBatch(StoredRows rows, Map<String, ?> sent) implements StoredRollout.Source {
    private Tries tries() {
        var batch = new RolloutBatch(
                rows.jid,
                BatchKind.FIRST,
                rows.status,
                rows.spec.titles(),
                rows.spec.controls().calendar(),
                false,
                Instant.EPOCH);
        return Tries.ofChange(List.of(batch), runs(), this);
    }

    /** The request of a plain retry. */
    public Map<?, ?> retry(Instant now) {
        return new Retry(tries())
                .request(RequestReader.read(Map.of(), RetryRequest.class), null, now)
                .sent()
                .json();
    }

    /** The same, with only those minions. */
    public Map<?, ?> retry(Instant now, String... minions) {
        Tries all = tries();
        List<MinionStanding> some = all.minions().stream()
                .filter(minion -> List.of(minions).contains(minion.id().value()))
                .toList();
        List<MinionStanding> others = all.minions().stream()
                .filter(minion -> !some.contains(minion))
                .map(minion -> new MinionStanding(minion.id(), Standing.DONE, minion.runs()))
                .toList();
        return new Retry(new Tries(
                        all.batches(),
                        Stream.concat(some.stream(), others.stream()).toList(),
                        this))
                .request(RequestReader.read(Map.of(), RetryRequest.class), null, now)
                .sent()
                .json();
    }

    public List<String> rolledBack() {
        return new Rollback(tries())
                .choose(Rollback.USUAL).stream().map(MinionId::value).toList();
    }

    @Override
    public List<Run> runs() {
        return rows.runs(BatchKind.FIRST);
    }

    @Override
    public BatchSpec spec(Jid batch) {
        return rows.spec;
    }

    @Override
    public Fields request(Jid batch) {
        return new Fields(sent);
    }

    @Override
    public boolean wasSentAs(Jid batch, BatchRequest request) {
        return sent.equals(request.sent().json());
    }

    @Override
    public Collection<MinionId> like(Jid batch, String minion) {
        throw new AssertionError("A story has no summary.");
    }

    @Override
    public BatchSpec check(BatchRequest request) {
        return request.resolve(MasterProfile.USUAL);
    }

    @Override
    public Jid freshJid() {
        throw new AssertionError("A story has one batch.");
    }
}
