package dev.saltbatch.store.jpa;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.service.view.BatchFilter;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;

/** The filters of the list of batches. Only those that are asked for are in the statement, so each set gets a plan of its own. */
final class BatchSpecifications {
    private BatchSpecifications() {}

    static Specification<BatchEntity> of(BatchFilter filter, @Nullable Jid olderThan) {
        return Specification.allOf(
                listed(),
                ifGiven(olderThan, BatchSpecifications::olderThan),
                ifGiven(filter.master(), BatchSpecifications::onMaster),
                ifGiven(filter.fun(), BatchSpecifications::runs),
                ifGiven(filter.minion(), BatchSpecifications::targets),
                ifGiven(filter.states().isEmpty() ? null : filter.states(), BatchSpecifications::inStates));
    }

    private static <T> Specification<BatchEntity> ifGiven(
            @Nullable T value, Function<T, Specification<BatchEntity>> condition) {
        return value == null ? Specification.unrestricted() : condition.apply(value);
    }

    private static Specification<BatchEntity> listed() {
        return (batch, query, is) -> is.and(
                is.isFalse(batch.get("expired")), is.notEqual(batch.get("facts").get("origin"), Origin.PREVIEW));
    }

    /** The keyset: a page begins after the last JID of the page before. */
    private static Specification<BatchEntity> olderThan(Jid jid) {
        return (batch, query, is) -> is.lessThan(batch.get("jid"), jid.value());
    }

    private static Specification<BatchEntity> onMaster(String master) {
        return (batch, query, is) -> is.equal(batch.get("facts").get("master"), master);
    }

    /** The column holds the functions of all steps, separated by commas. */
    private static Specification<BatchEntity> runs(String function) {
        return (batch, query, is) -> function.contains(",")
                ? is.disjunction()
                : is.greaterThan(
                        is.locate(is.concat(is.concat(",", batch.get("facts").get("fun")), ","), "," + function + ","),
                        0);
    }

    private static Specification<BatchEntity> targets(String minion) {
        return (batch, query, is) -> {
            var batches = requireNonNull(query).subquery(String.class);
            var rows = batches.from(MinionEntity.class);
            return batch.get("jid").in(batches.select(rows.get("batch")).where(is.equal(rows.get("name"), minion)));
        };
    }

    /** Unfinished batches have a partial index, which PostgreSQL uses only if the statement repeats its condition. */
    private static Specification<BatchEntity> inStates(Set<BatchState> states) {
        Specification<BatchEntity> wanted =
                (batch, query, is) -> batch.get("progress").get("state").in(states);
        return states.stream().anyMatch(BatchState::isFinished)
                ? wanted
                : wanted.and(
                        (batch, query, is) -> is.isNull(batch.get("progress").get("finishedAt")));
    }
}
