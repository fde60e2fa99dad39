package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.SaltUser;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.summary.Summaries;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Makes a new batch for some of the minions of one that has ended. */
@Service
public class Retries {
    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final StoredBatches requests;
    private final Summaries summaries;
    private final RollbackRepository rollbacks;
    private final InstantSource clock;

    Retries(
            BatchQueries queries,
            BatchSubmissions submissions,
            StoredBatches requests,
            Summaries summaries,
            RollbackRepository rollbacks,
            InstantSource clock) {
        this.summaries = summaries;
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.rollbacks = rollbacks;
        this.clock = clock;
    }

    public Mono<BatchView> retry(Jid jid, RetryRequest body, Account by, @Nullable String idempotencyKey) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
                    BatchRequest request = retryRequest(batch, body);
                    Credentials credentials = SaltUser.credentials(
                            batch, body.credentials(), batch.origin().isGateway());
                    return new Submission(
                            request,
                            credentials == null ? by.name() : Text.clip(requireNonNull(credentials.username()), 255),
                            idempotencyKey,
                            batch.origin(),
                            jid,
                            credentials,
                            null,
                            body.comment(),
                            null,
                            batch.launch());
                })
                .flatMap(submission -> submissions.submit(submission, by));
    }

    /** How many minions a retry would take, for each state that it may name. */
    public Mono<Map<MinionState, Integer>> choices(Jid jid, @Nullable String like, Account by) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
            StoredBatch stored = requests.load(jid);
            Predicate<MinionId> inGroup =
                    like == null ? any -> true : new HashSet<>(summaries.like(jid, like))::contains;
            return Stream.of(MinionState.FAILED, MinionState.DOWN, MinionState.SKIPPED, MinionState.TIMED_OUT)
                    .collect(Collectors.toMap(
                            state -> state, state -> (int) RetryRequest.chosen(stored, Set.of(state)).stream()
                                    .filter(inGroup)
                                    .count()));
        });
    }

    private BatchRequest retryRequest(BatchView batch, RetryRequest body) {
        if (!batch.status().state().isFinished()) {
            throw RequestRefused.wrongState("Cannot retry batch " + batch.jid() + " before it has ended; its state is "
                    + Text.word(batch.status().state()) + ".");
        }
        for (Jid rollback : rollbacks.findRollbacks(batch.jid().value())) {
            if (queries.require(rollback).status().finishedAt() == null) {
                throw RequestRefused.wrongState("Its rollback " + rollback
                        + " has not ended, and would undo the retry. Wait for it, or cancel it.");
            }
        }

        StoredBatch stored = requests.load(batch.jid());
        Set<MinionId> chosen = RetryRequest.chosen(stored, body.minionStates());
        if (body.like() != null) {
            chosen.retainAll(new HashSet<>(summaries.like(batch.jid(), body.like())));
        }
        if (chosen.isEmpty()) {
            String wanted = body.like() != null
                    ? "like " + body.like()
                    : body.minionStates().stream().map(Text::word).sorted().collect(Collectors.joining(" or "));
            throw RequestRefused.wrongState("Batch " + batch.jid() + " has no minion to retry that is " + wanted
                    + ". Timed-out minions go only when named in states.");
        }
        return body.of(BatchRequest.read(requests.request(batch.jid())), stored, chosen, clock.instant());
    }
}
