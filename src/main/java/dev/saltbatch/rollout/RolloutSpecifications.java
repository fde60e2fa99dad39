package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.query.BatchEntity;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchSpecifications;
import dev.saltbatch.query.HistoryEntity;
import dev.saltbatch.rollout.rules.RolloutState;
import jakarta.persistence.criteria.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.springframework.data.jpa.domain.Specification;

/** The filters of the list of rollouts, as conditions on each one's first batch. */
final class RolloutSpecifications {
    private RolloutSpecifications() {}

    /** {@code unfinished} are the unfinished rollouts that are in one of the filter's states. */
    static Specification<BatchEntity> of(RolloutFilter filter, List<String> unfinished) {
        var all = new ArrayList<Specification<BatchEntity>>();
        all.add((batch, query, is) -> is.equal(batch.get("facts").get("number"), 1));
        if (!filter.states().isEmpty()) {
            all.add(inStates(filter.states(), unfinished));
        }
        if (filter.template() != null) {
            all.add(rolloutHas("template", List.of(filter.template())));
        }
        if (filter.approvedBy() != null) {
            all.add(approvedBy(filter.approvedBy()));
        }
        if (filter.rollbackOf() != null) {
            all.add(hasRollbackOf(filter.rollbackOf()));
        }
        filter.metadata()
                .forEach((key, value) -> all.add((batch, query, is) -> is.equal(
                        is.function(
                                "metadata_value",
                                String.class,
                                batch.get("facts").get("metadata"),
                                ((HibernateCriteriaBuilder) is).value(key)),
                        value)));
        return Specification.allOf(all);
    }

    /** The filter's master, function and minion, for one and the same of a rollout's phases. */
    static Specification<BatchEntity> hasPhaseWith(BatchFilter work) {
        return (batch, query, is) -> {
            var ids = requireNonNull(query).subquery(String.class);
            var phase = ids.from(PhaseEntity.class);
            var all = new ArrayList<Predicate>();
            if (work.master() != null) {
                all.add(is.equal(phase.get("master"), work.master()));
            }
            if (work.fun() != null) {
                all.add(BatchSpecifications.matches(
                        is, phase.get("fun"), BatchSpecifications.anyFunction(work.fun(), work.anyCase())));
            }
            if (work.minion() != null) {
                var own = ids.from(BatchEntity.class);
                all.add(is.equal(own.get("facts").get("rollout"), phase.get("rollout")));
                all.add(is.equal(own.get("facts").get("phaseNumber"), phase.get("number")));
                all.add(BatchSpecifications.targets(work.minion(), work.anyCase())
                        .toPredicate(own, query, is));
            }
            return batch.get("jid").in(ids.select(phase.get("rollout")).where(all));
        };
    }

    private static Specification<BatchEntity> inStates(Set<RolloutState> states, List<String> unfinished) {
        List<String> ends =
                states.stream().filter(RolloutState::isFinished).map(Text::word).toList();
        Specification<BatchEntity> live = (batch, query, is) -> batch.get("jid").in(unfinished);
        return ends.isEmpty() ? live : live.or(rolloutHas("state", ends));
    }

    private static Specification<BatchEntity> rolloutHas(String field, List<String> values) {
        return (batch, query, is) -> {
            var ids = requireNonNull(query).subquery(String.class);
            var rollout = ids.from(RolloutEntity.class);
            return batch.get("jid")
                    .in(ids.select(rollout.get("id")).where(rollout.get(field).in(values)));
        };
    }

    private static Specification<BatchEntity> approvedBy(Glob approver) {
        return (batch, query, is) -> {
            var ids = requireNonNull(query).subquery(String.class);
            var approved = ids.from(BatchEntity.class);
            var line = ids.from(HistoryEntity.class);
            ids.select(approved.get("facts").get("rollout"))
                    .where(
                            is.equal(line.get("batch"), approved.get("jid")),
                            is.equal(line.get("kind"), is.literal(HistoryEntry.Kind.APPROVED)),
                            BatchSpecifications.matches(
                                    is, line.get("actor"), Glob.inAnyCase("^" + approver.regex(".") + "$")));
            return batch.get("jid").in(ids);
        };
    }

    private static Specification<BatchEntity> hasRollbackOf(Jid undone) {
        return (batch, query, is) -> {
            var ids = requireNonNull(query).subquery(String.class);
            var facts = ids.from(BatchEntity.class).get("facts");
            return batch.get("jid")
                    .in(ids.select(facts.get("rollout")).where(is.equal(facts.get("rollbackOf"), undone.value())));
        };
    }
}
