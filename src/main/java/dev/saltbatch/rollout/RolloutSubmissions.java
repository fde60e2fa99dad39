package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores any request as a rollout. It only touches the database, so it works on any replica. */
@Service
public class RolloutSubmissions {
    /** Holds each phase to some minions, by the fields that it gives. With an empty {@code limit_to}, the phase is left out. */
    public interface Bounds extends Function<Phase, Map<String, @Nullable Object>> {
        Bounds NONE = phase -> Map.of();
    }

    private final BatchSubmissions submissions;
    private final BatchQueries queries;
    private final PhasesLoader loader;
    private final PhasesWriter writer;
    private final DatabaseThreads database;
    private final JidSource jids;
    private final Sql sql;
    private final InstantSource clock;

    RolloutSubmissions(
            BatchSubmissions submissions,
            BatchQueries queries,
            PhasesLoader loader,
            PhasesWriter writer,
            DatabaseThreads database,
            JidSource jids,
            Sql sql,
            InstantSource clock) {
        this.submissions = submissions;
        this.queries = queries;
        this.loader = loader;
        this.writer = writer;
        this.database = database;
        this.jids = jids;
        this.sql = sql;
        this.clock = clock;
    }

    /** Answers with its first batch, once that is committed. */
    public Mono<BatchView> submit(Submission submission, Account by) {
        return submission.request() instanceof BatchRequest
                ? submissions.submit(submission, by)
                : submit(submission, Bounds.NONE, by);
    }

    /** The same for a request with phases or masters. */
    public Mono<BatchView> submit(Submission submission, Bounds bounds, Account by) {
        return database.runOnInput(() -> queries.require(insert(
                submission,
                submissions.checkPhasesFor(submission, by),
                bounds,
                by.id(),
                by.identity().text())));
    }

    /** Checks it now, and returns what is left to do, which blocks. Nobody's rights are asked. Both may throw {@link BadRequest}. */
    public Supplier<Jid> prepare(Submission submission, String submitter, String requester) {
        if (submission.request() instanceof PhasedRequest request) {
            PhasedSpec spec = submissions.check(request);
            return () -> insert(submission, spec, Bounds.NONE, submitter, requester);
        }
        BatchSpec spec = submissions.check(submission.batch());
        return () -> submissions.insert(submission, spec, submitter, requester);
    }

    /** An insert fails if another replica has just taken a JID or the idempotency key. The next round finds out which. */
    Jid insert(Submission submission, PhasedSpec spec, Bounds bounds, String submitter, String requester) {
        var phases = new LinkedHashMap<Phase, Map<String, @Nullable Object>>();
        spec.phases().forEach(phase -> phases.put(phase, bounds.apply(phase)));
        phases.values().removeIf(fields -> List.of().equals(fields.get("limit_to")));
        if (phases.isEmpty()) {
            throw RequestRefused.wrongState("None of its phases has a minion to run on.");
        }
        Optional<Jid> stored = Optional.empty();
        while (stored.isEmpty()) {
            stored = submissions
                    .storedUnder(
                            submission.idempotencyKey(),
                            submitter,
                            submission.by(),
                            first -> wasSentAs(first, spec.request()))
                    .or(() -> store(
                            submission,
                            spec,
                            phases,
                            new Asker.Author(submission.idempotencyKey(), submitter, requester)));
        }
        return stored.get();
    }

    boolean wasSentAs(Jid rollout, PhasedRequest request) {
        return loader.request(rollout)
                .filter(sent -> StoredBatches.isSame(sent, request))
                .isPresent();
    }

    /** Whatever can refuse it comes before the transaction, which may be a part of the caller's. */
    private Optional<Jid> store(
            Submission submission,
            PhasedSpec spec,
            Map<Phase, Map<String, @Nullable Object>> phases,
            Asker.Author author) {
        phases.keySet().stream().map(Phase::master).distinct().forEach(submissions::requireRoom);
        submissions.checkCalendars(spec);
        Jid id = jids.get();
        return sql.unlessTaken(jdbc -> {
            writer.insert(jdbc, id, submission, spec, phases, author.requester(), clock.instant());
            RolloutLocks.lock(jdbc, id, "");
            PhasesLoader.Loaded loaded = loader.load(jdbc, id);
            var rollout = new PhasedRollout(loaded.stored(), clock.instant());
            rollout.begin();
            writer.write(jdbc, loaded, rollout.decide(), author);
            return id;
        });
    }
}
