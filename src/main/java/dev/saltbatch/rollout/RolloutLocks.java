package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.rollout.rules.BatchChain;
import dev.saltbatch.rollout.rules.Rollout;
import dev.saltbatch.store.sql.Sql;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The one way to change a rollout: lock it, take its news, let the rules decide, and write that, in one transaction. Every method blocks. */
@Component
class RolloutLocks {
    private final Sql sql;
    private final RolloutLoader loader;
    private final RolloutWriter writer;
    private final InstantSource clock;

    RolloutLocks(Sql sql, RolloutLoader loader, RolloutWriter writer, InstantSource clock) {
        this.sql = sql;
        this.loader = loader;
        this.writer = writer;
        this.clock = clock;
    }

    /** Does what follows by itself, unless somebody else is at it. */
    void advance(Jid id) {
        sql.inTransaction(jdbc -> lock(jdbc, id, " SKIP LOCKED")
                && decide(jdbc, id, null, rollout -> true).orElse(true));
    }

    /**
     * Puts a person's request to the rules. What follows by itself comes first, and stands even if the request is then refused. An insert
     * fails if another replica has just taken the JID or the idempotency key, and the next round finds out which.
     */
    <T> T change(Jid id, @Nullable Asker asker, Function<Rollout, T> request) {
        Optional<T> answer = Optional.empty();
        while (answer.isEmpty()) {
            answer = sql.unlessTaken(jdbc -> {
                        lock(jdbc, id, "");
                        return decide(jdbc, id, asker, request);
                    })
                    .flatMap(taken -> taken);
        }
        return answer.get();
    }

    /** Asks the rules something, and changes nothing. */
    <T> T ask(Jid id, Function<BatchChain, T> question) {
        return sql.run(
                jdbc -> question.apply(new BatchChain(loader.load(jdbc, id).stored())));
    }

    /** The rules may need seconds for a large fleet on a busy machine. No takeover waits for this lock, so they get longer than usual. */
    private static boolean lock(JdbcClient jdbc, Jid id, String orElse) {
        jdbc.sql("SET LOCAL idle_in_transaction_session_timeout = '30s'").update();
        return jdbc.sql("SELECT id FROM rollout WHERE id = ? FOR NO KEY UPDATE" + orElse)
                .param(id.value())
                .query(String.class)
                .optional()
                .isPresent();
    }

    /** The news is taken before anything is read, so whatever is committed later leaves news of its own. Empty if the request has to wait for the next transaction. */
    private <T> Optional<T> decide(JdbcClient jdbc, Jid id, @Nullable Asker asker, Function<Rollout, T> request) {
        List<MinionId> back = jdbc.sql("""
                WITH news AS (DELETE FROM rollout_news WHERE rollout = ? RETURNING minion)
                SELECT minion FROM news WHERE minion IS NOT NULL
                """)
                .param(id.value())
                .query((row, number) -> new MinionId(row.getString(1)))
                .list();
        RolloutLoader.Loaded loaded = loader.load(jdbc, id);
        var rollout = new Rollout(loaded.stored(), clock.instant());
        back.forEach(rollout::cameBack);
        Optional<T> answer = rollout.advance() ? Optional.empty() : Optional.of(request.apply(rollout));
        writer.write(jdbc, loaded.batches(), rollout.decide(), answer.isPresent() ? asker : null);
        return answer;
    }
}
