package dev.saltbatch.scheduler.sql;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.store.returns.AttemptId;
import dev.saltbatch.store.returns.ReturnSealer;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Columns;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The attempts of one turn, with their returns. */
final class AttemptWriter {
    private static final Logger log = LoggerFactory.getLogger(AttemptWriter.class);

    private record Key(Jid batch, AttemptId id) {}

    private record Row(Jid batch, Attempt attempt, ReturnSealer.@Nullable Sealed sealed) {}

    private final StoredReturns returns;
    private final Map<Jid, Optional<ReturnSealer>> sealers = new HashMap<>();

    AttemptWriter(StoredReturns returns) {
        this.returns = returns;
    }

    /** An attempt that is written again without a return keeps the one that it has. */
    Consumer<JdbcClient> statementFor(List<Changes> changes) {
        // A time-out and its late return can fall in one turn, and one statement may not write a row twice.
        var latest = new LinkedHashMap<Key, Attempt>();
        for (Changes change : changes) {
            for (Attempt one : change.attempts()) {
                var id = new AttemptId(one.minion().value(), one.step(), one.attempt());
                latest.merge(new Key(change.batch(), id), one, (earlier, later) -> later.after(earlier));
            }
        }
        var columns = new Columns<>(latest.entrySet().stream()
                        .map(one -> new Row(one.getKey().batch(), one.getValue(), seal(one.getKey(), one.getValue())))
                        .toList())
                .add("batch", Row::batch)
                .add("minion", Row::attempt, Attempt::minion)
                .add("step::int", Row::attempt, Attempt::step)
                .add("attempt::int", Row::attempt, Attempt::attempt)
                .add("jid", Row::attempt, Attempt::jid)
                .add("state", Row::attempt, Attempt::state)
                .addReason(row -> row.attempt().reason())
                .add("retcode::int", row -> row.attempt().returned(), JobReturn::retcode)
                .add("late::boolean", Row::attempt, Attempt::late)
                .add("run_on", Row::attempt, Attempt::executor)
                .add("started_at::timestamptz", Row::attempt, Attempt::startedAt)
                .add("finished_at::timestamptz", Row::attempt, Attempt::finishedAt);
        ReturnSealer.Sealed.addTo(columns, Row::sealed);
        return columns.update("""
                INSERT INTO attempt (:columns) :rows
                ON CONFLICT (batch, minion, step, attempt) DO UPDATE
                SET (state, reason_code, reason, late, finished_at)
                  = (excluded.state, excluded.reason_code, excluded.reason, excluded.late, excluded.finished_at),
                    retcode = coalesce(excluded.retcode, attempt.retcode),
                    (sealed_return, return_bytes, sealed_outline, digest, outline_digest, returned, error, outline) = (
                        SELECT excluded.sealed_return, excluded.return_bytes, excluded.sealed_outline, excluded.digest, excluded.outline_digest, NULL, NULL, NULL
                        WHERE excluded.sealed_return IS NOT NULL
                        UNION ALL
                        SELECT attempt.sealed_return, attempt.return_bytes, attempt.sealed_outline, attempt.digest, attempt.outline_digest,
                               attempt.returned, attempt.error, attempt.outline
                        WHERE excluded.sealed_return IS NULL)
                """);
    }

    private ReturnSealer.@Nullable Sealed seal(Key key, Attempt attempt) {
        JobReturn returned = attempt.returned();
        return returned == null
                ? null
                : sealers.computeIfAbsent(key.batch(), this::sealerOf)
                        .map(sealer -> sealer.seal(key.id(), returned, attempt.state() == MinionState.FAILED))
                        .orElse(null);
    }

    /** Without the batch's key, its secret parameters are not known either. */
    private Optional<ReturnSealer> sealerOf(Jid batch) {
        Optional<ReturnSealer> sealer = returns.sealer(batch.value());
        if (sealer.isEmpty()) {
            BatchLog.write(
                    log.atWarn(), batch, "Its encryption key is missing, so only the outcome of a return is stored.");
        }
        return sealer;
    }
}
