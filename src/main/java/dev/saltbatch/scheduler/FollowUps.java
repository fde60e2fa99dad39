package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.Account;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Credentials;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MasterProfile;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Origin;
import dev.saltbatch.batch.Plan;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.StoredBatch;
import dev.saltbatch.batch.Text;
import dev.saltbatch.batch.request.Fields;
import dev.saltbatch.batch.request.RetryRequest;
import dev.saltbatch.scheduler.port.BatchView;
import dev.saltbatch.scheduler.port.OwnerStore;
import dev.saltbatch.scheduler.port.RequestStore;
import dev.saltbatch.scheduler.port.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Batches that exist for another's sake: a retry after it, or a preview before it. */
@Service
public class FollowUps {
    private final Batches batches;
    private final RequestStore requests;
    private final OwnerStore store;
    private final Database database;

    FollowUps(Batches batches, RequestStore requests, OwnerStore store, Database database) {
        this.batches = batches;
        this.requests = requests;
        this.store = store;
        this.database = database;
    }

    public Mono<BatchView> retry(Jid jid, Map<String, ?> body, Account by, @Nullable String idempotencyKey) {
        var fields = new Fields(body, List.of("states", "credentials"), "");
        Set<MinionState> states = RetryRequest.states(fields);
        return batches.getToOperate(jid, by)
                .flatMap(batch -> database.run(() -> {
                    Map<String, ?> request = retryRequest(batch, states);
                    Credentials credentials =
                            SaltUser.credentials(batch, fields, batch.origin().isGateway());
                    return new Submission(
                            request,
                            credentials == null ? by.name() : Text.clip(requireNonNull(credentials.username()), 255),
                            idempotencyKey,
                            batch.origin(),
                            jid,
                            credentials,
                            null);
                }))
                .flatMap(submission -> batches.submit(submission, by));
    }

    private Map<String, ?> retryRequest(BatchView batch, Set<MinionState> states) {
        if (!batch.status().state().isFinished()) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "Cannot retry batch " + batch.jid() + " before it has ended; its state is "
                            + Text.word(batch.status().state()) + ".");
        }
        String wanted = states.stream().map(Text::word).sorted().collect(Collectors.joining(" or "));
        return RetryRequest.of(requests.request(batch.jid()), load(batch), states, Instant.now())
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.WRONG_STATE,
                        "Batch " + batch.jid() + " has no minion to retry that is " + wanted
                                + ". Timed-out minions go only when named in states."));
    }

    /** The master's owner pings, as for any batch; then the batch is removed. */
    public Mono<Plan> preview(Map<String, ?> request, Account by, Duration most) {
        return batches.submit(new Submission(request, by.name(), null, Origin.PREVIEW, null, null, null), by)
                .flatMap(batch -> batches.await(batch.jid(), status -> status.finishedAt() != null, most))
                .flatMap(batch -> database.run(() -> planOf(batch, by.name())));
    }

    private Plan planOf(BatchView preview, String by) {
        BatchStatus status = preview.status();
        if (status.finishedAt() == null) {
            requests.enqueue(preview.jid(), new Command(Command.Kind.CANCEL, by));
            String why = status.reason() == null
                    ? "Raise wait_timeout."
                    : status.reason().text();
            throw new Refusal(Refusal.Kind.MASTER_FAILED, "The ping did not end in time. " + why);
        }
        StoredBatch stored = load(preview);
        requests.delete(preview.jid());
        Reason refused = status.checkpoint().controls().stop();
        if (refused != null) {
            throw new Refusal(Refusal.Kind.MASTER_FAILED, refused.text());
        }
        return Plan.of(stored);
    }

    private StoredBatch load(BatchView batch) {
        return store.load(batch.jid(), MasterProfile.USUAL); // its timeouts play no part here
    }
}
