package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.rollout.rules.BatchChain;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.PhasesDecision;
import dev.saltbatch.rollout.rules.Rollout;
import dev.saltbatch.rollout.rules.RolloutRules;
import dev.saltbatch.store.sql.Sql;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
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
    private final PhasesLoader phasesLoader;
    private final PhasesWriter phasesWriter;
    private final InstantSource clock;

    RolloutLocks(
            Sql sql,
            RolloutLoader loader,
            RolloutWriter writer,
            PhasesLoader phasesLoader,
            PhasesWriter phasesWriter,
            InstantSource clock) {
        this.phasesLoader = phasesLoader;
        this.phasesWriter = phasesWriter;
        this.sql = sql;
        this.loader = loader;
        this.writer = writer;
        this.clock = clock;
    }

    /** Does what follows by itself, unless somebody else is at it. */
    void advance(Jid id) {
        sql.inTransaction(jdbc -> lock(jdbc, id, " SKIP LOCKED")
                .flatMap(hasPhases -> decide(jdbc, id, hasPhases, null, rollout -> true)));
    }

    /**
     * Puts a person's request to the rules. What follows by itself comes first, and stands even if the request is then refused. An insert
     * fails if another replica has just taken the JID or the idempotency key, and the next round finds out which.
     */
    <T> T change(Jid id, @Nullable Asker asker, Function<RolloutRules, T> request) {
        Optional<T> answer = Optional.empty();
        while (answer.isEmpty()) {
            answer = sql.unlessTaken(jdbc -> decide(
                            jdbc,
                            id,
                            lock(jdbc, id, "").orElseThrow(() -> RolloutQueries.noSuchRollout(id.value())),
                            asker,
                            request))
                    .flatMap(taken -> taken);
        }
        return answer.get();
    }

    /** Asks the rules something, and changes nothing. */
    <T> T ask(Jid id, Function<BatchChain, T> question) {
        return sql.run(
                jdbc -> question.apply(new BatchChain(loader.load(jdbc, id).stored())));
    }

    /** The same for a rollout with phases or masters. */
    <T> T askPhases(Jid id, Function<PhasedRollout, T> question) {
        return sql.run(jdbc ->
                question.apply(new PhasedRollout(phasesLoader.load(jdbc, id).stored(), clock.instant())));
    }

    /** The rules may need seconds for a large fleet on a busy machine. No takeover waits for this lock, so they get longer than usual. Once it has the lock, it says whether the rollout has phases or masters. */
    static Optional<Boolean> lock(JdbcClient jdbc, Jid id, String orElse) {
        jdbc.sql("SET LOCAL idle_in_transaction_session_timeout = '30s'").update();
        return jdbc.sql("SELECT masters IS NOT NULL FROM rollout WHERE id = ? FOR NO KEY UPDATE" + orElse)
                .param(id.value())
                .query(Boolean.class)
                .optional();
    }

    /** The news is taken before anything is read, so whatever is committed later leaves news of its own. Empty if the request has to wait for the next transaction. */
    private <T> Optional<T> decide(
            JdbcClient jdbc, Jid id, boolean hasPhases, @Nullable Asker asker, Function<RolloutRules, T> request) {
        List<News> news = jdbc.sql("DELETE FROM rollout_news WHERE rollout = ? RETURNING phase, minion")
                .param(id.value())
                .query((row, number) -> new News(
                        row.getObject(1, Integer.class),
                        row.getString(2) == null ? null : new MinionId(row.getString(2))))
                .list();
        return hasPhases ? decidePhases(jdbc, id, news, asker, request) : decideOne(jdbc, id, news, asker, request);
    }

    private record News(@Nullable Integer phase, @Nullable MinionId back) {}

    private <T> Optional<T> decideOne(
            JdbcClient jdbc, Jid id, List<News> news, @Nullable Asker asker, Function<RolloutRules, T> request) {
        RolloutLoader.Loaded loaded = loader.load(jdbc, id);
        var rollout = new Rollout(loaded.stored(), clock.instant());
        news.stream().map(News::back).filter(Objects::nonNull).forEach(rollout::cameBack);
        Optional<T> answer = rollout.advance() ? Optional.empty() : Optional.of(request.apply(rollout));
        writer.write(jdbc, loaded.batches(), rollout.decide(), answer.isPresent() ? asker : null);
        return answer;
    }

    private <T> Optional<T> decidePhases(
            JdbcClient jdbc, Jid id, List<News> news, @Nullable Asker asker, Function<RolloutRules, T> request) {
        PhasesLoader.Loaded loaded = phasesLoader.load(jdbc, id);
        var rollout = new PhasedRollout(loaded.stored(), clock.instant());
        news.stream()
                .filter(one -> one.phase() != null)
                .forEach(one -> rollout.news(requireNonNull(one.phase()), one.back()));
        Optional<T> answer = rollout.advance() ? Optional.empty() : Optional.of(request.apply(rollout));
        PhasesDecision decision = rollout.decide();
        Asker beginner = answer.isPresent() && !decision.batches().isEmpty() ? asker : null;
        if (beginner != null) {
            phasesWriter.requireAllowed(jdbc, loaded, decision, rollout.upcoming(), beginner.account());
        }
        phasesWriter.write(jdbc, loaded, decision, beginner == null ? null : beginner.author());
        return answer;
    }
}
