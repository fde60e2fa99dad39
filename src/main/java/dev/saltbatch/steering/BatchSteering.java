package dev.saltbatch.steering;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Steers live batches: stores a command for the master's owner, and waits a moment for it to be applied. */
@Service
public class BatchSteering {
    private static final Duration WAIT = Duration.ofSeconds(3);

    /** The batch after a command; if it is not {@code applied} yet, it is stored and will be. */
    public record Steered(BatchView batch, boolean applied) {}

    public record Resumption(
            @Schema(implementation = SaltUser.Login.class) Value credentials,
            @Nullable String comment,

            @Schema(description = "Resume only if the batch is still at this pause.")
            Value pauseId) {
        public Command asCommand(Account by) {
            String pause = pauseId.isGiven() ? requireNonNullElse(pauseId.text(), "") : null;
            return new Command(Command.Kind.RESUME, by.name(), null, comment, pause);
        }
    }

    /** An approval or a refusal. */
    public record Answer(
            @Nullable String comment,

            @Schema(description = "Only if the batch is still at this pause.")
            Value pauseId) {}

    private final BatchQueries queries;
    private final StoredBatches requests;
    private final DatabaseThreads database;
    private final CommandRepository commands;
    private final Sql sql;
    private final InstantSource clock;

    BatchSteering(
            BatchQueries queries,
            StoredBatches requests,
            DatabaseThreads database,
            CommandRepository commands,
            Sql sql,
            InstantSource clock) {
        this.queries = queries;
        this.requests = requests;
        this.database = database;
        this.commands = commands;
        this.sql = sql;
        this.clock = clock;
    }

    /**
     * Resumes a batch, unless the body names a pause that is over. One from the gateway takes new credentials of its Salt user,
     * and needs them if the old have died.
     */
    public Mono<Steered> resume(Jid jid, Resumption body, Account by) {
        Command command = body.asCommand(by);
        return allowed(jid, command, by).flatMap(batch -> {
            if (command.pauseId() != null
                    && !command.pauseId().equals(batch.status().pauseId())) {
                throw newerPause(batch);
            }
            Reason pause = batch.status().checkpoint().controls().pause();
            if (pause != null && pause.code() == Reason.Code.HELD) {
                throw RequestRefused.wrongState("Batch " + jid + " is held by its rollout. Resume rollout "
                        + batch.rollout() + ". " + pause.text());
            }
            if (batch.requester() != null && batch.status().awaitsApproval()) {
                throw RequestRefused.wrongState(
                        "Batch " + jid
                                + " waits for a second person's approval, and a resume does not stand in for that. Use approve.");
            }
            Credentials credentials = SaltUser.credentials(
                    batch, body.credentials(), pause != null && pause.code() == Reason.Code.CREDENTIALS_EXPIRED);
            return Mono.justOrEmpty(credentials)
                    .flatMap(fresh -> database.run(() ->
                            sql.commit(() -> commands.replaceCredentials(jid.value(), requests.encrypt(jid, fresh)))))
                    .then(send(batch, command))
                    .delayUntil(steered -> refuseIfOvertaken(batch, steered, command));
        });
    }

    /** The owner ignores a resume whose pause changed while the command was on its way. */
    private Mono<?> refuseIfOvertaken(BatchView before, Steered steered, Command resume) {
        return resume.pauseId() == null || !steered.applied()
                ? Mono.empty()
                : queries.history(before).doOnNext(history -> {
                    if (history.stream()
                            .noneMatch(line ->
                                    line.number() > before.status().checkpoint().notes()
                                            && (line.kind() == HistoryEntry.Kind.RESUMED
                                                    || line.kind() == HistoryEntry.Kind.APPROVED)
                                            && resume.by().equals(line.by()))) {
                        throw newerPause(steered.batch());
                    }
                });
    }

    private static RequestRefused newerPause(BatchView batch) {
        return new RequestRefused(
                RequestRefused.Kind.NEWER_PAUSE,
                "Batch " + batch.jid()
                        + " has changed since that pause_id, so this call did nothing. Look at it again. "
                        + requireNonNullElse(Reason.textOf(batch.status().reason()), ""));
    }

    /** Approves or refuses what the batch waits with. Without a {@code pause_id}, that is what it waits with now. */
    public Mono<Steered> decide(Jid jid, Command.Kind kind, Answer body, Account by) {
        return allowed(jid, new Command(kind, by.name()), by).flatMap(batch -> {
            if (!batch.status().awaitsApproval()) {
                throw RequestRefused.wrongState("Batch " + jid + " does not wait for an approval. "
                        + Reason.textOf(batch.status().reason()));
            }
            if (body.pauseId().isGiven()
                    && !Objects.equals(body.pauseId().text(), batch.status().pauseId())) {
                throw newerPause(batch);
            }
            if (kind == Command.Kind.REFUSE) {
                return send(batch, new Command(kind, by.name(), null, body.comment(), null))
                        .doOnNext(BatchSteering::requireStopped);
            }
            batch.whyNotApprover(by).ifPresent(why -> {
                throw new RequestRefused(RequestRefused.Kind.FORBIDDEN, why);
            });
            if (batch.approvesWithItsRollout()) {
                throw RequestRefused.wrongState(
                        "Batch " + jid + " is a part of rollout " + batch.rollout()
                                + ", and the approval may cover other phases and masters too. Look at the rollout's preview, and approve the rollout.");
            }
            Command.Kind goOn = batch.requester() == null ? Command.Kind.RESUME : kind;
            var command = new Command(
                    goOn, by.name(), null, body.comment(), batch.status().pauseId());
            return send(batch, command).delayUntil(steered -> refuseIfOvertaken(batch, steered, command));
        });
    }

    /** The owner ignores a refusal that an approval has overtaken on its way. */
    private static void requireStopped(Steered refusal) {
        if (refusal.applied()
                && refusal.batch().status().checkpoint().controls().stop() == null) {
            throw RequestRefused.wrongState(
                    "Too late: batch " + refusal.batch().jid() + " has just been approved. To stop it, cancel it.");
        }
    }

    /** The batch, if that account may give it such a command. A launcher may only halt its templates' batches. */
    public Mono<BatchView> getToSteer(Jid jid, Command.Kind kind, Account by) {
        return kind == Command.Kind.PAUSE || kind == Command.Kind.CANCEL || kind == Command.Kind.KILL
                ? queries.get(jid).doOnNext(batch -> batch.requireMayBeHaltedBy(by))
                : queries.getToOperate(jid, by);
    }

    /** All that {@link #change} can change, as it is now. */
    public Mono<Tuning> settings(BatchView batch) {
        return queries.withRequest(
                Mono.just(batch),
                same -> batch.status().checkpoint().controls().tuning().over(Tuning.of(requests.spec(batch.jid()))));
    }

    public Mono<Steered> change(Jid jid, ChangeRequest body, Account by) {
        var command = new Command(
                Command.Kind.CHANGE,
                by.name(),
                body.tuning(),
                body.comment(),
                null,
                by.identity().text());
        return allowed(jid, command, by)
                .delayUntil(batch -> requireTimeLeft(batch, body.notAfter()))
                .flatMap(batch -> send(batch, command));
    }

    /** A batch that has run out of time stops for good, which a slip in a date must not bring about. */
    private Mono<?> requireTimeLeft(BatchView batch, @Nullable Instant notAfter) {
        return notAfter == null
                ? Mono.empty()
                : queries.withRequest(Mono.just(batch), same -> {
                    Instant start = requireNonNullElse(
                            requests.spec(batch.jid()).controls().notBefore(), Instant.MIN);
                    String remedy = ", so the batch would stop for good. Give a later time, or cancel it.";
                    if (!notAfter.isAfter(clock.instant())) {
                        throw new BadRequest("not_after", notAfter + " has passed" + remedy);
                    }
                    if (!notAfter.isAfter(start)) {
                        throw new BadRequest("not_after", "it is not after the start at " + start + remedy);
                    }
                    return batch;
                });
    }

    /** Pauses, cancels or kills. */
    public Mono<Steered> steer(Jid jid, Command.Kind kind, Comment body, Account by) {
        return send(jid, new Command(kind, by.name(), null, body.comment(), null), by);
    }

    private Mono<BatchView> allowed(Jid jid, Command command, Account by) {
        return getToSteer(jid, command.kind(), by).doOnNext(batch -> {
            BatchState state = batch.status().state();
            if (command.kind() == Command.Kind.CHANGE
                    && batch.requester() != null
                    && batch.status().checkpoint().approval() == null
                    && !state.isFinished()) {
                throw RequestRefused.wrongState(
                        "Batch " + jid + " needs approval, and cannot be changed before its first ping has ended.");
            }
            if (!command.kind().isAllowedIn(state)) {
                String hint = (command.kind() == Command.Kind.APPROVE || command.kind() == Command.Kind.REFUSE)
                                && batch.requester() != null
                        ? " Its history shows whether it was approved, and by whom."
                        : "";
                throw RequestRefused.wrongState("Cannot " + Text.word(command.kind()) + " batch " + jid
                        + ": its state is " + Text.word(state) + "." + hint);
            }
        });
    }

    private Mono<Steered> send(Jid jid, Command command, Account by) {
        return allowed(jid, command, by).flatMap(batch -> send(batch, command));
    }

    private Mono<Steered> send(BatchView batch, Command command) {
        return database.run(() -> enqueue(batch, command))
                .flatMap(id -> untilGone(batch.jid(), () -> commands.existsById(id)))
                .flatMap(applied -> queries.get(batch.jid()).map(after -> new Steered(after, applied)));
    }

    /** Waits a moment for the batch's stored commands, and says whether its owner has applied them all. */
    public Mono<Boolean> applied(Jid batch) {
        return untilGone(batch, () -> commands.existsByBatch(batch.value()));
    }

    /** The same for a command that somebody else has stored. Throws {@link RequestRefused} if its pause was over when it arrived. */
    public Mono<Boolean> applied(BatchView before, Command command) {
        return applied(before.jid())
                .delayUntil(applied -> queries.get(before.jid())
                        .flatMap(after -> refuseIfOvertaken(before, new Steered(after, applied), command)));
    }

    private Mono<Boolean> untilGone(Jid batch, Callable<Boolean> isStored) {
        return queries.whenever(batch, database.run(isStored))
                .any(pending -> !pending)
                .timeout(WAIT, Mono.just(false));
    }

    /** Leaves a command for the master's owner, and returns its id. Blocks. */
    public long enqueue(BatchView batch, Command command) {
        return sql.saveAndWakeOwners(
                        List.of(batch.master()),
                        () -> commands.save(new CommandEntity(batch.jid(), batch.master(), command)))
                .id();
    }
}
