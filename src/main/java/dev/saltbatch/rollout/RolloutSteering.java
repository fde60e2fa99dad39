package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.Rollout;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.store.DatabaseThreads;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Steers a rollout: its unfinished batch if it has one, and otherwise its wait for down minions. With phases or masters, its rules say what each batch is told. */
@Service
public class RolloutSteering {
    /** The rollout after a command; if it is not {@code applied} yet, it is stored and will be. */
    public record Steered(RolloutView rollout, boolean applied) {}

    private final RolloutQueries rollouts;
    private final BatchQueries queries;
    private final BatchSteering batches;
    private final RolloutLocks locks;
    private final DatabaseThreads database;

    RolloutSteering(
            RolloutQueries rollouts,
            BatchQueries queries,
            BatchSteering batches,
            RolloutLocks locks,
            DatabaseThreads database) {
        this.rollouts = rollouts;
        this.queries = queries;
        this.batches = batches;
        this.locks = locks;
        this.database = database;
    }

    /** Pauses, cancels or kills. A cancel is stored for the batch under the rollout's lock, so nothing can start in between. */
    public Mono<Steered> steer(Jid id, Command.Kind kind, Comment body, Account by) {
        var command = new Command(kind, by.name(), null, body.comment(), null);
        return steer(
                id, command, by, batch -> kind == Command.Kind.PAUSE ? pause(batch, body, by) : batches.applied(batch));
    }

    /** Empty if the batch has ended before the pause reached it. */
    private Mono<Boolean> pause(Jid batch, Comment body, Account by) {
        return batches.steer(batch, Command.Kind.PAUSE, body, by)
                .filter(after -> after.batch().status().finishedAt() == null
                        || after.batch().status().checkpoint().controls().pause() != null)
                .map(BatchSteering.Steered::applied);
    }

    public Mono<Steered> resume(Jid id, BatchSteering.Resumption body, Account by) {
        return steer(
                id,
                body.asCommand(by),
                by,
                batch -> batches.resume(batch, body, by).map(BatchSteering.Steered::applied));
    }

    private Mono<Steered> steer(Jid id, Command command, Account by, Function<Jid, Mono<Boolean>> toBatch) {
        return queries.get(id)
                .onErrorMap(RequestRefused.class, unknown -> RolloutQueries.noSuchRollout(id.value()))
                .flatMap(named -> named.phaseNumber() != null
                        ? steerPhases(named.requireRollout(), command, by)
                        : steerOne(named.requireRollout(), command, by, toBatch));
    }

    /** If the batch ends before the command reaches it, the command goes to whatever has followed. */
    private Mono<Steered> steerOne(Jid id, Command command, Account by, Function<Jid, Mono<Boolean>> toBatch) {
        return batches.getToSteer(id, command.kind(), by)
                .flatMap(first ->
                        database.run(() -> locks.change(id, null, rollout -> ((Rollout) rollout).steer(command))))
                .flatMap(busy -> busy.map(batch -> unlessEnded(batch, toBatch.apply(batch)))
                        .orElse(Mono.just(true)))
                .flatMap(applied -> rollouts.get(id).map(rollout -> new Steered(rollout, applied)))
                .switchIfEmpty(Mono.defer(() -> steerOne(id, command, by, toBatch)));
    }

    private Mono<Boolean> unlessEnded(Jid batch, Mono<Boolean> sent) {
        return sent.onErrorResume(
                RequestRefused.class,
                refused -> queries.get(batch)
                        .filter(now -> now.status().finishedAt() == null)
                        .flatMap(now -> Mono.error(refused)));
    }

    /** Approves or refuses what it waits with. */
    public Mono<Steered> decide(Jid id, Command.Kind kind, BatchSteering.Answer body, Account by) {
        return rollouts.get(id)
                .flatMap(rollout -> rollout.phased() != null
                        ? steerPhases(
                                rollout.id(),
                                new Command(
                                        kind,
                                        by.name(),
                                        null,
                                        body.comment(),
                                        body.pauseId().isGiven()
                                                ? requireNonNullElse(
                                                        body.pauseId().text(), "")
                                                : null),
                                by)
                        : batches.decide(rollout.latest().jid(), kind, body, by)
                                .flatMap(batch -> rollouts.get(id).map(after -> new Steered(after, batch.applied()))));
    }

    private Mono<Steered> steerPhases(Jid id, Command command, Account by) {
        return rollouts.get(id)
                .doOnNext(rollout -> {
                    switch (command.kind()) {
                        case PAUSE, CANCEL, KILL -> rollout.requireMayBeHaltedBy(by);
                        default -> rollout.requireOperator(by);
                    }
                })
                .then(database.run(() -> locks.change(id, null, rollout -> told((PhasedRollout) rollout, command, by))))
                .flatMapIterable(told -> told)
                .flatMap(told -> batches.applied(told.getKey(), told.getValue()))
                .reduce(true, Boolean::logicalAnd)
                .flatMap(applied -> rollouts.get(id).map(rollout -> new Steered(rollout, applied)));
    }

    /** Each command with its batch as that is now. The second person is checked under the lock, for just the batches that get the approval. */
    private List<Map.Entry<BatchView, Command>> told(PhasedRollout rollout, Command command, Account by) {
        List<Map.Entry<BatchView, Command>> told = rollout.steer(command).stream()
                .map(sent -> Map.entry(queries.require(sent.batch()), sent.command()))
                .toList();
        if (command.kind() == Command.Kind.APPROVE) {
            told.stream()
                    .flatMap(one -> one.getKey().whyNotApprover(by).stream())
                    .findFirst()
                    .ifPresent(why -> {
                        throw new RequestRefused(RequestRefused.Kind.FORBIDDEN, why);
                    });
        }
        return told;
    }
}
