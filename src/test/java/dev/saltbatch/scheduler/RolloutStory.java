package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import dev.saltbatch.salt.JidSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The simulation without faults or random people, for a test that says itself what happens. The referees watch as ever. */
final class RolloutStory implements Scenario {
    private final Simulation world = new Simulation(1, null, simulation -> this);
    final Site site = new Site("default", new SimulatedMaster(world.time));
    private final JidSource jids = new JidSource(world.time);
    private int version = 1;
    long jobMillis = 100;

    RolloutStory(String... machines) {
        Stream.of(machines).forEach(name -> site.add(new Machine(name, version)));
        site.master.work = (job, minion) -> {
            world.referee.jobStarts(job, minion);
            return new SimulatedMaster.Work(jobMillis, world.rollouts.run(job, minion), 0);
        };
        world.faults.healed = true;
        world.start();
    }

    /** Asks for the next version on all machines, with these further fields. */
    RolloutRows release(Map<String, ?> fields) {
        Jid id = jids.get();
        List<String> machines = List.copyOf(site.machines.keySet());
        var request = new HashMap<String, Object>(Map.of(
                "tgt",
                machines,
                "batch",
                2,
                "steps",
                List.of(Release.step(id, Machine.Task.DEPLOY)),
                "rollback",
                List.of(Release.step(id, Machine.Task.UNDO))));
        request.putAll(fields);
        return world.rollouts.submit(site, new Release(id, ++version, false, false, machines, request));
    }

    void retry(RolloutRows rollout) {
        ask(rollout, new Ask.Retry(null, null, null, null));
    }

    void steer(RolloutRows rollout, Command.Kind kind) {
        ask(rollout, new Ask.Steer(kind));
    }

    /** Waits for the latest batch to ask for approval, gives it, and lets the batch run. */
    void approve(RolloutRows rollout) {
        passSeconds(20);
        world.database.send(rollout.latest().jid(), new Command(Command.Kind.APPROVE, "approver"));
        passSeconds(20);
    }

    void ask(RolloutRows rollout, Ask ask) {
        world.rollouts.ask(world.replicas.get(0), rollout, ask);
    }

    void pass(Duration time) {
        world.time.runUntil(world.time.instant().plus(time));
    }

    void passSeconds(int seconds) {
        pass(Duration.ofSeconds(seconds));
    }

    SimulatedMinion minion(String name) {
        return site.master.minions.get(name);
    }

    void switchOff(String... machines) {
        Stream.of(machines).map(this::minion).forEach(site.master::kill);
    }

    /** Those that have the latest version. */
    List<String> upToDate() {
        return site.machines.values().stream()
                .filter(machine -> machine.version == version)
                .map(machine -> machine.id)
                .toList();
    }

    @Override
    public List<Site> sites() {
        return List.of(site);
    }
}
