package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.steering.SaltUser;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Undoes a batch that has ended, on request or by itself. No minion is in two rollbacks of one batch. */
@Service
public class Rollbacks {
    private static final Logger log = LoggerFactory.getLogger(Rollbacks.class);

    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final StoredBatches requests;
    private final DatabaseThreads database;
    private final RollbackRepository rollbacks;
    private final Sql sql;

    Rollbacks(
            BatchQueries queries,
            BatchSubmissions submissions,
            StoredBatches requests,
            DatabaseThreads database,
            RollbackRepository rollbacks,
            Sql sql) {
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
        this.rollbacks = rollbacks;
        this.sql = sql;
    }

    /** With nobody left to roll back, it answers with the latest rollback. */
    public Mono<BatchView> rollBack(Jid jid, RollbackRequest body, Account by) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
            Credentials credentials = SaltUser.credentials(
                    batch, body.credentials(), batch.origin().isGateway());
            return queries.require(start(batch, body.minionStates(), by.id(), by.name(), body.comment(), credentials));
        });
    }

    /** How many minions a rollback would take, for each state that it may name. */
    public Mono<Map<MinionState, Integer>> choices(Jid jid, Account by) {
        return queries.withRequest(queries.getToOperate(jid, by), batch -> {
            StoredBatch stored = requests.load(jid);
            List<Jid> earlier = rollbacks.findRollbacks(jid.value());
            return Stream.of(MinionState.SUCCEEDED, MinionState.FAILED, MinionState.TIMED_OUT)
                    .collect(Collectors.toMap(
                            state -> state,
                            state -> left(stored, Set.of(state), earlier).size()));
        });
    }

    /** Newest first. */
    public Mono<List<Jid>> of(BatchView batch) {
        return batch.hasRollback()
                ? database.run(() -> rollbacks.findRollbacks(batch.jid().value()))
                : Mono.just(List.of());
    }

    private List<MinionId> left(StoredBatch batch, Set<MinionState> states, List<Jid> earlier) {
        Set<MinionId> taken = earlier.stream()
                .flatMap(rollback -> new Fields(requests.request(rollback)).get("tgt").names().stream())
                .collect(Collectors.toSet());
        return RollbackRequest.begun(batch, states).stream()
                .filter(minion -> !taken.contains(minion))
                .toList();
    }

    /** The key counts the earlier rollbacks, so of two that begin at once only one is stored. */
    private Jid start(
            BatchView batch,
            Set<MinionState> states,
            String requester,
            String by,
            @Nullable String comment,
            @Nullable Credentials credentials) {
        if (batch.dryRun()) {
            throw RequestRefused.wrongState(
                    "Cannot roll batch " + batch.jid() + " back: it is a dry run, and changes nothing.");
        }
        if (!batch.hasRollback() || !batch.status().state().isFinished()) {
            throw RequestRefused.wrongState("Cannot roll batch " + batch.jid() + " back: "
                    + (batch.hasRollback()
                            ? "it has not ended. Cancel it, and let it end."
                            : "its request has no rollback steps."));
        }
        requests.unfinishedRetriesOf(batch.jid()).stream().findFirst().ifPresent(retry -> {
            throw RequestRefused.wrongState(
                    "Its retry " + retry + " has not ended, and would undo the rollback. Cancel that first.");
        });
        StoredBatch stored = requests.load(batch.jid());
        List<Jid> earlier = rollbacks.findRollbacks(batch.jid().value());
        List<MinionId> minions = left(stored, states, earlier);
        if (minions.isEmpty() && earlier.isEmpty()) {
            throw RequestRefused.wrongState(
                    "Batch " + batch.jid()
                            + " has no minion to roll back. Unchanged minions are left alone. Timed-out minions go only when named in states.");
        }
        if (minions.isEmpty()) {
            return earlier.get(0);
        }
        BatchRequest request = RollbackRequest.of(new Fields(requests.request(batch.jid())), stored, minions);
        var submission = new Submission(
                request,
                credentials == null ? by : Text.clip(requireNonNull(credentials.username()), 255),
                batch.jid() + "/" + earlier.size(),
                batch.origin(),
                null,
                credentials,
                null,
                comment,
                batch.jid(),
                batch.launch() == null ? null : batch.launch().ofRollback());
        return submissions.insert(submission, submissions.check(request), "rollback", requester);
    }

    /** Any replica may do this, and do it again after a crash. */
    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    void rollBackWhereOnFailureTripped() {
        try {
            rollbacks.findDue(queries.masterNames()).forEach(this::consider);
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; rollbacks wait.");
        }
    }

    private void consider(Jid jid) {
        BatchView batch = queries.require(jid);
        Reason reason = batch.status().reason();
        String warning = null;
        try {
            if (reason != null
                    && (reason.code() == Reason.Code.MAX_FAILURES || reason.code() == Reason.Code.GATE_FAILED)) {
                Set<MinionState> states = EnumSet.of(MinionState.SUCCEEDED, MinionState.FAILED);
                String why = "on_failure is rollback. " + reason.text();
                start(batch, states, requesterOfOwnRollback(batch), Submission.ITSELF, why, null);
                int left = batch.status().counts().timedOut();
                warning = left == 0
                        ? null
                        : "The rollback leaves out those that timed out (" + left
                                + "), since a job may be at work there. Check them, and roll them back with states.";
            }
        } catch (RequestRefused | SetupException | BadRequest e) {
            if (e instanceof RequestRefused refused && refused.kind() == RequestRefused.Kind.TOO_MANY) {
                return;
            }
            log.warn("Batch {} is not rolled back. {}", jid, e.getMessage());
            warning = "It was not rolled back. " + e.getMessage();
        }
        considered(jid.value(), warning);
    }

    private void considered(String jid, @Nullable String warning) {
        sql.commit(() -> warning == null ? rollbacks.clearDue(jid) : rollbacks.clearDueAndWarn(jid, warning));
    }

    /** The rollback that {@code on_failure} starts was approved with the batch, but a change since then was not. */
    private static String requesterOfOwnRollback(BatchView batch) {
        Checkpoint.Approval approval = batch.status().checkpoint().approval();
        return approval == null || approval.changedBy().isEmpty()
                ? Submission.ITSELF
                : approval.changedBy().get(0);
    }
}
