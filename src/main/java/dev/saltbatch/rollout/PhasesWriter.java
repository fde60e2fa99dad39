package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.PhaseStatus;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.PhasesDecision;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.NewRollouts;
import dev.saltbatch.submission.RequestRights;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes a rollout with phases or masters, in the transaction that makes it or holds its lock. */
@Component
record PhasesWriter(
        BatchSubmissions submissions,
        BatchSteering steering,
        StoredBatches batches,
        RolloutAnnouncer announcer,
        LaterLaunches laterLaunches) {

    /** Without any batch yet. {@code phases} are those of the spec that are to run, each with its bounds. */
    void insert(
            JdbcClient jdbc,
            Jid id,
            Submission submission,
            PhasedSpec spec,
            Map<Phase, Map<String, @Nullable Object>> phases,
            String requester,
            Instant now) {
        PhasedRequest request = spec.request();
        List<String> masters =
                phases.keySet().stream().map(Phase::master).distinct().toList();
        Duration wait = phases.keySet().stream()
                .map(Phase::waitForDown)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        NewRollouts.store(jdbc, id, masters.get(0), masters, submission.launch(), spec.isDryRun(), wait);
        jdbc.sql(
                        "INSERT INTO phased_rollout (id, request, launch, masters_at_once, approval, requester, round) VALUES (?, ?, ?, ?, ?, ?, ?)")
                .params(id.value(), batches.encrypt(id, request.sent().json()))
                .param(submission.launch() == null ? null : StoredJson.write(submission.launch()))
                .params(request.mastersAtOnce(), request.needsApproval(), requester)
                .param(StoredJson.write(
                        Round.first(submission.by(), now, submission.comment(), request.needsApproval())))
                .update();
        new Columns<>(List.copyOf(phases.keySet()))
                .add("rollout", phase -> id)
                .add("number::int", Phase::number)
                .add("name", Phase::name)
                .add("master", Phase::master)
                .add("fun", Phase::fun)
                .add("calendar", Phase::calendar)
                .add("facts", StoredJson::write)
                .add("bounds", phase -> StoredJson.write(phases.get(phase)))
                .add("status", phase -> StoredJson.write(PhaseStatus.OWED))
                .update("INSERT INTO rollout_phase (:columns) :rows")
                .accept(jdbc);
    }

    /** A person who begins a round needs the rights to every batch that it is going to make. Throws {@link RequestRefused} and {@link BadRequest}. */
    void requireAllowed(
            JdbcClient jdbc,
            PhasesLoader.Loaded loaded,
            PhasesDecision decision,
            List<PhasedRollout.Upcoming> upcoming,
            Account by) {
        decision.batches()
                .forEach(next -> RequestRights.require(by, next.request().masterName(), next.spec()));
        decision.batches().stream()
                .map(next -> next.request().masterName())
                .distinct()
                .forEach(submissions::requireRoom);
        upcoming.forEach(later -> RequestRights.require(by, later.phase().master(), later.spec()));
        if (loaded.whole().launchJson() != null
                && !loaded.stored().phases().stream()
                        .allMatch(one -> one.phase().dryRun())) {
            List<String> ahead = Stream.concat(
                            decision.batches().stream()
                                    .filter(next -> next.place().kind() == BatchKind.FIRST)
                                    .map(next -> next.request().masterName()),
                            upcoming.stream()
                                    .filter(later -> later.kind() == BatchKind.FIRST)
                                    .map(later -> later.phase().master()))
                    .distinct()
                    .toList();
            laterLaunches.requireNoneOnPhases(
                    jdbc, loaded.stored().id(), decision.round().undoes(), ahead);
        }
    }

    /** {@code author} is given if a person has begun a round. */
    void write(JdbcClient jdbc, PhasesLoader.Loaded loaded, PhasesDecision decision, Asker.@Nullable Author author) {
        Jid id = loaded.stored().id();
        String requester = author == null ? loaded.whole().requester() : author.requester();
        RolloutWriter.status(jdbc, id, decision.whole().status());
        RolloutWriter.history(jdbc, id, decision.whole());
        if (author != null || !decision.round().equals(loaded.stored().round())) {
            jdbc.sql("UPDATE phased_rollout SET round = ?, requester = ? WHERE id = ?")
                    .params(StoredJson.write(decision.round()), requester, id.value())
                    .update();
        }
        decision.phases().forEach((phase, status) -> phase(jdbc, id, phase, status));

        Asker.Author first = author;
        for (RolloutDecision.NextBatch next : decision.batches()) {
            String by = next.byItself()
                    ? Submission.ITSELF
                    : requireNonNull(decision.round().asked().by());
            Asker.Author own = first == null || next.byItself()
                    ? new Asker.Author(
                            null,
                            Submission.ITSELF,
                            next.place().changedBy().stream().findFirst().orElse(requester))
                    : first;
            save(jdbc, loaded, next, Origin.API, by, own);
            first = next.byItself() ? first : null;
        }
        decision.previews()
                .forEach(next -> save(
                        jdbc,
                        loaded,
                        next,
                        Origin.PREVIEW,
                        Submission.ITSELF,
                        new Asker.Author(null, Submission.ITSELF, requester)));
        new Columns<>(decision.previews())
                .add("rollout", next -> id)
                .add("number::int", next -> requireNonNull(next.place().phase()).number())
                .add("preview", RolloutDecision.NextBatch::jid)
                .update(
                        "UPDATE rollout_phase AS old SET preview = new.preview FROM (:rows) AS new WHERE (old.rollout, old.number) = (new.rollout, new.number)")
                .accept(jdbc);
        decision.commands()
                .forEach(
                        sent -> steering.enqueue(requireNonNull(loaded.batches().get(sent.batch())), sent.command()));
        RolloutWriter.warnings(jdbc, decision.whole());
        announcer.announce(id, decision.whole());
        Sql.signal(jdbc, Signals.Topic.BATCH, List.of(id.value()));
    }

    private static void phase(JdbcClient jdbc, Jid id, Phase phase, PhaseStatus status) {
        jdbc.sql(
                        "UPDATE rollout_phase SET status = ?, waits_until = ?::timestamptz, awaited = ?, version = version + 1 WHERE rollout = ? AND number = ?")
                .param(StoredJson.write(status))
                .param(Objects.toString(status.waiting().until(), null))
                .param(status.waiting().awaited().stream().map(MinionId::value).toArray(String[]::new))
                .params(id.value(), phase.number())
                .update();
    }

    private void save(
            JdbcClient jdbc,
            PhasesLoader.Loaded loaded,
            RolloutDecision.NextBatch next,
            Origin origin,
            String by,
            Asker.Author author) {
        Launch launch = loaded.whole().launch();
        if (launch != null) {
            launch = loaded.stored()
                    .source()
                    .request()
                    .phases()
                    .get(requireNonNull(next.place().phase()).place())
                    .launchIn(launch);
            launch = next.place().kind() == BatchKind.ROLLBACK ? launch.ofRollback() : launch;
        }
        var submission = new Submission(
                next.request(),
                by,
                author.idempotencyKey(),
                origin,
                null,
                null,
                next.comment(),
                launch,
                next.place(),
                null);
        submissions.save(jdbc, next.jid(), submission, next.spec(), author.submitter(), author.requester());
    }
}
