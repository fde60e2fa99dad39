package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseThreads;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Reads back what a batch was asked to do, for those who may see its returns. */
@Service
public class StoredRequests {
    private final BatchQueries queries;
    private final StoredBatches requests;
    private final DatabaseThreads database;

    StoredRequests(BatchQueries queries, StoredBatches requests, DatabaseThreads database) {
        this.queries = queries;
        this.requests = requests;
        this.database = database;
    }

    /** The request as it was sent, with its secrets masked. */
    public Mono<Map<String, @Nullable Object>> masked(Jid jid, Account by) {
        return queries.get(jid)
                .doOnNext(batch -> batch.requireOpenTo(by))
                .flatMap(batch -> database.run(() -> SecretMask.over(
                        requests.request(jid),
                        batch.launch() == null ? List.of() : batch.launch().secrets())))
                .onErrorMap(SetupException.class, lostKey -> RequestRefused.unreadable(jid, lostKey));
    }
}
