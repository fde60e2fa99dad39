package dev.saltbatch.service;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.read.Fields;
import dev.saltbatch.batch.spec.read.RetryRequest;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.port.RequestStore;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.Submission;
import dev.saltbatch.setup.SetupException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Makes a new batch for some of the minions of one that has ended. */
@Service
public class Retries {
    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final RequestStore requests;
    private final DatabaseThreads database;

    Retries(BatchQueries queries, BatchSubmissions submissions, RequestStore requests, DatabaseThreads database) {
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
    }

    public Mono<BatchView> retry(Jid jid, Map<String, ?> body, Account by, @Nullable String idempotencyKey) {
        var fields = new Fields(body, List.of("states", "credentials"), "");
        Set<MinionState> states = RetryRequest.states(fields);
        return queries.getToOperate(jid, by)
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
                .onErrorMap(
                        SetupException.class,
                        lostKey -> new RequestRefused(
                                RequestRefused.Kind.WRONG_STATE,
                                "Cannot read the request of batch " + jid + ". " + lostKey.getMessage()))
                .flatMap(submission -> submissions.submit(submission, by));
    }

    private Map<String, ?> retryRequest(BatchView batch, Set<MinionState> states) {
        if (!batch.status().state().isFinished()) {
            throw new RequestRefused(
                    RequestRefused.Kind.WRONG_STATE,
                    "Cannot retry batch " + batch.jid() + " before it has ended; its state is "
                            + Text.word(batch.status().state()) + ".");
        }
        String wanted = states.stream().map(Text::word).sorted().collect(Collectors.joining(" or "));
        StoredBatch stored = requests.load(batch.jid(), MasterProfile.USUAL); // its timeouts play no part here
        return RetryRequest.of(requests.request(batch.jid()), stored, states, Instant.now())
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.WRONG_STATE,
                        "Batch " + batch.jid() + " has no minion to retry that is " + wanted
                                + ". Timed-out minions go only when named in states."));
    }
}
