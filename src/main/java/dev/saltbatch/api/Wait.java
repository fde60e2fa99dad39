package dev.saltbatch.api;

import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Mono;

/** The {@code wait} and {@code wait_timeout} parameters. */
record Wait(@Nullable String until, Duration most) {
    static Wait of(@Nullable String wait, @Nullable String timeout) {
        Duration most = Parameters.field("wait_timeout", timeout).duration().orElse(Duration.ofSeconds(60));
        Value field = Parameters.field("wait", wait);
        return new Wait(field.isGiven() ? field.choice("", List.of("started", "finished")) : null, most);
    }

    /** A batch counts as started once its ping is over, even if work has begun before. */
    boolean isOver(BatchStatus latest, @Nullable Instant finishedAt) {
        return until == null
                || (until.equals("started")
                        ? latest.startedAt() != null && !latest.checkpoint().hasBegunEarly()
                        : finishedAt != null);
    }

    Mono<BatchView> on(BatchQueries queries, BatchView batch) {
        Predicate<BatchStatus> isThere = status -> isOver(status, status.finishedAt());
        return isThere.test(batch.status()) ? Mono.just(batch) : queries.await(batch.jid(), isThere, most);
    }

    /** The batch is stored: a 503 from here on would invite the caller to submit it again. */
    Mono<ResponseEntity<BatchJson>> afterStoring(BatchQueries queries, BatchView batch) {
        return queries.targetOf(batch)
                .flatMap(target -> on(queries, batch)
                        .onErrorReturn(StoreUnavailable.class, batch)
                        .map(later -> BatchController.accepted(BatchJson.of(later, target))));
    }
}
