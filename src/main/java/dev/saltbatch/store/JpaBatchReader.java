package dev.saltbatch.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Origin;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.AttemptView;
import dev.saltbatch.scheduler.port.BatchReader;
import dev.saltbatch.scheduler.port.BatchView;
import jakarta.persistence.criteria.Predicate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Component;

@Component
class JpaBatchReader implements BatchReader {
    private final BatchRepository batches;
    private final MinionRepository minions;
    private final AttemptRepository attempts;
    private final HistoryRepository history;
    private final Sql sql;

    JpaBatchReader(
            BatchRepository batches,
            MinionRepository minions,
            AttemptRepository attempts,
            HistoryRepository history,
            Sql sql) {
        this.sql = sql;
        this.history = history;
        this.batches = batches;
        this.minions = minions;
        this.attempts = attempts;
    }

    @Override
    public Optional<BatchView> find(Jid batch) {
        return Sql.guarded(() -> batches.findById(batch.value())).map(BatchEntity::toView);
    }

    @Override
    public List<BatchView> list(Filter filter, @Nullable Jid olderThan, int limit) {
        List<BatchEntity> rows = Sql.guarded(() -> batches.findBy(
                matching(filter, olderThan),
                query -> query.sortBy(Sort.by("jid").descending()).limit(limit).all()));
        return rows.stream().map(BatchEntity::toView).toList();
    }

    private static Specification<BatchEntity> matching(Filter filter, @Nullable Jid olderThan) {
        return (batch, query, where) -> {
            var conditions = new ArrayList<Predicate>();
            conditions.add(where.notEqual(batch.get("origin"), Text.word(Origin.PREVIEW)));
            if (olderThan != null) {
                conditions.add(where.lessThan(batch.get("jid"), olderThan.value()));
            }
            if (!filter.states().isEmpty()) {
                conditions.add(batch.get("state").in(words(filter.states())));
            }
            if (!filter.states().isEmpty() && filter.states().stream().noneMatch(BatchState::isFinished)) {
                conditions.add(batch.get("finishedAt").isNull()); // lets the index of unfinished batches serve
            }
            if (filter.master() != null) {
                conditions.add(where.equal(batch.get("master"), filter.master()));
            }
            if (filter.fun() != null) {
                var functions = where.concat(where.concat(",", batch.get("fun")), ",");
                conditions.add(where.gt(where.locate(functions, "," + filter.fun() + ","), 0));
            }
            if (filter.minion() != null) {
                var ofMinion = requireNonNull(query).subquery(String.class);
                var key = ofMinion.from(MinionEntity.class).get("key");
                ofMinion.select(key.get("batch")).where(where.equal(key.get("id"), filter.minion()));
                conditions.add(batch.get("jid").in(ofMinion));
            }
            return where.and(conditions.toArray(Predicate[]::new));
        };
    }

    @Override
    public List<MinionRecord> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit) {
        String from = requireNonNullElse(after, "");
        List<MinionEntity> rows = Sql.guarded(() -> states.isEmpty()
                ? minions.findByKeyBatchAndKeyIdGreaterThanOrderByKeyId(batch.value(), from, Limit.of(limit))
                : minions.findByKeyBatchAndKeyIdGreaterThanAndStateInOrderByKeyId(
                        batch.value(), from, words(states), Limit.of(limit)));
        return rows.stream().map(MinionEntity::toRecord).toList();
    }

    @Override
    public Optional<MinionRecord> minion(Jid batch, MinionId minion) {
        return Sql.guarded(() -> minions.findById(new MinionEntity.Key(batch.value(), minion.value())))
                .map(MinionEntity::toRecord);
    }

    @Override
    public List<AttemptView> attempts(Jid batch, MinionId first, MinionId last) {
        return Sql.guarded(() -> attempts.findOfMinions(batch.value(), first.value(), last.value())).stream()
                .map(AttemptEntity::toView)
                .toList();
    }

    @Override
    public List<HistoryEntry> history(BatchView batch) {
        String text = batch.retryOf() == null ? "Submitted." : "Submitted as a retry of batch " + batch.retryOf() + ".";
        return Stream.concat(
                        Stream.of(new HistoryEntry(
                                0, batch.createdAt(), batch.createdBy(), HistoryEntry.Kind.SUBMITTED, text)),
                        Sql.guarded(() -> history.findByKeyBatchOrderByKeyNumber(
                                        batch.jid().value()))
                                .stream()
                                .map(HistoryEntity::toEntry))
                .toList();
    }

    @Override
    public Map<MinionId, String> errors(Jid batch) {
        return sql.run(jdbc -> {
            var errors = new HashMap<MinionId, String>();
            jdbc.sql("SELECT minion, error FROM attempt WHERE batch = ? AND error IS NOT NULL ORDER BY step, attempt")
                    .param(batch.value())
                    .query(row -> {
                        errors.put(new MinionId(row.getString("minion")), row.getString("error"));
                    });
            return errors;
        });
    }

    @Override
    public MasterHealth health(String master) {
        return sql.run(jdbc -> jdbc.sql(
                                "SELECT problem FROM lease WHERE master = ? AND owner IS NOT NULL AND expires_at > now()")
                        .param(master)
                        .query((row, number) -> new MasterHealth(master, row.getString("problem")))
                        .optional())
                .orElse(new MasterHealth(master, "No replica is running its batches."));
    }

    private static List<String> words(Set<? extends Enum<?>> states) {
        return states.stream().map(Text::word).toList();
    }
}
