package dev.saltbatch.service;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.port.RequestStore;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.Submission;
import java.time.Duration;
import java.util.Map;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Shows what a batch would do. The master's owner pings as for any batch, and then the batch is removed. */
@Service
public class Previews {
    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final RequestStore requests;
    private final DatabaseThreads database;

    Previews(BatchQueries queries, BatchSubmissions submissions, RequestStore requests, DatabaseThreads database) {
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
    }

    public Mono<Plan> preview(Map<String, ?> request, Account by, Duration most) {
        return submissions
                .submit(new Submission(request, by.name(), null, Origin.PREVIEW, null, null, null), by)
                .flatMap(batch -> queries.await(batch.jid(), status -> status.finishedAt() != null, most))
                .flatMap(batch -> database.run(() -> planOf(batch, by.name())));
    }

    private Plan planOf(BatchView preview, String by) {
        BatchStatus status = preview.status();
        if (status.finishedAt() == null) {
            requests.enqueue(preview.jid(), preview.master(), new Command(Command.Kind.CANCEL, by));
            String why = status.reason() == null
                    ? "Raise wait_timeout."
                    : status.reason().text();
            throw new RequestRefused(RequestRefused.Kind.MASTER_FAILED, "The ping did not end in time. " + why);
        }
        StoredBatch stored = requests.load(preview.jid(), MasterProfile.USUAL);
        requests.delete(preview.jid());
        Reason refused = status.checkpoint().controls().stop();
        if (refused != null) {
            throw new RequestRefused(RequestRefused.Kind.MASTER_FAILED, refused.text());
        }
        return Plan.of(stored);
    }
}
