package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.Drained;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.RequestRights;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes a rollout's decision, in the transaction that holds its lock. */
@Component
class RolloutWriter {
    private final BatchSubmissions submissions;
    private final BatchSteering steering;
    private final LaterLaunches laterLaunches;
    private final RolloutAnnouncer announcer;
    private final GatewayFollowUps gateway;

    RolloutWriter(
            BatchSubmissions submissions,
            BatchSteering steering,
            RolloutAnnouncer announcer,
            LaterLaunches laterLaunches,
            GatewayFollowUps gateway) {
        this.gateway = gateway;
        this.laterLaunches = laterLaunches;
        this.submissions = submissions;
        this.steering = steering;
        this.announcer = announcer;
    }

    /** {@code asker} is none for what the rollout does by itself. */
    void write(JdbcClient jdbc, List<BatchView> batches, RolloutDecision decision, @Nullable Asker asker) {
        BatchView first = batches.get(0);
        status(jdbc, first.jid(), decision.status());
        history(jdbc, first.jid(), decision);

        if (decision.next() != null) {
            next(jdbc, batches, decision.next(), asker);
        }
        for (BatchView batch : batches) {
            Optional.ofNullable(decision.commands().get(batch.jid()))
                    .ifPresent(command -> steering.enqueue(batch, command));
        }
        decision.rollbacksDecided()
                .forEach(batch -> jdbc.sql("UPDATE batch SET rollback_due = false WHERE jid = ?")
                        .param(batch.value())
                        .update());
        warnings(jdbc, decision);
        announcer.announce(first.jid(), decision);
        Sql.signal(jdbc, Signals.Topic.BATCH, List.of(first.jid().value()));
    }

    static void warnings(JdbcClient jdbc, RolloutDecision decision) {
        decision.warnings()
                .forEach((batch, warning) -> jdbc.sql(
                                "UPDATE batch SET warning = concat_ws(' ', warning, ?::text) WHERE jid = ?")
                        .params(warning, batch.value())
                        .update());
    }

    static void status(JdbcClient jdbc, Jid id, RolloutStatus status) {
        RolloutStatus.Waiting waiting = status.waiting();
        Drained drained = requireNonNullElse(status.drained(), Drained.NOBODY);
        jdbc.sql("""
                UPDATE rollout
                SET state = :state, reason_code = :reason_code, reason = :reason, counts = :counts, decided = :decided, notes = :notes,
                    waits_until = :waits_until::timestamptz, awaited = :awaited, back = :back, pause = :pause, stop_code = :stop_code,
                    stop = :stop, due_at = :due_at::timestamptz, finished_at = :finished_at::timestamptz, drained = :drained,
                    cleanup_owed = :cleanup_owed, version = version + 1
                WHERE id = :id
                """)
                .param("id", id.value())
                .param("state", Text.word(status.state()))
                .param("reason_code", Reason.codeOf(status.reason()))
                .param("reason", Reason.textOf(status.reason()))
                .param("counts", StoredCounts.write(status.counts()))
                .param("decided", status.decided())
                .param("notes", status.notes())
                .param("waits_until", Objects.toString(waiting.until(), null))
                .param(
                        "awaited",
                        waiting.awaited().stream().map(MinionId::value).toArray(String[]::new))
                .param("back", waiting.back().stream().map(MinionId::value).toArray(String[]::new))
                .param(
                        "drained",
                        drained.minions().stream().map(MinionId::value).toArray(String[]::new))
                .param("cleanup_owed", drained.hasCleanup())
                .param("pause", waiting.pause())
                .param("stop_code", Reason.codeOf(waiting.stop()))
                .param("stop", Reason.textOf(waiting.stop()))
                .param("due_at", Objects.toString(status.dueAt(), null))
                .param("finished_at", Objects.toString(status.finishedAt(), null))
                .update();
    }

    static void history(JdbcClient jdbc, Jid id, RolloutDecision decision) {
        new Columns<>(decision.history())
                .add("rollout", line -> id)
                .add("number::int", RolloutDecision.Line::number)
                .add("at::timestamptz", RolloutDecision.Line::at)
                .add("actor", RolloutDecision.Line::by)
                .add("kind", RolloutDecision.Line::kind)
                .add("text", RolloutDecision.Line::text)
                .add("comment", RolloutDecision.Line::comment)
                .update("INSERT INTO rollout_history (:columns) :rows")
                .accept(jdbc);
    }

    private void next(JdbcClient jdbc, List<BatchView> batches, RolloutDecision.NextBatch next, @Nullable Asker asker) {
        BatchView first = batches.get(0);
        Launch launch = first.launch();
        boolean beginsToUndo = next.place().kind() == BatchKind.ROLLBACK && first.kind() != BatchKind.ROLLBACK;
        var submission = new Submission(
                next.request(),
                asker == null ? Submission.ITSELF : asker.name(),
                asker == null ? null : asker.idempotencyKey(),
                first.origin(),
                asker == null ? null : asker.credentials(),
                null,
                next.comment(),
                launch != null && beginsToUndo ? launch.ofRollback() : launch,
                next.place(),
                null);
        if (asker == null) {
            submissions.save(
                    jdbc,
                    next.jid(),
                    submission,
                    next.spec(),
                    Submission.ITSELF,
                    next.place().changedBy().stream().findFirst().orElseGet(() -> lastRequester(batches)));
        } else {
            RequestRights.require(asker.account(), first.master(), next.spec());
            submissions.requireRoom(first.master());
            laterLaunches.requireNoneOn(jdbc, first, next.place().kind(), next.spec());
            submissions.save(
                    jdbc,
                    next.jid(),
                    submission,
                    next.place().kind() == BatchKind.ROLLBACK ? next.spec() : gateway.underTermsOf(first, next.spec()),
                    asker.account().id(),
                    asker.account().identity().text());
        }
    }

    /** Whoever last asked for the change cannot be the second person for what follows from it by itself. */
    private static String lastRequester(List<BatchView> batches) {
        return batches.stream()
                .filter(batch -> batch.kind() != BatchKind.CATCH_UP)
                .map(BatchView::requester)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElse(Submission.ITSELF);
    }
}
