package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.standing.Standing;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a rollout with phases against the request as it was typed, the batches' rows and the machines. It never asks the rules what is right. */
final class PhaseReferee {
    /** What one phase has left on one machine. */
    private static final class Trace {
        boolean changed;
        boolean tested;
        /** A job that was given up has run after all. */
        boolean beyondThePromise;
    }

    /** Machines on which a phase's job, or its rollback, fails until somebody mends them. Each is a master, a name and a task. */
    final Set<List<String>> flaws = new HashSet<>();

    private final SimulatedPhases rollout;
    private final Simulation world;
    private final Map<String, Object> typed;
    private final Map<List<Object>, Trace> traces = new HashMap<>();
    private final Set<List<Object>> seenByApprover = new HashSet<>();
    private boolean isPaused;
    private boolean anyForgave;
    private boolean anyCancelled;

    PhaseReferee(SimulatedPhases rollout, Simulation world, Map<String, Object> typed) {
        this.rollout = rollout;
        this.world = world;
        this.typed = typed;
    }

    private Map<?, ?> typedOf(Phase phase) {
        return typed.get("phases") instanceof List<?> phases ? (Map<?, ?>) phases.get(phase.place()) : typed;
    }

    private Object field(Phase phase, String name) {
        return typedOf(phase).containsKey(name) ? typedOf(phase).get(name) : typed.get(name);
    }

    private boolean isPinned(Phase phase) {
        return typed.containsKey("phases") && typedOf(phase).containsKey("master");
    }

    private int turnOf(Phase phase) {
        return isPinned(phase) || !(typed.get("masters") instanceof List<?> masters)
                ? 0
                : masters.indexOf(phase.master());
    }

    private int atOnce() {
        return (Integer) typed.getOrDefault("masters_at_once", 1);
    }

    /** Those that have to be through before it. With several masters at once, the other masters' do not. */
    private Stream<Phase> before(Phase phase) {
        return rollout.phases.keySet().stream()
                .filter(other -> turnOf(other) < turnOf(phase)
                        ? atOnce() == 1 || (isPinned(other) && other.place() < phase.place())
                        : turnOf(other) == turnOf(phase) && other.place() < phase.place());
    }

    /** The machines that were there from the start, and that its target and {@code limit_to} name. */
    private List<String> meantFor(Phase phase) {
        return world.sites.get(phase.master()).master.match(field(phase, "tgt")).stream()
                .filter(name -> !name.equals(PhaseScenario.LATECOMER)
                        && (!(typed.get("limit_to") instanceof List<?> limit) || limit.contains(name)))
                .toList();
    }

    private Trace traceOf(Phase phase, String machine) {
        return traces.computeIfAbsent(List.of(phase, machine), first -> new Trace());
    }

    /** The machine's row in the last batch of that phase in which it began, with that batch. */
    private Optional<Map.Entry<SimulatedPhases.Batch, MinionRecord>> lastRun(
            Phase phase, String machine, SimulatedPhases.Batch except) {
        return rollout.batchesOf(phase).stream()
                .filter(batch -> !batch.equals(except))
                .flatMap(batch -> Stream.ofNullable(batch.rows().minions.get(new MinionId(machine)))
                        .map(row -> Map.entry(batch, row)))
                .filter(run -> EnumSet.of(
                                MinionState.RUNNING, MinionState.SUCCEEDED, MinionState.FAILED, MinionState.TIMED_OUT)
                        .contains(run.getValue().state()))
                .reduce((earlier, later) -> later);
    }

    private boolean hasFailed(Phase phase, String machine) {
        return lastRun(phase, machine, null)
                .filter(run -> run.getValue().state() != MinionState.SUCCEEDED)
                .isPresent();
    }

    void taken(String what) {
        isPaused = what.equals("PAUSE") || (isPaused && what.equals("APPROVE"));
        anyForgave |= what.contains("forgive");
        anyCancelled |= what.matches("CANCEL|KILL|REFUSE");
        if (what.equals("APPROVE")) {
            Stream.concat(rollout.batches.stream(), rollout.previews.values().stream())
                    .forEach(batch -> batch.rows()
                            .minions
                            .keySet()
                            .forEach(name -> seenByApprover.add(List.of(batch.phase(), name.value()))));
        }
    }

    /** Whoever names every state must be able to undo it. */
    void refused(String what) {
        if (rollout.hasEnded() && what.equals("rollback " + Map.of("states", Ask.Rollback.ALL_STATES))) {
            rollout.phases.keySet().forEach(phase -> requireUndone(phase, "a rollback is refused, but "));
        }
    }

    /** The batch is about to be stored. */
    void follows(SimulatedPhases.Batch next, boolean afterItsEnd) {
        Phase phase = next.phase();
        rollout.promise(
                9, !afterItsEnd && rollout.status.finishedAt() == null, "it had ended, and then went on by itself");
        rollout.promise(8, !isPaused, phase.title() + " starts while the rollout is paused");
        rollout.promise(
                1,
                rollout.batches.stream().filter(batch -> !batch.hasEnded()).count() < atOnce(),
                "too many masters work at once");
        rollout.promise(
                3,
                rollout.batchesOf(phase).stream()
                        .allMatch(batch -> batch.hasEnded()
                                && (next.kind() != BatchKind.FIRST
                                        || batch.rows().minions.isEmpty())),
                phase.title() + " begins twice");
        if (next.kind() == BatchKind.ROLLBACK) {
            rollout.promise(
                    8,
                    next.round().asked().by() != null || "rollback".equals(typed.get("on_failure")),
                    "it rolls back although nobody has asked for that");
            rollout.phases.keySet().stream()
                    .filter(later -> !anyForgave && before(later).anyMatch(phase::equals))
                    .forEach(later -> requireUndone(later, phase.title() + " is undone under a later one: "));
        } else if (next.kind() != BatchKind.CATCH_UP) {
            before(phase).forEach(earlier -> requireThrough(earlier, phase));
        }
        for (MinionId down : requireNonNullElse(next.rows().spec.countAsDown(), Set.<MinionId>of())) {
            rollout.promise(
                    7,
                    rollout.phases.keySet().stream()
                            .anyMatch(earlier ->
                                    earlier.number() < phase.number() && hasMissed(earlier, phase, down.value())),
                    down + " counts as down for nothing");
        }
    }

    private boolean hasMissed(Phase earlier, Phase phase, String machine) {
        return earlier.master().equals(phase.master())
                && field(earlier, "subset") == null
                && rollout.batchesOf(earlier).stream()
                        .anyMatch(batch -> batch.rows().minions.containsKey(new MinionId(machine)))
                && lastRun(earlier, machine, null)
                        .filter(run -> run.getKey().kind() != BatchKind.ROLLBACK
                                || run.getValue().state() != MinionState.SUCCEEDED)
                        .isEmpty();
    }

    private void requireThrough(Phase earlier, Phase phase) {
        String breach = phase.title() + " starts before " + earlier.title();
        List<SimulatedPhases.Batch> its = rollout.batchesOf(earlier);
        List<String> machines = world.sites.get(earlier.master()).master.match(field(earlier, "tgt"));
        rollout.promise(
                8,
                its.stream()
                        .allMatch(batch -> batch.hasEnded()
                                || (batch.kind() == BatchKind.CATCH_UP && turnOf(earlier) != turnOf(phase))),
                breach + " has ended");
        rollout.promise(
                8,
                meantFor(earlier).isEmpty()
                        || machines.stream()
                                .anyMatch(machine ->
                                        lastRun(earlier, machine, null).isPresent()),
                breach + " has run anybody");
        boolean isWatched = true;
        for (SimulatedPhases.Batch batch : its) {
            BatchStatus status = batch.rows().status;
            Checkpoint.Gates gates = status.checkpoint().gates();
            if (gates != null && batch.hasEnded() && batch.kind() != BatchKind.ROLLBACK) {
                boolean hasPassed = gates.afterLast() && gates.watchUntil() == null;
                isWatched = hasPassed || (isWatched && status.counts().succeeded() == 0);
            }
        }
        rollout.promise(8, isWatched, breach + " has been watched");
        long failures =
                machines.stream().filter(machine -> hasFailed(earlier, machine)).count();
        rollout.promise(
                8,
                anyForgave
                        || "pause".equals(typed.get("on_failure"))
                        || failures <= (Integer) requireNonNullElse(field(earlier, "max_failures"), 0),
                breach + " is mended");
    }

    private void requireUndone(Phase phase, String breach) {
        traces.forEach((key, trace) -> rollout.promise(
                9,
                !key.get(0).equals(phase)
                        || field(phase, "rollback") == null
                        || !trace.changed
                        || trace.beyondThePromise,
                breach + key.get(1) + " keeps " + phase.title()));
    }

    /** A minion has been given a slot. Once the rollout has decided, and the batch has had its commands, no pause and no failure lets that happen. */
    void admitted(SimulatedPhases.Batch batch, MinionRecord minion) {
        if (world.database.commands.stream().anyMatch(command -> command.batch().equals(batch.rows().jid))) {
            return;
        }
        rollout.promise(8, !isPaused, minion.id() + " starts while the rollout is paused");
        for (SimulatedPhases.Batch other : rollout.hasNews() ? List.<SimulatedPhases.Batch>of() : rollout.batches) {
            Checkpoint.Steered steered = other.rows().status.checkpoint().controls();
            boolean hasTripped = steered.stop() != null
                    || (!other.hasEnded()
                            && steered.pause() != null
                            && steered.pause().code() == Reason.Code.MAX_FAILURES);
            rollout.promise(
                    8,
                    other.equals(batch)
                            || !hasTripped
                            || !other.round().asked().equals(batch.round().asked())
                            || batch.kind() == BatchKind.ROLLBACK,
                    minion.id() + " starts in " + batch.phase().title() + " after the failure of "
                            + other.phase().title());
        }
    }

    /** A job has its effect as it begins, so a job that is lost has had it too. */
    SimulatedMaster.Result run(SimulatedMaster.Job job, Site site, String machine) {
        SimulatedPhases.Batch batch = rollout.batch(new Jid(job.jid())).orElseThrow();
        Phase phase = batch.phase();
        String task = job.arg().get(1).toString();
        boolean undoes = task.startsWith("undo");
        boolean onlyTests = Objects.equals(job.kwarg().get("test"), true);
        Trace trace = traceOf(phase, machine);
        rollout.note(machine + " on " + site.name + " runs " + task);
        trace.beyondThePromise |=
                batch.rows().minions.get(new MinionId(machine)).state() != MinionState.RUNNING;
        rollout.promise(9, onlyTests == typed.containsKey("dry_run"), "a dry run has run for real, or the reverse");
        rollout.promise(
                8,
                site.name.equals(isPinned(phase) ? typedOf(phase).get("master") : phase.master())
                        && task.endsWith(" " + phase.place())
                        && (meantFor(phase).contains(machine) || machine.equals(PhaseScenario.LATECOMER)),
                machine + " runs " + task + ", which is not meant for it");
        rollout.promise(
                8,
                !typed.containsKey("approval") || seenByApprover.contains(List.of(phase, machine)),
                machine + " runs, and no approver has seen it");
        var last = lastRun(phase, machine, batch);
        boolean isDone = last.filter(run -> run.getKey().kind() != BatchKind.ROLLBACK
                        && run.getValue().state() == MinionState.SUCCEEDED
                        && !run.getValue().late())
                .isPresent();
        rollout.promise(3, undoes || !isDone || trace.beyondThePromise, machine + " repeats " + phase.title());
        rollout.promise(9, !undoes || last.isPresent(), machine + " is undone although it was never changed");
        rollout.promise(
                8,
                undoes
                        || trace.beyondThePromise
                        || rollout.phases.keySet().stream()
                                .noneMatch(earlier ->
                                        earlier.number() < phase.number() && hasMissed(earlier, phase, machine)),
                machine + " runs " + phase.title() + " before an earlier phase");
        boolean fails = flaws.contains(List.of(site.name, machine, task));
        trace.tested |= onlyTests;
        trace.changed = onlyTests ? trace.changed : !undoes || fails;
        return new SimulatedMaster.Result(
                Map.of(
                        "app",
                        Collections.singletonMap("result", fails ? Boolean.FALSE : onlyTests ? null : Boolean.TRUE)),
                fails ? 2 : 0);
    }

    /** The rollout has ended, or a late return has changed how. */
    void checkEnd() {
        RolloutState state = rollout.status.state();
        String reads = "it reads " + Text.word(state) + ", but ";
        isPaused = false;
        rollout.promise(
                9,
                rollout.batches.stream().allMatch(SimulatedPhases.Batch::hasEnded),
                "it has ended before one of its batches");
        for (Phase phase : rollout.phases.keySet()) {
            List<String> reached = world.sites.get(phase.master()).master.match(field(phase, "tgt")).stream()
                    .filter(machine -> hasIt(phase, machine))
                    .toList();
            boolean hasSubset = field(phase, "subset") != null;
            if (state == RolloutState.ROLLED_BACK) {
                requireUndone(phase, reads);
            } else if (state == RolloutState.SUCCEEDED) {
                rollout.promise(
                        9,
                        hasSubset
                                ? reached.isEmpty() == meantFor(phase).isEmpty()
                                : reached.containsAll(meantFor(phase)),
                        reads + phase.title() + " is only on " + reached);
            } else if (state == RolloutState.PARTIAL) {
                rollout.promise(
                        9, meantFor(phase).isEmpty() || !reached.isEmpty(), reads + phase.title() + " is nowhere");
                rollout.promise(
                        9,
                        meantFor(phase).stream().noneMatch(machine -> hasFailed(phase, machine)),
                        reads + phase.title() + " has failed");
            }
            rollout.promise(8, !hasSubset || reached.size() <= 1, "more machines have run than the subset has");
            checkCounts(phase);
        }
        Reason reason = rollout.status.reason();
        rollout.promise(
                7,
                reason == null
                        || reason.code() != Reason.Code.NO_MATCH
                        || rollout.phases.keySet().stream()
                                .anyMatch(phase -> meantFor(phase).isEmpty() || field(phase, "subset") != null),
                "a phase was taken for empty");
        boolean hasTripped = !rollout.round.undoes()
                && rollout.round.asked().kind() == BatchKind.FIRST
                && reason != null
                && reason.code() == Reason.Code.MAX_FAILURES;
        if (hasTripped && !anyCancelled && "rollback".equals(typed.get("on_failure"))) {
            rollout.phases
                    .keySet()
                    .forEach(phase -> requireUndone(phase, "it has ended before the rollback that is due: "));
        }
    }

    private boolean hasIt(Phase phase, String machine) {
        Trace trace = traceOf(phase, machine);
        return trace.changed || trace.tested || trace.beyondThePromise;
    }

    private void checkCounts(Phase phase) {
        RolloutStatus tries = rollout.phases.get(phase).tries();
        long done = world.sites.get(phase.master()).master.minions.keySet().stream()
                .filter(machine -> lastRun(phase, machine, null)
                                .filter(run -> run.getKey().kind() != BatchKind.ROLLBACK
                                        && run.getValue().state() == MinionState.SUCCEEDED)
                                .isPresent()
                        && hasIt(phase, machine))
                .count();
        rollout.promise(9, tries == null || tries.counts() != null, phase.title() + " has ended without its counts");
        rollout.promise(
                9,
                (tries == null ? 0 : tries.counts().getOrDefault(Standing.DONE, 0)) == done,
                "the count of " + phase.title() + " is not that of its machines");
    }
}
