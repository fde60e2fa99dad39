package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.query.AttemptView;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchResults;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionResult;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The answer to {@code local_batch}: one item for each minion that ran, in the order in which they ended. */
record BatchReplies(BatchQueries queries, BatchResults results, Duration holdLimit) {
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(2);
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSxxx").withZone(ZoneOffset.UTC);

    /** The items are read only as they are asked for. Once a minion has run there is no error, or the caller would run it again. */
    Mono<Flux<Optional<?>>> whenFinished(Jid jid, BatchSpec spec, boolean raw) {
        return queries.await(jid, status -> status.finishedAt() != null, Mono.never())
                .retryWhen(throughShortOutages(jid))
                .doOnNext(BatchReplies::refuseIfNothingRan)
                .map(batch -> results.inOrderOfEnd(jid)
                        .mapNotNull(MinionResult::attempt)
                        .map(attempt -> Optional.of(
                                raw
                                        ? event(batch, spec, attempt)
                                        : Collections.singletonMap(
                                                attempt.minion().value(), returnOf(attempt)))));
    }

    private Retry throughShortOutages(Jid jid) {
        return Retry.fixedDelay(holdLimit.dividedBy(BETWEEN_TRIES), BETWEEN_TRIES)
                .filter(StoreUnavailable.class::isInstance)
                .onRetryExhaustedThrow((retry, signal) -> GatewayError.of(
                        HttpStatus.GATEWAY_TIMEOUT,
                        "The database does not answer. Batch " + jid
                                + " may have run, and goes on when the database is back, so do not repeat the call."));
    }

    private static void refuseIfNothingRan(BatchView batch) {
        Reason reason = batch.status().reason();
        Counts counts = batch.status().counts();
        if (reason == null || counts.succeeded() + counts.failed() + counts.timedOut() > 0) {
            return;
        }
        if (reason.code() == Reason.Code.REFUSED) {
            throw GatewayError.of(HttpStatus.UNAUTHORIZED, reason.text());
        }
        if (reason.code() == Reason.Code.HOLD_LIMIT) {
            throw GatewayError.of(HttpStatus.SERVICE_UNAVAILABLE, "Nothing has run. " + reason.text());
        }
    }

    /** Salt gives an empty object for a minion that did not return. */
    private static @Nullable Object returnOf(AttemptView attempt) {
        String json = attempt.returnJson();
        return json == null ? Map.of() : Lowstates.parseJson(json.getBytes(UTF_8));
    }

    private static Map<String, ?> event(BatchView batch, BatchSpec spec, AttemptView attempt) {
        Call call = spec.steps().get(attempt.step() - 1).call();
        var data = new LinkedHashMap<String, @Nullable Object>();
        data.put("cmd", "_return");
        data.put("id", attempt.minion().value());
        data.put("jid", attempt.jid().value());
        data.put("fun", call.fun());
        var arguments = new ArrayList<@Nullable Object>(call.arg());
        if (!call.kwarg().isEmpty()) {
            var keywords = new LinkedHashMap<String, Object>(call.kwarg());
            keywords.put("__kwarg__", true);
            arguments.add(keywords);
        }
        data.put("fun_args", arguments);
        data.put("user", batch.createdBy());
        data.put("return", returnOf(attempt));
        data.put("retcode", requireNonNullElse(attempt.retcode(), 1));
        data.put("success", attempt.state() == MinionState.SUCCEEDED);
        data.put("ts", attempt.finishedAt().getEpochSecond());
        data.put("_stamp", STAMP.format(attempt.finishedAt()));
        return Map.of("tag", "salt/job/" + attempt.jid() + "/ret/" + attempt.minion(), "data", data);
    }
}
