package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.BatchChain;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.rollout.rules.RolloutRules;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.security.Account;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Undoes a rollout because a person asks. The rollback of {@code on_failure} needs nobody, and starts in the rules. */
@Service
public class Rollbacks {
    private final BatchQueries queries;

    private final RolloutLocks locks;

    Rollbacks(BatchQueries queries, RolloutLocks locks) {

        this.queries = queries;
        this.locks = locks;
    }

    /** Rolls back the batch's rollout. With nobody left to roll back, it answers with the latest rollback. */
    public Mono<BatchView> rollBack(Jid jid, RollbackRequest body, Account by) {
        return rollBack(jid, body, by, UnaryOperator.identity());
    }

    /** Rolls back only if the rollout is still at that {@link RolloutView#revision}. */
    public Mono<BatchView> rollBackAt(String revision, Jid jid, RollbackRequest body, Account by) {
        return rollBack(jid, body, by, rollout -> rollout.at(revision));
    }

    private Mono<BatchView> rollBack(Jid jid, RollbackRequest body, Account by, UnaryOperator<RolloutRules> checked) {
        return queries.withRequest(firstOfRollout(jid, by), first -> {
            var asker = Asker.of(by, first, body.credentials(), null);
            return queries.require(locks.change(
                    first.jid(), asker, rollout -> checked.apply(rollout).rollBack(jid, body, asker.name())));
        });
    }

    /** How many minions a rollback would take, for each state that it may name. */
    public Mono<Map<End, Integer>> choices(Jid jid, Account by) {
        return queries.withRequest(
                firstOfRollout(jid, by),
                first -> first.phaseNumber() == null
                        ? locks.ask(first.jid(), BatchChain::rollbackChoices)
                        : locks.askPhases(first.jid(), rollout -> rollout.choices(true, null, null)));
    }

    private Mono<BatchView> firstOfRollout(Jid jid, Account by) {
        return queries.getToOperate(jid, by).flatMap(batch -> queries.getToOperate(batch.requireRollout(), by));
    }
}
