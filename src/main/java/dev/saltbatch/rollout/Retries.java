package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.RetryRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.steering.SaltUser;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.summary.Summaries;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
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
    private final DatabaseThreads database;
    private final Summaries summaries;
    private final RollbackRepository rollbacks;
    private final InstantSource clock;

    Retries(
            BatchQueries queries,
            BatchSubmissions submissions,
            StoredBatches requests,
            DatabaseThreads database,
            Summaries summaries,
            RollbackRepository rollbacks,
            InstantSource clock) {
        this.summaries = summaries;
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
        this.rollbacks = rollbacks;
        this.clock = clock;
    }

    public Mono<BatchView> retry(Jid jid, Map<String, ?> body, Account by, @Nullable String idempotencyKey) {
        var fields = new Fields(
                body,
                List.of("states", "like", "from_step", "not_before", "not_after", "calendar", "credentials", "comment"),
                "");
        String like = fields.text("like");
        String comment = fields.text("comment");
        Set<MinionState> states =
                like == null || fields.has("states") ? RetryRequest.states(fields) : EnumSet.allOf(MinionState.class);
        return queries.getToOperate(jid, by)
                .flatMap(batch -> database.run(() -> {
                    var request = new LinkedHashMap<String, Object>(
                            retryRequest(batch, states, like, fields.get("from_step")));
                    Stream.of("not_before", "not_after", "calendar")
                            .filter(fields::has)
                            .forEach(field -> request.put(field, fields.get(field)));
                    if (fields.has("calendar") && fields.text("calendar") == null) {
                        request.keySet().removeAll(List.of("calendar", "reserve"));
                    }
                    Credentials credentials =
                            SaltUser.credentials(batch, fields, batch.origin().isGateway());
                    return new Submission(
                            request,
                            credentials == null ? by.name() : Text.clip(requireNonNull(credentials.username()), 255),
                            idempotencyKey,
                            batch.origin(),
                            jid,
                            credentials,
                            null,
                            comment,
                            null,
                            batch.launch());
                }))
                .onErrorMap(SetupException.class, lostKey -> RequestRefused.unreadable(jid, lostKey))
                .flatMap(submission -> submissions.submit(submission, by));
    }

    /** How many minions a retry would take, for each state that it may name. */
    public Mono<Map<MinionState, Integer>> choices(Jid jid, @Nullable String like, Account by) {
        return queries.getToOperate(jid, by)
                .flatMap(batch -> database.run(() -> {
                    StoredBatch stored = requests.load(jid, MasterProfile.USUAL);
                    Predicate<MinionId> inGroup =
                            like == null ? any -> true : new HashSet<>(summaries.like(jid, like))::contains;
                    return Stream.of(MinionState.FAILED, MinionState.DOWN, MinionState.SKIPPED, MinionState.TIMED_OUT)
                            .collect(Collectors.toMap(
                                    state -> state, state -> (int) RetryRequest.chosen(stored, Set.of(state)).stream()
                                            .filter(inGroup)
                                            .count()));
                }))
                .onErrorMap(SetupException.class, lostKey -> RequestRefused.unreadable(jid, lostKey));
    }

    private Map<String, ?> retryRequest(
            BatchView batch, Set<MinionState> states, @Nullable String like, @Nullable Object fromStep) {
        if (!batch.status().state().isFinished()) {
            throw new RequestRefused(
                    RequestRefused.Kind.WRONG_STATE,
                    "Cannot retry batch " + batch.jid() + " before it has ended; its state is "
                            + Text.word(batch.status().state()) + ".");
        }
        rollbacks.findRollbacks(batch.jid().value()).stream()
                .filter(rollback -> queries.require(rollback).status().finishedAt() == null)
                .findFirst()
                .ifPresent(rollback -> {
                    throw new RequestRefused(
                            RequestRefused.Kind.WRONG_STATE,
                            "Its rollback " + rollback
                                    + " has not ended, and would undo the retry. Wait for it, or cancel it.");
                });
        String wanted = like != null
                ? "like " + like
                : states.stream().map(Text::word).sorted().collect(Collectors.joining(" or "));
        StoredBatch stored = requests.load(batch.jid(), MasterProfile.USUAL); // its timeouts play no part here
        Set<MinionId> chosen = RetryRequest.chosen(stored, states);
        if (like != null) {
            chosen.retainAll(new HashSet<>(summaries.like(batch.jid(), like)));
        }
        return RetryRequest.of(requests.request(batch.jid()), stored, chosen, clock.instant())
                .map(request -> RetryRequest.from(fromStep, request, stored, chosen))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.WRONG_STATE,
                        "Batch " + batch.jid() + " has no minion to retry that is " + wanted
                                + ". Timed-out minions go only when named in states."));
    }
}
