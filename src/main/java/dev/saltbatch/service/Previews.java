package dev.saltbatch.service;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.port.BatchReader;
import dev.saltbatch.service.port.RequestStore;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.Submission;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Shows what a batch would do. The master's owner pings as for any batch, and then the batch is removed. */
@Service
public class Previews {
    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final RequestStore requests;
    private final DatabaseThreads database;
    private final BatchReader reader;

    Previews(
            BatchQueries queries,
            BatchSubmissions submissions,
            RequestStore requests,
            DatabaseThreads database,
            BatchReader reader) {
        this.reader = reader;
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
    }

    /** A preview that stays stored for a day, so that a batch can be started on exactly its minions. */
    public record Kept(Jid jid, Plan plan) {}

    public Mono<Plan> preview(Map<String, ?> request, Account by, Duration most) {
        return ping(request, by, most)
                .flatMap(preview -> database.run(() -> {
                    try {
                        return planOf(preview);
                    } finally {
                        requests.delete(preview.jid());
                    }
                }));
    }

    public Mono<Kept> previewAndKeep(Map<String, ?> request, Account by, Duration most) {
        return ping(request, by, most).flatMap(preview -> database.run(() -> new Kept(preview.jid(), planOf(preview))));
    }

    /** The plan of a kept preview. Empty if that has gone, or was of another request. */
    public Mono<Plan> kept(Jid preview, Map<String, ?> request) {
        return database.run(() -> reader.find(preview)
                        .filter(batch -> batch.origin() == Origin.PREVIEW
                                && batch.status().finishedAt() != null
                                && requests.wasSentAs(preview, request))
                        .map(this::planOf))
                .flatMap(Mono::justOrEmpty);
    }

    /** Waits for the ping's end, unless the master turns out to be away. */
    private Mono<BatchView> ping(Map<String, ?> request, Account by, Duration most) {
        return submissions
                .submit(new Submission(request, by.name(), null, Origin.PREVIEW, null, null, null), by)
                .flatMap(batch -> queries.await(
                        batch.jid(), status -> status.finishedAt() != null || isAway(status.reason()), most))
                .flatMap(batch -> batch.status().finishedAt() != null
                        ? Mono.just(batch)
                        : database.run(() -> {
                            requests.enqueue(batch.jid(), batch.master(), new Command(Command.Kind.CANCEL, by.name()));
                            Reason why = batch.status().reason();
                            throw new RequestRefused(
                                    RequestRefused.Kind.MASTER_FAILED,
                                    (isAway(why)
                                                    ? "Master " + batch.master() + " cannot be asked. "
                                                    : "The ping did not end in time. ")
                                            + requireNonNullElse(Reason.textOf(why), "Raise wait_timeout."));
                        }));
    }

    private static boolean isAway(@Nullable Reason reason) {
        return reason != null
                && (reason.code() == Reason.Code.MASTER_UNREACHABLE || reason.code() == Reason.Code.LOGIN_REFUSED);
    }

    private Plan planOf(BatchView preview) {
        Reason refused = preview.status().checkpoint().controls().stop();
        if (refused != null && refused.code() != Reason.Code.EXECUTOR_DOWN) {
            throw new RequestRefused(RequestRefused.Kind.MASTER_FAILED, refused.text());
        }
        return Plan.of(requests.load(preview.jid(), MasterProfile.USUAL));
    }
}
