package dev.saltbatch.query;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.hibernate.query.criteria.JpaSubQuery;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;

/** The filters of the list of batches. Only those that are asked for are in the statement, so each set gets a plan of its own. */
public final class BatchSpecifications {
    private BatchSpecifications() {}

    static Specification<BatchEntity> of(BatchFilter filter, @Nullable Jid olderThan) {

        return Specification.allOf(
                listed(),
                ifGiven(olderThan, BatchSpecifications::olderThan),
                ifGiven(filter.master(), master -> factIs("master", master)),
                ifGiven(filter.fun(), fun -> factMatches("fun", anyFunction(fun, filter.anyCase()))),
                ifGiven(filter.minion(), minion -> targets(minion, filter.anyCase())),
                ifGiven(filter.name(), part -> factMatches("name", Glob.holdingInAnyCase(part))),
                ifGiven(
                        filter.createdBy(),
                        user -> factMatches("createdBy", Glob.inAnyCase("^" + user.regex(".") + "$"))),
                ifGiven(filter.rollbackOf(), original -> factIs("rollbackOf", original.value())),
                ifGiven(
                        filter.since(),
                        time -> (batch, query, is) -> is.greaterThanOrEqualTo(fact(batch, "createdAt"), time)),
                ifGiven(filter.until(), time -> (batch, query, is) -> is.lessThan(fact(batch, "createdAt"), time)),
                ifGiven(filter.states().isEmpty() ? null : filter.states(), BatchSpecifications::inStates));
    }

    /** The pattern for a list of functions that has such a one. */
    public static String anyFunction(Glob fun, boolean anyCase) {
        return (anyCase ? "(?i)" : "") + "(^|,)" + fun.regex("[^,]") + "(,|$)";
    }

    private static <T> Specification<BatchEntity> ifGiven(
            @Nullable T value, Function<T, Specification<BatchEntity>> condition) {
        return value == null ? Specification.unrestricted() : condition.apply(value);
    }

    private static Specification<BatchEntity> listed() {
        return (batch, query, is) ->
                is.and(is.isFalse(batch.get("expired")), is.notEqual(fact(batch, "origin"), Origin.PREVIEW));
    }

    /** The keyset: a page begins after the last JID of the page before. */
    private static Specification<BatchEntity> olderThan(Jid jid) {
        return (batch, query, is) -> is.lessThan(batch.get("jid"), jid.value());
    }

    private static <T> Expression<T> fact(Root<BatchEntity> batch, String name) {
        return batch.get("facts").get(name);
    }

    private static Specification<BatchEntity> factIs(String fact, String value) {
        return (batch, query, is) -> is.equal(fact(batch, fact), value);
    }

    /** The pattern is PostgreSQL's. The column {@code fun} holds the functions of all steps, separated by commas. */
    private static Specification<BatchEntity> factMatches(String fact, String pattern) {
        return (batch, query, is) -> matches(is, fact(batch, fact), pattern);
    }

    /** The pattern is PostgreSQL's. */
    public static Predicate matches(CriteriaBuilder is, Expression<String> text, String pattern) {
        return holds(is, "textregexeq", text, pattern);
    }

    private static Predicate holds(CriteriaBuilder is, String function, Expression<String> text, String pattern) {
        return is.isTrue(is.function(function, Boolean.class, text, ((HibernateCriteriaBuilder) is).value(pattern)));
    }

    /** Before its ping, a batch has only its list to go by. */
    public static Specification<BatchEntity> targets(Glob minion, boolean anyCase) {
        String exact = "^" + minion.regex(".") + "$";
        String pattern = anyCase ? Glob.inAnyCase(exact) : exact;
        return (batch, query, is) -> {
            var withRow = requireNonNull(query).subquery(String.class);
            var row = withRow.from(MinionEntity.class);
            withRow.select(row.get("batch"))
                    .where(
                            minion.isLiteral() && !anyCase
                                    ? is.equal(row.get("name"), minion.text())
                                    : matches(is, row.get("name"), pattern));
            var listing = query.subquery(String.class);
            var waiting = listing.from(BatchEntity.class);
            listing.select(waiting.get("jid"))
                    .where(
                            is.isNull(waiting.get("progress").get("finishedAt")),
                            is.isNull(waiting.get("progress").get("startedAt")),
                            holds(is, "lists_minion", waiting.get("tgt"), pattern));
            return batch.get("jid")
                    .in(((HibernateCriteriaBuilder) is)
                            .unionAll((JpaSubQuery<String>) withRow, (JpaSubQuery<String>) listing));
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
