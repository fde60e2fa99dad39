package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.view.AttemptView;
import dev.saltbatch.service.view.BatchView;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The answer to {@code local_batch}: one item for each minion that ran, in the order in which they ended. */
final class BatchReplies {

    private final BatchQueries queries;

    BatchReplies(BatchQueries queries) {
        this.queries = queries;
    }

    Mono<List<?>> whenFinished(Jid jid, boolean raw) {
        return queries.await(jid, status -> status.finishedAt() != null, Mono.never())
                .flatMap(batch -> queries.results(batch)
                        .filter(result -> result.attempt() != null)
                        .map(result -> requireNonNull(result.attempt()))
                        .sort(Comparator.comparing(AttemptView::finishedAt))
                        .map(attempt -> item(batch, attempt, raw))
                        .collectList()
                        .<List<?>>map(items -> unlessRefused(batch, items)))
                .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, Duration.ofSeconds(2))
                        .filter(StoreUnavailable.class::isInstance));
    }

    private static List<?> unlessRefused(BatchView batch, List<?> items) {
        Reason reason = batch.status().reason();
        if (reason != null && reason.code() == Reason.Code.REFUSED) {
            throw GatewayError.of(HttpStatus.UNAUTHORIZED, reason.text());
        }
        return items;
    }

    /** Salt gives an empty object for a minion that did not return. */
    private static Map<String, ?> item(BatchView batch, AttemptView attempt, boolean raw) {
        String json = attempt.returnJson();
        Object value = json == null ? Map.of() : Lowstates.parseJson(json.getBytes(UTF_8));
        String minion = attempt.minion().value();
        if (!raw) {
            return Collections.singletonMap(minion, value);
        }
        var data = new LinkedHashMap<String, @Nullable Object>();
        data.put("id", minion);
        data.put("jid", attempt.jid().value());
        data.put("fun", batch.fun());
        data.put("return", value);
        data.put("retcode", requireNonNullElse(attempt.retcode(), 1));
        data.put("success", attempt.state() == MinionState.SUCCEEDED);
        return Map.of("tag", "salt/job/" + attempt.jid() + "/ret/" + minion, "data", data);
    }
}
