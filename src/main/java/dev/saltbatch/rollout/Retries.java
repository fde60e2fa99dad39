package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Starts another try on some minions of a rollout. */
@Service
public class Retries {
    private final BatchQueries queries;
    private final BatchSubmissions submissions;

    private final RolloutLocks locks;

    Retries(BatchQueries queries, BatchSubmissions submissions, RolloutLocks locks) {

        this.queries = queries;
        this.submissions = submissions;
        this.locks = locks;
    }

    /** Retries the batch's rollout, or a rollback itself. {@code like} refers to this batch's summary. */
    public Mono<BatchView> retry(Jid batch, RetryRequest body, Account by, @Nullable String idempotencyKey) {
        return retry(batch, batch, body, by, idempotencyKey);
    }

    /** Retries the rollout that has this batch, whichever that is. Only a rollback's JID makes a difference. */
    public Mono<BatchView> retry(
            RolloutView rollout, Jid named, RetryRequest body, Account by, @Nullable String idempotencyKey) {
        return rollout.batches().stream()
                        .anyMatch(batch -> batch.jid().equals(named) && batch.kind() == BatchKind.ROLLBACK)
                ? retry(named, body, by, idempotencyKey)
                : retry(rollout.id(), null, body, by, idempotencyKey);
    }

    private Mono<BatchView> retry(Jid jid, @Nullable Jid named, RetryRequest body, Account by, @Nullable String key) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
            var asker = Asker.of(by, batch, body.credentials(), key);
            return queries.require(locks.change(
                    batch.requireRollout(),
                    asker,
                    rollout -> submissions
                            .storedUnder(
                                    key, by.id(), asker.name(), earlier -> rollout.isSameRetry(earlier, named, body))
                            .orElseGet(() -> rollout.retry(named, body, asker.name()))));
        });
    }

    /** Retries only if the rollout is still at that {@link RolloutView#revision}. */
    public Mono<BatchView> retryAt(String revision, Jid jid, RetryRequest body, Account by) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
            var asker = Asker.of(by, batch, body.credentials(), null);
            return queries.require(locks.change(
                    batch.requireRollout(),
                    asker,
                    rollout -> rollout.at(revision).retry(jid, body, asker.name())));
        });
    }

    /** How many minions a retry of that batch would take, for each state that it may name. */
    public Mono<Map<End, Integer>> choices(Jid jid, @Nullable String like, Account by) {
        return queries.withRequest(
                queries.getToOperate(jid, by),
                batch -> batch.phaseNumber() == null
                        ? locks.ask(batch.requireRollout(), chain -> chain.retryChoices(jid, like))
                        : locks.askPhases(
                                batch.requireRollout(),
                                rollout -> rollout.choices(batch.kind() == BatchKind.ROLLBACK, jid, like)));
    }
}
