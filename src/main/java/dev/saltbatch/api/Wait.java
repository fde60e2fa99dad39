package dev.saltbatch.api;

import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.request.Fields;
import dev.saltbatch.scheduler.Batches;
import dev.saltbatch.scheduler.port.BatchView;
import dev.saltbatch.scheduler.port.StoreUnavailable;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The {@code wait} and {@code wait_timeout} parameters. */
record Wait(@Nullable Predicate<BatchStatus> until, Duration most) {
    static Wait of(@Nullable String wait, @Nullable String timeout) {
        Duration most = Parameters.field("wait_timeout", timeout)
                .duration("wait_timeout")
                .orElse(Duration.ofSeconds(60));
        Fields field = Parameters.field("wait", wait);
        if (!field.has("wait")) {
            return new Wait(null, most);
        }
        boolean started =
                field.choice("wait", "", List.of("started", "finished")).equals("started");
        return new Wait(status -> (started ? status.startedAt() : status.finishedAt()) != null, most);
    }

    Mono<BatchView> on(Batches batches, BatchView batch) {
        return until == null || until.test(batch.status()) ? Mono.just(batch) : batches.await(batch.jid(), until, most);
    }

    /** The batch is stored: a 503 from here on would invite the caller to submit it again. */
    Mono<BatchView> afterStoring(Batches batches, BatchView batch) {
        return on(batches, batch).onErrorReturn(StoreUnavailable.class, batch);
    }
}
