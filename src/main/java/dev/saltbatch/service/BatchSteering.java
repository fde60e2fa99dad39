package dev.saltbatch.service;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.read.Fields;
import dev.saltbatch.batch.spec.read.RequestReader;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.security.Account;
import dev.saltbatch.service.port.RequestStore;
import dev.saltbatch.service.view.BatchView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Steers live batches: stores a command for the master's owner, and waits a moment for it to be applied. */
@Service
public class BatchSteering {
    private static final Duration WAIT = Duration.ofSeconds(3);

    /** The batch after a command; if it is not {@code applied} yet, it is stored and will be. */
    public record Steered(BatchView batch, boolean applied) {}

    private final BatchQueries queries;
    private final RequestStore requests;
    private final DatabaseThreads database;

    BatchSteering(BatchQueries queries, RequestStore requests, DatabaseThreads database) {
        this.queries = queries;
        this.requests = requests;
        this.database = database;
    }

    /** Resumes a batch. One from the gateway takes new credentials of its Salt user, and needs them if the old have died. */
    public Mono<Steered> resume(Jid jid, Map<String, ?> body, Account by) {
        var fields = new Fields(body, List.of("credentials"), "");
        return queries.getToOperate(jid, by)
                .filter(batch -> batch.status().state() == BatchState.PAUSED)
                .mapNotNull(batch -> {
                    Reason pause = batch.status().checkpoint().controls().pause();
                    return SaltUser.credentials(
                            batch, fields, pause != null && pause.code() == Reason.Code.CREDENTIALS_EXPIRED);
                })
                .flatMap(credentials -> database.run(() -> {
                    requests.replaceCredentials(jid, credentials);
                    return credentials;
                }))
                .then(steer(jid, Command.Kind.RESUME, by));
    }

    public Mono<Steered> change(Jid jid, Map<String, ?> body, Account by) {
        return send(jid, new Command(Command.Kind.CHANGE, by.name(), RequestReader.tuning(body)), by);
    }

    public Mono<Steered> steer(Jid jid, Command.Kind kind, Account by) {
        return send(jid, new Command(kind, by.name()), by);
    }

    private Mono<Steered> send(Jid jid, Command command, Account by) {
        return queries.getToOperate(jid, by)
                .flatMap(batch -> {
                    BatchState state = batch.status().state();
                    if (!command.kind().isAllowedIn(state)) {
                        throw new RequestRefused(
                                RequestRefused.Kind.WRONG_STATE,
                                "Cannot " + Text.word(command.kind()) + " batch " + jid + ": its state is "
                                        + Text.word(state) + ".");
                    }
                    return database.run(() -> requests.enqueue(jid, batch.master(), command));
                })
                .flatMap(id -> queries.whenever(jid, database.run(() -> requests.isPending(id)))
                        .any(pending -> !pending)
                        .timeout(WAIT, Mono.just(false)))
                .flatMap(applied -> queries.get(jid).map(batch -> new Steered(batch, applied)));
    }
}
