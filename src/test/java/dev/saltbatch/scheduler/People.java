package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.rollout.rules.RolloutState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Operators who do anything at any time, at times two at once. Later they see each rollout to its end, and often on to one or the other version. */
final class People {
    /** In milliseconds. */
    static final int BUSY_FOR = 25_000;

    private static final int LAST_ROUNDS = 2;

    private final Simulation world;
    private final Site site;
    private final RandomGenerator random;
    private final Map<Jid, Integer> roundsLeft = new HashMap<>();
    private boolean busy = true;

    People(Simulation world, Site site) {
        this.world = world;
        this.site = site;
        this.random = world.random;
    }

    void plan() {
        for (int actions = random.nextInt(5); actions > 0; actions--) {
            world.time.after(random.nextInt(BUSY_FOR), this::actOnAnyRollout);
        }
        int eagerness = 1 + random.nextInt(4);
        world.rollouts.batchEnded = rollout -> {
            if (busy && world.oneIn(eagerness)) {
                world.time.after(random.nextInt(random.nextBoolean() ? 100 : 3000), () -> followUp(rollout));
            }
        };
        world.time.after(BUSY_FOR, () -> busy = false);
        world.time.after(random.nextInt(BUSY_FOR), this::lookAfterAll);
    }

    private void actOnAnyRollout() {
        if (!world.rollouts.all().isEmpty()) {
            RolloutRows rollout = world.pick(List.copyOf(world.rollouts.all()));
            for (int people = world.oneIn(3) ? 2 : 1; people > 0; people--) {
                if (world.oneIn(4)) {
                    followUp(rollout);
                } else {
                    steer(rollout);
                }
            }
        }
    }

    private void steer(RolloutRows rollout) {
        Command.Kind kind = world.pick(List.of(
                Command.Kind.PAUSE,
                Command.Kind.PAUSE,
                Command.Kind.RESUME,
                Command.Kind.RESUME,
                Command.Kind.APPROVE,
                Command.Kind.REFUSE,
                Command.Kind.CANCEL,
                Command.Kind.KILL));
        if (kind == Command.Kind.APPROVE || kind == Command.Kind.REFUSE || world.oneIn(4)) {
            answer(rollout, kind);
        } else {
            ask(rollout, () -> new Ask.Steer(kind));
        }
    }

    /** Through the routes of the latest batch, which take no lock. */
    private void answer(RolloutRows rollout, Command.Kind kind) {
        StoredRows batch = rollout.latest().rows();
        if (kind.isAllowedIn(batch.status.state()) && (kind != Command.Kind.REFUSE || batch.status.awaitsApproval())) {
            rollout.note("somebody tells its latest batch: " + kind);
            world.database.send(batch.jid, new Command(kind, "operator"));
        }
    }

    private void followUp(RolloutRows rollout) {
        if (random.nextBoolean()) {
            site.machines.values().stream().filter(machine -> !world.oneIn(4)).forEach(Machine::mend);
        }
        for (int people = world.oneIn(3) ? 2 : 1; people > 0; people--) {
            ask(rollout, world.oneIn(3) ? () -> rollback(rollout) : () -> retry(rollout));
        }
    }

    private Ask retry(RolloutRows rollout) {
        if (world.oneIn(rollout.status.drained().hasCleanup() ? 2 : 20)) {
            return new Ask.Retry(null, null, null, Ask.Retry.CLEANUP);
        }
        RolloutRows.Batch named = world.oneIn(3) ? world.pick(rollout.batches) : null;
        List<String> troubled = requireNonNullElse(named, rollout.first()).rows().minions.values().stream()
                .filter(minion -> minion.state() != MinionState.SUCCEEDED
                        && minion.state() != MinionState.RUNNING
                        && minion.state() != MinionState.QUEUED
                        && minion.state() != MinionState.PINGING)
                .map(minion -> minion.id().value())
                .toList();
        boolean undoes = named != null && named.kind() == BatchKind.ROLLBACK;
        String fromStep = world.oneIn(3)
                ? world.pick(List.of(
                        "failed",
                        undoes ? "UNDO" : "DEPLOY",
                        undoes ? "1" : world.pick(rollout.release.steps()).name()))
                : null;
        return new Ask.Retry(
                named == null ? null : named.jid(),
                world.oneIn(3) ? someOf(world.oneIn(6) ? List.of("succeeded", "failed") : Ask.Retry.ALL_STATES) : null,
                world.oneIn(5) && !troubled.isEmpty() ? world.pick(troubled) : null,
                fromStep);
    }

    private Ask rollback(RolloutRows rollout) {
        return new Ask.Rollback(
                world.pick(rollout.batches).jid(), world.oneIn(3) ? someOf(Ask.Rollback.ALL_STATES) : null);
    }

    private List<String> someOf(List<String> states) {
        String surely = world.pick(states);
        return states.stream()
                .filter(state -> state.equals(surely) || random.nextBoolean())
                .toList();
    }

    /** The request goes to either replica, and is lost if that one dies or has no database. */
    private void ask(RolloutRows rollout, Supplier<Ask> ask) {
        SimulatedReplica replica = world.pick(world.replicas);
        world.time.after(
                random.nextInt(10), () -> replica.serve(() -> world.rollouts.ask(replica, rollout, ask.get())));
    }

    /** A paused rollout ends only if somebody resumes it. */
    private void lookAfterAll() {
        for (RolloutRows rollout : world.rollouts.all()) {
            BatchStatus latest = rollout.latest().rows().status;
            if (latest.awaitsApproval() && world.database.commands.isEmpty()) {
                answer(rollout, Command.Kind.APPROVE);
            } else if (rollout.shownState() == RolloutState.PAUSED && world.database.commands.isEmpty()) {
                ask(rollout, () -> new Ask.Steer(Command.Kind.RESUME));
            } else if (world.faults.healed && rollout.hasEnded() && roundsLeft(rollout) > 0) {
                roundsLeft.merge(rollout.id(), -1, Integer::sum);
                settle(rollout);
            }
        }
        world.time.after(3000, this::lookAfterAll);
    }

    private int roundsLeft(RolloutRows rollout) {
        return roundsLeft.computeIfAbsent(
                rollout.id(), first -> random.nextBoolean() ? 0 : 1 + random.nextInt(LAST_ROUNDS));
    }

    /** Mends everything, and asks for the change on every machine or on none. */
    private void settle(RolloutRows rollout) {
        site.machines.values().forEach(Machine::mend);
        site.master.minions.values().stream().filter(minion -> !world.oneIn(4)).forEach(site.master::revive);
        boolean namesAll = random.nextBoolean();
        ask(
                rollout,
                world.oneIn(rollout.status.state() == RolloutState.SUCCEEDED ? 2 : 4)
                        ? () -> new Ask.Rollback(rollout.id(), namesAll ? Ask.Rollback.ALL_STATES : null)
                        : () -> new Ask.Retry(null, namesAll ? Ask.Retry.ALL_STATES : null, null, null));
    }

    boolean areDone() {
        return !busy && world.rollouts.all().stream().allMatch(rollout -> roundsLeft(rollout) == 0);
    }
}
