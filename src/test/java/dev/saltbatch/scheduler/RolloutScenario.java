package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import dev.saltbatch.salt.JidSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;

/** Draws a few machines behind a balancer, releases for them, and when the machines are off. {@link People} do the rest. */
final class RolloutScenario implements Scenario {
    private static final int FIRST_VERSION = 1;

    private final Simulation world;
    private final RandomGenerator random;
    private final Site site;
    private final People people;
    private final JidSource jids;

    /** Each run has more of one trouble or the other, since most wrong results take several things together. */
    private final boolean manyAreOff;

    /** Faults strike only at the start, and a retry takes long. The service then has no excuse for missing a machine that is back. */
    private final boolean isCalm;

    private int signIns;
    private int idlePublishes;

    private final boolean hasPools;

    RolloutScenario(Simulation world) {
        this(world, world.oneIn(8));
    }

    RolloutScenario(Simulation world, boolean hasPools) {
        this.hasPools = hasPools;
        this.world = world;
        this.random = world.random;
        this.site = new Site("default", new SimulatedMaster(world.time));
        this.people = new People(world, site);
        this.jids = new JidSource(world.time);
        this.manyAreOff = world.oneIn(3);
        this.isCalm = manyAreOff && world.oneIn(3);
    }

    @Override
    public List<Site> sites() {
        site.master.add(Release.BALANCER);
        int flawed = 2 + random.nextInt(manyAreOff && !isCalm ? 12 : 3);
        for (int number = 2 + random.nextInt(world.oneIn(10) ? 5 : 2); number > 0; number--) {
            var machine = new Machine("m" + number, FIRST_VERSION + (world.oneIn(4) ? 1 : 0));
            while (world.oneIn(flawed)) {
                machine.flaws.add(world.pick(List.of(Machine.Flaw.values())));
            }
            site.add(machine).keepsReturns = world.oneIn(3);
        }
        site.hasEngine = world.oneIn(3);
        site.master.cachesReturns = !world.oneIn(10);
        site.master.work = this::work;
        site.master.bus.add(this::countPublishes);
        if (hasPools) {
            site.machines
                    .keySet()
                    .forEach(name -> site.master.minions.get(name).grains.put("rack", "r" + random.nextInt(2)));
            new Clusters(world, site).draw();
        }
        site.drawRestrictions(world);
        site.confirmsStarts = world.oneIn(2);
        site.drawPeer(world);
        return List.of(site);
    }

    /** Now and then a machine dies in a job, or goes silent for so long that its return comes late. */
    private SimulatedMaster.Work work(SimulatedMaster.Job job, String worker) {
        world.referee.jobStarts(job, worker);
        SimulatedMaster.Result result = world.rollouts.run(job, worker);
        SimulatedMinion minion = site.master.minions.get(worker);
        if (world.faults.strikes(0.01)) {
            return new SimulatedMaster.Work(random.nextInt(400), null, 1L + random.nextInt(5000));
        }
        if (world.faults.strikes(0.01)) {
            world.faults.blackOut(minion, 11_000);
            return new SimulatedMaster.Work(11_000L + random.nextInt(6000), result, 0);
        }
        if (isCalm
                && job.isStateRun()
                && world.rollouts.all().stream()
                        .anyMatch(rollout -> rollout.latest().kind() == BatchKind.RETRY)) {
            return new SimulatedMaster.Work(random.nextInt(50_000), result, 0);
        }
        return new SimulatedMaster.Work(random.nextInt(world.oneIn(20) ? 4000 : 400), result, 0);
    }

    /** Between batches, and with no fault to make up for, only a sign-in or the beginning of a wait is worth some pings. Pools have surveys. */
    private void countPublishes(SimulatedMaster.Event event) {
        signIns += event instanceof SimulatedMaster.SignedIn ? 1 : 0;
        if (event instanceof SimulatedMaster.Published
                && !hasPools
                && world.faults.healed
                && world.rollouts.all().stream()
                        .allMatch(rollout -> rollout.latest().hasEnded())
                && ++idlePublishes > 5 * (1 + signIns + world.database.batches.size())) {
            throw new AssertionError("Waiting has cost " + idlePublishes + " publishes. " + world);
        }
    }

    @Override
    public void plan() {
        boolean launched = !world.oneIn(4);
        int at = random.nextInt(3000);
        for (int count = world.oneIn(manyAreOff ? 2 : 10) ? (world.oneIn(5) ? 3 : 2) : 1, number = 1;
                number <= count;
                number++) {
            int version = FIRST_VERSION + number;
            world.time.after(at, () -> world.rollouts.submit(site, draw(version, launched)));
            at += 1 + random.nextInt(15_000);
        }
        int off = manyAreOff ? 2 : 12;
        site.machines.keySet().stream()
                .filter(machine -> world.oneIn(off))
                .forEach(machine -> switchOff(site.master.minions.get(machine), 0));
        people.plan();
    }

    private void switchOff(SimulatedMinion minion, int after) {
        world.time.after(after, () -> {
            site.master.kill(minion);
            if (!world.oneIn(5)) {
                world.time.after(random.nextInt(world.oneIn(6) ? 80_000 : 25_000), () -> switchOn(minion));
            }
        });
    }

    private void switchOn(SimulatedMinion minion) {
        if (!world.faults.healed && world.oneIn(4)) {
            world.pick(site.peers).breakStreams(random::nextBoolean);
        }
        if (world.oneIn(3)) {
            site.master.reviveUnheard(minion);
        } else {
            site.master.revive(minion);
        }
        if (world.oneIn(5)) {
            switchOff(minion, random.nextInt(3000));
        }
    }

    private Release draw(int version, boolean launched) {
        Jid id = jids.get();
        List<String> machines = List.copyOf(site.machines.keySet());
        var request = new HashMap<String, Object>();
        if (world.oneIn(4)) {
            machines = machines.subList(random.nextInt(2), machines.size());
            request.put("tgt", machines);
        } else {
            request.put("tgt", "m*");
        }
        boolean dryRun = world.oneIn(10);
        addSteps(request, id, dryRun);
        addWindow(request);
        addFailurePolicy(request, id);
        request.put("calendar", world.oneIn(5) ? "nights" : null);
        request.put("approval", world.oneIn(5));
        request.put("max_down", world.oneIn(12) ? 1 : null);
        if (world.oneIn(10)) {
            request.put("subset", 1 + random.nextInt(2));
        } else if (manyAreOff != world.oneIn(8)) {
            request.put("wait_for_down", world.pick(List.of(5, 25, 30, 45, 70)));
        }
        request.values().removeIf(Objects::isNull);
        return new Release(id, version, launched, dryRun, machines, request);
    }

    private void addSteps(Map<String, Object> request, Jid id, boolean dryRun) {
        Map<String, Object> deploy = Release.step(id, Machine.Task.DEPLOY);
        if (random.nextBoolean()) {
            deploy.put("unless", Release.step(id, Machine.Task.HAS_VERSION));
        }
        if (world.oneIn(8)) {
            deploy.put("job_timeout", 2);
        } else if (world.oneIn(8)) {
            deploy.putAll(Map.of("retries", 1, "retry_delay", 0));
        }
        var steps = new ArrayList<>(List.of(deploy));
        var rollback = new ArrayList<>(List.of(Release.step(id, Machine.Task.UNDO)));
        if (dryRun && random.nextBoolean()) {
            deploy.put("kwarg", Map.of("test", true));
        } else {
            request.put("dry_run", dryRun ? true : null);
            if (random.nextBoolean()) {
                steps.add(Release.step(id, Machine.Task.CHECK_HEALTH));
            }
        }
        if (random.nextBoolean()) {
            steps.add(0, Release.step(id, Machine.Task.DRAIN));
            if (random.nextBoolean()) {
                steps.add(Release.step(id, Machine.Task.UNDRAIN));
            } else {
                request.put("always", List.of(Release.step(id, Machine.Task.UNDRAIN)));
            }
            rollback.add(0, Release.step(id, Machine.Task.DRAIN));
            rollback.add(Release.step(id, Machine.Task.UNDRAIN));
        }
        request.put("steps", steps);
        request.put("rollback", world.oneIn(8) ? null : rollback);
    }

    private void addWindow(Map<String, Object> request) {
        Object window = world.oneIn(4) ? "50%" : (Object) (1 + random.nextInt(3));
        request.put("batch", window);
        if (world.oneIn(3)) {
            request.put("batch", List.of(1, window));
            request.put("approve_stages", world.oneIn(manyAreOff ? 2 : 4));
            request.put("stage_wait", world.oneIn(4) ? 1 : null);
        }
        request.put("batch_delay", 0);
    }

    private void addFailurePolicy(Map<String, Object> request, Jid id) {
        if (world.oneIn(4)) {
            request.put("gates", List.of(Map.of("monitor", "metrics", "query", id.value(), "max", 1)));
            request.put("gate_interval", 3);
            request.put("gate_timeout", world.pick(List.of(0, 5, 900)));
        }
        if (world.oneIn(3) == manyAreOff) {
            request.put("max_failures", world.pick(List.of(0, 0, 0, 1, "50%")));
            request.put(
                    "on_failure",
                    request.get("rollback") != null && random.nextBoolean()
                            ? "rollback"
                            : world.pick(List.of("stop", "stop", "pause")));
        }
    }

    @Override
    public int faultPeriod() {
        return isCalm ? 2 : People.BUSY_FOR;
    }

    @Override
    public boolean isOver() {
        return people.areDone();
    }
}
