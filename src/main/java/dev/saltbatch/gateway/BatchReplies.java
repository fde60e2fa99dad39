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

/** The answer to {@code local_batch}: one item for each minion that ran, in the order in which they ended. */
record BatchReplies(BatchQueries queries, BatchResults results, Duration holdLimit) {
    /** With no minion at work, the batch's owner stops it at the limit, which is the better answer. */
    private static final Duration OWNER_FIRST = Duration.ofSeconds(5);

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSSxxx").withZone(ZoneOffset.UTC);

    /** The items are read only as they are asked for. Once a minion has run there is no error, or the caller would run it again. */
    Mono<Flux<Optional<?>>> whenFinished(Jid jid, BatchSpec spec, boolean raw) {
        return finished(jid)
                .doOnNext(BatchReplies::refuseIfNothingRan)
                .map(batch -> results.inOrderOfEnd(jid)
                        .mapNotNull(MinionResult::attempt)
                        .map(attempt -> Optional.of(
                                raw
                                        ? event(batch, spec, attempt)
                                        : Collections.singletonMap(
                                                attempt.minion().value(), returnOf(attempt)))));
    }

    /** An outage of the master or the database stops no job, so the caller is let go and the batch goes on. */
    private Mono<BatchView> finished(Jid jid) {
        Mono<BatchView> unlessInOutage =
                queries.get(jid).filterWhen(this::isFinishedOrHeard).onErrorComplete(StoreUnavailable.class);
        return queries.whenever(jid, unlessInOutage)
                .timeout(
                        holdLimit.plus(OWNER_FIRST),
                        Mono.error(GatewayError.of(
                                HttpStatus.GATEWAY_TIMEOUT,
                                "The master or the database does not answer. Batch " + jid
                                        + " may have run, and goes on when they are back, so do not repeat the call.")))
                .filter(batch -> batch.status().finishedAt() != null)
                .next();
    }

    private Mono<Boolean> isFinishedOrHeard(BatchView batch) {
        Reason reason = batch.status().reason();
        return batch.status().finishedAt() != null || reason == null
                ? Mono.just(true)
                : queries.masters()
                        .map(all -> reason.code() != Reason.Code.PEER_AWAY
                                && all.stream()
                                        .anyMatch(master ->
                                                master.master().equals(batch.master()) && master.problem() == null));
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
