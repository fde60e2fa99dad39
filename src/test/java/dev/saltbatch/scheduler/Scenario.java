package dev.saltbatch.scheduler;

import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.request.RequestReader;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import dev.saltbatch.scheduler.port.OwnerStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Draws one run's fleet, its batches, and what operators do to them. */
final class Scenario {
    static final String JOB = "simulated.work";
    private static final int LAST_ACTION = 19_000;

    private final Simulation world;
    private final RandomGenerator random;
    private final JidSource jids;
    private long commands;

    Scenario(Simulation world) {
        this.world = world;
        this.random = world.random;
        this.jids = new JidSource(world.time);
    }

    Site site(String name) {
        var site = new Site(name, new SimulatedMaster(world.time));
        for (int number = 1 + random.nextInt(6); number > 0; number--) {
            SimulatedMinion minion = site.master.add("m" + number);
            if (oneIn(12)) {
                site.master.kill(minion);
                world.referee.brokenMachines.add(minion);
            }
        }
        site.master.hasCache = !oneIn(10);
        site.refusesRunners = oneIn(20);
        boolean binary = oneIn(10);
        int failures = 2 + random.nextInt(20);
        site.master.work = (job, minion) -> {
            world.referee.jobStarts(job, minion);
            Object value = binary && oneIn(3) ? new byte[0] : true;
            return SimulatedMaster.Work.taking(random.nextInt(oneIn(4) ? 6000 : 1500), value, oneIn(failures) ? 1 : 0);
        };
        return site;
    }

    void plan() {
        for (int batches = 1 + random.nextInt(3); batches > 0; batches--) {
            world.time.after(random.nextInt(10_000), this::submit);
        }
        for (int actions = random.nextInt(4); actions > 0; actions--) {
            world.time.after(random.nextInt(LAST_ACTION), this::steer);
        }
    }

    private void submit() {
        Site site = world.pick(List.copyOf(world.sites.values()));
        Jid jid = jids.get();
        var request = new HashMap<String, Object>();
        request.put("tgt", oneIn(3) ? List.of("m1", "m2", "m3", "unknown") : "*");
        request.put("batch", size());
        request.put("batch_delay", random.nextInt(2) * 0.5);
        request.put("batch_wait", oneIn(5) ? 0.7 : 0);
        request.put("late_minions", oneIn(4) ? "join" : "skip");
        request.putAll(step(jid, 1));
        BatchSpec spec = RequestReader.read(request, SimulatedLink.profileOf(site));
        world.database.batches.put(
                jid,
                new SimulatedDatabase.Row(
                        site.name, new StoredRows(jid, spec, BatchStatus.accepted()), world.time.instant()));
    }

    private Object size() {
        return oneIn(3) ? (1 + random.nextInt(100)) + "%" : (Object) (1 + random.nextInt(3));
    }

    /** The arguments tell the referee whose job it is. */
    private Map<String, Object> step(Jid batch, int number) {
        var step = new HashMap<String, Object>(Map.of("fun", JOB, "arg", List.of(batch.value(), number)));
        if (oneIn(5)) {
            step.put("job_timeout", 3);
        }
        return step;
    }

    private void steer() {
        if (!world.database.batches.isEmpty() && oneIn(4)) {
            send(
                    world.pick(List.copyOf(world.database.batches.keySet())),
                    new Command(Command.Kind.CANCEL, "operator"));
        }
    }

    private void send(Jid batch, Command command) {
        world.database.commands.add(new OwnerStore.Pending(++commands, batch, command));
    }

    private boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }
}
