package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One set of controls for all phases: what pauses or stops a round, and what its unfinished batches are told about that. */
final class PhaseControls {
    private static final Set<Reason.Code> TRIPS = EnumSet.of(Reason.Code.MAX_FAILURES, Reason.Code.GATE_FAILED);
    /** After these, nobody wants anything further to run by itself. */
    private static final Set<Reason.Code> NO_FAILURES =
            EnumSet.of(Reason.Code.CANCELLED, Reason.Code.NOT_AFTER, Reason.Code.RESTORED);

    private final StoredPhases stored;
    private final List<PhaseProgress> phases;
    private final RolloutHistory history;
    private final List<PhasesDecision.Sent> commands = new ArrayList<>();
    private Round round;

    PhaseControls(StoredPhases stored, List<PhaseProgress> phases, RolloutHistory history) {
        this.stored = stored;
        this.phases = phases;
        this.history = history;
        round = stored.round();
    }

    Round round() {
        return round;
    }

    void begin(Round next) {
        round = next;
    }

    List<PhasesDecision.Sent> commands() {
        return List.copyOf(commands);
    }

    /** A batch's stop is the rollout's, and so is a pause that outlasts its batch. */
    void takeInBatches() {
        Reason restored = stored.status().waiting().stop();
        if (restored != null) {
            stop(restored, false);
            round = round.stoppedFor(restored, false).pausedFor(null);
        }
        for (PhaseProgress phase : phases) {
            for (RolloutBatch batch : phase.undecided()) {
                round = !round.approved() && batch.kind() != BatchKind.CATCH_UP && batch.hasBeenApproved()
                        ? round.approve()
                        : round;
                Reason stop = batch.stop();
                Reason pause = batch.pause();
                if (stop != null
                        && !(batch.kind() == BatchKind.CATCH_UP
                                && phase.stored.replacedBy() != null
                                && stop.code() == Reason.Code.CANCELLED)) {
                    boolean hasFailed = batch.kind() == BatchKind.FIRST
                            ? TRIPS.contains(stop.code())
                                    || !(batch.hasRunAnybody() || NO_FAILURES.contains(stop.code()))
                            : TRIPS.contains(stop.code()) && (batch.hasRunAnybody() || !batch.hasEnded());
                    stop(phase.phase.says(stop), hasFailed && mayRollBack(phase));
                } else if (stop == null && pause != null && batch.hasEnded() && round.stop() == null) {
                    pause(phase.phase.says(pause), null, null);
                }
            }
        }
    }

    /** A retry starts no rollback that could undo a newer launch too. */
    boolean mayRollBack(PhaseProgress phase) {
        return phase.phase.rollsBack()
                && !round.undoes()
                && round.approved()
                && (round.asked().kind() == BatchKind.FIRST
                        || phases.stream().allMatch(one -> one.stored.replacedBy() == null));
    }

    /** The first reason stands. */
    void stop(Reason why, boolean rollsBack) {
        stop(why, rollsBack, null, null);
    }

    private void stop(Reason why, boolean rollsBack, @Nullable String by, @Nullable String comment) {
        if (round.stop() == null) {
            round = round.stoppedFor(why, rollsBack);
            history.note(RolloutDecision.Kind.STOPPED, "No further phase starts. " + why.text(), by, comment);
        }
    }

    void dropRollback(String why) {
        round = round.stoppedFor(requireNonNull(round.stop()).and(why), false);
    }

    private void pause(Reason why, @Nullable String by, @Nullable String comment) {
        Reason earlier = round.pause();
        round = round.pausedFor(earlier == null ? why : why.and(earlier.text()));
        history.note(
                RolloutDecision.Kind.PAUSED,
                by == null ? why.text() : "Paused; running minions may finish.",
                by,
                comment);
    }

    /** Its batch has ended while {@code on_failure: pause} held it, and a resume decides on those failures. */
    boolean awaitsForgiveness(PhaseProgress phase) {
        return round.pause() != null
                && phase.has(PhaseStatus.Turn.TAKEN)
                && phase.latest()
                        .filter(batch -> batch.hasEnded() && batch.isHeldBy(Reason.Code.MAX_FAILURES))
                        .isPresent();
    }

    /** Whether no batch may start. */
    boolean holdsBack() {
        return round.stop() != null || round.pause() != null || atWork().anyMatch(batch -> batch.pause() != null);
    }

    private Stream<RolloutBatch> atWork() {
        return phases.stream().flatMap(phase -> phase.unfinished().stream());
    }

    /**
     * Tells each unfinished batch what it has not taken in yet. Each such command is harmless if it comes twice, and each change that
     * it makes is news, so the batches come to what the rollout wants whatever was on its way. A failed rollback lets the others end.
     */
    void carryOut() {
        Reason stop = round.stop();
        if (stop != null) {
            phases.forEach(phase -> phase.stopWaiting(stop));
        }
        if (stop != null && (!round.undoes() || stop.code() == Reason.Code.CANCELLED)) {
            var cancel = new Command(Command.Kind.CANCEL, Submission.ITSELF, null, stop.text(), null);
            Stream.concat(atWork(), phases.stream().flatMap(phase -> Stream.ofNullable(phase.stored.preview())))
                    .filter(batch -> !batch.hasEnded() && batch.stop() == null)
                    .forEach(batch -> sendOnce(batch, cancel));
            return;
        }
        for (RolloutBatch batch : atWork().filter(batch -> batch.stop() == null).toList()) {
            String why = whyHeld(batch);
            if ((why != null) != batch.isHeldBy(Reason.Code.HELD)) {
                sendOnce(batch, holding(why));
            }
        }
    }

    private @Nullable String whyHeld(RolloutBatch batch) {
        return round.pause() != null
                ? "Its rollout is paused. " + round.pause().text()
                : phases.stream()
                        .filter(phase -> phase.unfinished()
                                .filter(other -> !other.jid().equals(batch.jid()) && other.pause() != null)
                                .isPresent())
                        .map(phase -> "It waits, since " + phase.phase.title() + " is paused.")
                        .findFirst()
                        .orElse(null);
    }

    private static Command holding(@Nullable String why) {
        return new Command(why == null ? Command.Kind.RELEASE : Command.Kind.HOLD, Submission.ITSELF, null, why, null);
    }

    private void sendOnce(RolloutBatch batch, Command command) {
        Predicate<Command> isStop =
                one -> EnumSet.of(Command.Kind.CANCEL, Command.Kind.KILL).contains(one.kind());
        Optional<Command> last = commands.stream()
                .filter(sent -> sent.batch().equals(batch.jid()))
                .map(PhasesDecision.Sent::command)
                .reduce((earlier, later) -> later);
        if (last.filter(isStop.or(one -> one.kind() == command.kind())).isEmpty()) {
            commands.add(new PhasesDecision.Sent(batch.jid(), command));
        }
    }

    /** A person's command. Returns what it sends to the batches. Throws {@link RequestRefused}. */
    List<PhasesDecision.Sent> obey(Command command) {
        int before = commands.size();
        if (command.pauseId() != null && !command.pauseId().equals(shown().pauseId())) {
            throw new RequestRefused(
                    RequestRefused.Kind.NEWER_PAUSE,
                    ("Rollout " + stored.id()
                                    + " has changed since that pause_id, so this call did nothing. Look at it again. "
                                    + requireNonNullElse(Reason.textOf(shown().reason()), ""))
                            .strip());
        }
        switch (command.kind()) {
            case PAUSE -> pause(command);
            case RESUME -> resume(command);
            case APPROVE -> approve(command);
            case REFUSE -> {
                awaitingApproval().forEach(batch -> send(batch, command, Command.Kind.REFUSE, null));
                cancel(command, "Refused by ");
            }
            default -> cancel(command, "Cancelled by ");
        }
        return List.copyOf(commands.subList(before, commands.size()));
    }

    private void send(RolloutBatch batch, Command asked, Command.Kind kind, @Nullable String pauseId) {
        commands.add(
                new PhasesDecision.Sent(batch.jid(), new Command(kind, asked.by(), null, asked.comment(), pauseId)));
    }

    private void pause(Command command) {
        if (round.pause() != null || (round.stop() != null && !round.undoes() && !round.rollsBack())) {
            throw wrongState(command);
        }
        pause(Reason.Code.PAUSED.because("Paused by " + command.by() + "."), command.by(), command.comment());
        atWork().forEach(batch -> sendOnce(batch, holding(whyHeld(batch)))); // a release may be on its way
    }

    private void resume(Command command) {
        List<RolloutBatch> paused = atWork().filter(
                        batch -> ShownState.isPausedItself(batch.status()) && !needsSecondPerson(batch))
                .toList();
        if (round.pause() == null && paused.isEmpty()) {
            throw atWork().anyMatch(this::needsSecondPerson)
                    ? RequestRefused.wrongState(
                            "Rollout " + stored.id()
                                    + " waits for a second person's approval, and a resume does not stand in for that. Use approve.")
                    : wrongState(command);
        }
        paused.forEach(batch -> send(
                batch,
                command,
                Command.Kind.RESUME,
                command.pauseId() == null ? null : batch.status().pauseId()));
        if (round.pause() != null) {
            phases.stream().filter(this::awaitsForgiveness).forEach(PhaseProgress::forgive);
            round = round.pausedFor(null);
            history.note(RolloutDecision.Kind.RESUMED, "Resumed.", command.by(), command.comment());
            atWork().filter(batch -> whyHeld(batch) == null)
                    .forEach(batch -> sendOnce(batch, holding(null))); // a hold may be on its way
        }
    }

    private boolean needsSecondPerson(RolloutBatch batch) {
        return batch.status().awaitsApproval() && batch.status().checkpoint().approval() != null;
    }

    private List<RolloutBatch> awaitingApproval() {
        List<RolloutBatch> waiting =
                atWork().filter(batch -> batch.status().awaitsApproval()).toList();
        if (waiting.isEmpty() || (round.stop() != null && !round.undoes())) {
            throw RequestRefused.wrongState(("Rollout " + stored.id() + " does not wait for an approval. "
                            + requireNonNullElse(Reason.textOf(shown().reason()), ""))
                    .strip());
        }
        return waiting;
    }

    private void approve(Command command) {
        List<RolloutBatch> waiting = awaitingApproval();
        if (!shown().awaitsApproval()) {
            throw RequestRefused.wrongState(
                    "Rollout " + stored.id() + " cannot be approved before the minions of all its phases are known. "
                            + Reason.textOf(shown().reason()));
        }
        waiting.forEach(batch -> send(
                batch,
                command,
                needsSecondPerson(batch) ? Command.Kind.APPROVE : Command.Kind.RESUME,
                batch.status().pauseId()));
    }

    /** A rollout that a failure has stopped keeps its reason and its rollback, unless only a pause still holds that back. */
    private void cancel(Command command, String words) {
        Reason cancelled = Reason.Code.CANCELLED.because(words + command.by() + ".");
        if (round.rollsBack() && atWork().findAny().isEmpty()) {
            dropRollback("Its rollback was cancelled by " + command.by() + ".");
        }
        stop(cancelled, false, command.by(), command.comment());
        round = round.pausedFor(null);
        atWork().forEach(batch -> send(
                batch, command, command.kind() == Command.Kind.KILL ? Command.Kind.KILL : Command.Kind.CANCEL, null));
    }

    private RequestRefused wrongState(Command command) {
        return RequestRefused.wrongState("Cannot " + Text.word(command.kind()) + " rollout " + stored.id()
                + ": its state is " + Text.word(shown().state()) + ".");
    }

    /** As it is stored while it has not ended. Its batches' rows say more. */
    RolloutVerdict unfinished() {
        if (round.pause() != null) {
            return new RolloutVerdict(
                    RolloutState.PAUSED,
                    round.rollsBack()
                            ? round.pause().and("A rollback follows the resume. " + Reason.textOf(round.stop()))
                            : round.pause());
        }
        List<PhaseProgress> waiting =
                phases.stream().filter(PhaseProgress::isWaiting).toList();
        if (waiting.isEmpty() || phases.stream().anyMatch(PhaseProgress::isAtWork)) {
            return new RolloutVerdict(round.undoes() ? RolloutState.ROLLING_BACK : RolloutState.RUNNING, null);
        }
        return new RolloutVerdict(
                RolloutState.WAITING_FOR_DOWN,
                ShownState.together(waiting.stream()
                        .map(phase -> phase.phase.says(requireNonNull(
                                requireNonNull(phase.status().tries()).reason())))
                        .toList()));
    }

    ShownState shown() {
        RolloutVerdict own = unfinished();
        return ShownState.ofPhases(
                own.state(),
                own.reason(),
                stored.status().notes(),
                round,
                phases.stream()
                        .flatMap(phase -> phase.unfinished().stream()
                                .map(batch -> new ShownState.AtWork(phase.phase, batch.jid(), batch.status())))
                        .toList(),
                phases.stream()
                        .filter(phase -> phase.has(PhaseStatus.Turn.OWED))
                        .flatMap(phase -> Stream.ofNullable(phase.stored.preview())
                                .filter(batch -> !batch.hasEnded())
                                .map(batch -> new ShownState.AtWork(phase.phase, batch.jid(), batch.status())))
                        .toList());
    }
}
