package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.security.Account;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What a batch runs. The request of a large batch may name each minion, so the last few of those are read only once. */
@Component
class BatchSteps {
    private static final int MOST_KEPT = 20;

    private record Key(Jid batch, boolean asApprover) {}

    private final BatchQueries queries;
    private final Map<Key, ShownSteps> ofLarge = new ConcurrentHashMap<>();

    BatchSteps(BatchQueries queries) {
        this.queries = queries;
    }

    /** Empty for a reader who may not see its arguments. */
    Mono<ShownSteps> of(BatchView batch, Account reader) {
        if (!batch.isOpenTo(reader)) {
            return Mono.empty();
        }
        var key = new Key(batch.jid(), batch.isReadAsApprover(reader));
        return Mono.justOrEmpty(ofLarge.get(key))
                .switchIfEmpty(queries.work(batch, reader)
                        .map(ShownSteps::of)
                        .map(steps -> batch.phaseNumber() == null ? steps : steps.inPhase())
                        .doOnNext(steps -> {
                            if (batch.status().counts().targeted() > Overviews.SMALL) {
                                if (ofLarge.size() >= MOST_KEPT) {
                                    ofLarge.clear();
                                }
                                ofLarge.put(key, steps);
                            }
                        }));
    }
}
