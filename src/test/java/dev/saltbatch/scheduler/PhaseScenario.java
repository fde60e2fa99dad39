package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.RetryRequest;
import dev.saltbatch.rollout.rules.RollbackRequest;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.salt.JidSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Draws masters whose machines have the same names, one request with phases or masters, flaws, machines that are off, and people who do anything at any time. */
final class PhaseScenario implements Scenario {
    /** It joins each master at some time, so it may be new to an approver. */
    static final String LATECOMER = "web9";

    private static final int BUSY_FOR = 25_000;
    private static final List<String> MACHINES = List.of("db1", "db2", "web1", "web2", "web3");

    private final Simulation world;
    private final RandomGenerator random;
    private final JidSource jids;
    private final List<Site> sites = new ArrayList<>();
    private int roundsLeft;
    private boolean busy = true;

    PhaseScenario(Simulation world) {
        this.world = world;
        this.random = world.random;
        this.jids = new JidSource(world.time);
    }

    @Override
    public List<Site> sites() {
        for (String name : List.of("eu", "us", "asia").subList(0, 1 + random.nextInt(3))) {
            var site = new Site(name, new SimulatedMaster(world.time));
            MACHINES.forEach(site.master::add);
            site.hasEngine = world.oneIn(3);
            site.master.work = (job, machine) -> work(job, site, machine);
            site.drawRestrictions(world);
            sites.add(site);
        }
        return sites;
    }

    /** Now and then a machine dies in a job, or goes silent for so long that its return comes late. */
    private SimulatedMaster.Work work(SimulatedMaster.Job job, Site site, String machine) {
        world.referee.jobStarts(job, machine);
        SimulatedMaster.Result result = world.phases.referee.run(job, site, machine);
        if (world.faults.strikes(0.01)) {
            return new SimulatedMaster.Work(random.nextInt(400), null, 1L + random.nextInt(5000));
        }
        if (world.faults.strikes(0.01)) {
            world.faults.blackOut(site.master.minions.get(machine), 11_000);
            return new SimulatedMaster.Work(11_000L + random.nextInt(6000), result, 0);
        }
        return new SimulatedMaster.Work(random.nextInt(world.oneIn(5) ? 3000 : 400), result, 0);
    }

    @Override
    public void plan() {
        roundsLeft = random.nextInt(4);
        int at = random.nextInt(2000);
        world.time.after(at, this::submit);
        for (int actions = random.nextInt(5); actions > 0; actions--) {
            world.time.after(at + 1 + random.nextInt(world.oneIn(2) ? 6000 : BUSY_FOR), this::act);
        }
        world.time.after(at + 1 + random.nextInt(6000), this::lookAfter);
        world.time.after(BUSY_FOR + 2001, () -> busy = false);
        int off = world.oneIn(3) ? 5 : 60;
        for (Site site : sites) {
            world.time.after(random.nextInt(12_000), () -> site.master.add(LATECOMER));
            site.master.minions.values().stream()
                    .filter(minion -> world.oneIn(off))
                    .forEach(minion -> {
                        site.master.kill(minion);
                        world.time.after(random.nextInt(40_000), () -> site.master.revive(minion));
                    });
        }
    }

    private void submit() {
        Jid id = jids.get();
        int count = world.oneIn(6) ? 0 : 1 + random.nextInt(3);
        var request = new HashMap<String, Object>(Map.of("batch_delay", 0, "batch", 1 + random.nextInt(2)));
        List<Map<String, Object>> phases = IntStream.range(0, Math.max(1, count))
                .mapToObj(place -> drawPhase(id, place))
                .toList();
        request.put("masters", sites.stream().map(site -> site.name).toList());
        if (count == 0) {
            request.putAll(phases.get(0));
            request.keySet().removeAll(List.of("name", "subset"));
        } else {
            phases.stream()
                    .skip(random.nextInt(2))
                    .limit(count - 1L)
                    .filter(phase -> world.oneIn(3))
                    .forEach(phase -> phase.put("master", world.pick(sites).name));
            request.put("phases", phases);
        }
        request.put("masters_at_once", world.oneIn(2) ? 2 : null);
        request.put("approval", world.oneIn(3) ? true : null);
        request.put("dry_run", world.oneIn(15) ? true : null);
        request.put("calendar", world.oneIn(6) ? "nights" : null);
        request.put("wait_for_down", world.oneIn(3) ? world.pick(List.of(5, 25, 45)) : null);
        request.put(
                "limit_to",
                world.oneIn(8) ? world.pick(List.of(List.of("web1", "web2"), List.of("db1", "web3"))) : null);
        request.put(
                "on_failure",
                world.pick(
                        phases.stream().anyMatch(phase -> phase.containsKey("rollback"))
                                ? List.of("stop", "pause", "rollback", "rollback")
                                : List.of("stop", "pause")));
        request.values().removeIf(Objects::isNull);
        world.phases.submit(id, request, jids);
        for (int flaws = random.nextInt(5); flaws > 0; flaws--) {
            world.phases.referee.flaws.add(List.of(
                    world.pick(sites).name,
                    world.pick(MACHINES),
                    (world.oneIn(3) ? "undo " : "do ") + random.nextInt(phases.size())));
        }
    }

    private Map<String, Object> drawPhase(Jid id, int place) {
        var phase = new HashMap<String, Object>(Map.of(
                "name",
                "p" + place,
                "tgt",
                world.pick(List.of("db*", "web*", "web*", "*")),
                "fun",
                "state.apply",
                "arg",
                List.of(id.value(), "do " + place, false)));
        phase.put(
                "rollback",
                world.oneIn(5)
                        ? null
                        : List.of(Map.of("fun", "state.apply", "arg", List.of(id.value(), "undo " + place, false))));
        phase.put("max_failures", world.oneIn(5) ? 1 : null);
        phase.put("subset", world.oneIn(8) ? 1 : null);
        phase.put("approval", world.oneIn(10) ? true : null);
        phase.put("wait_after", world.oneIn(5) ? 2 : null);
        if (world.oneIn(6)) {
            phase.putAll(Map.of("batch", List.of(1, 2), "approve_stages", world.oneIn(2)));
        }
        if (world.oneIn(6)) {
            phase.putAll(Map.of(
                    "gates",
                    List.of(Map.of("monitor", "metrics", "query", id.value(), "max", 1)),
                    "gate_interval",
                    3,
                    "gate_timeout",
                    world.pick(List.of(0, 5, 900))));
        }
        phase.values().removeIf(Objects::isNull);
        return phase;
    }

    private void act() {
        for (int people = world.oneIn(4) ? 2 : 1; people > 0; people--) {
            Command.Kind kind = world.pick(List.of(
                    Command.Kind.PAUSE,
                    Command.Kind.PAUSE,
                    Command.Kind.PAUSE,
                    Command.Kind.RESUME,
                    Command.Kind.RESUME,
                    Command.Kind.APPROVE,
                    Command.Kind.REFUSE,
                    Command.Kind.CANCEL,
                    Command.Kind.KILL));
            if (world.oneIn(5)) {
                followUp();
            } else if (world.oneIn(5)
                    && !world.phases.batches.isEmpty()
                    && kind != Command.Kind.APPROVE
                    && kind != Command.Kind.REFUSE) {
                steerOneBatch(kind);
            } else {
                steer(kind);
            }
        }
    }

    /** Through the routes of a batch, which take no lock. */
    private void steerOneBatch(Command.Kind kind) {
        StoredRows batch =
                world.phases.batches.get(world.phases.batches.size() - 1).rows();
        if (kind.isAllowedIn(batch.status.state())) {
            world.phases.note("somebody tells its latest batch: " + kind);
            world.database.send(batch.jid, new Command(kind, "operator"));
        }
    }

    private void steer(Command.Kind kind) {
        ask(kind.name(), rules -> rules.steer(new Command(kind, "operator")));
    }

    private void followUp() {
        world.phases.referee.flaws.removeIf(flaw -> !world.oneIn(4));
        boolean undoes = world.oneIn(world.phases.status.state() == RolloutState.SUCCEEDED ? 1 : 3);
        Map<String, Object> body = world.pick(List.of(
                Map.of(),
                Map.of(),
                Map.of("forgive", true),
                Map.of("states", undoes ? Ask.Rollback.ALL_STATES : Ask.Retry.ALL_STATES),
                Map.of("states", List.of("failed"))));
        for (int people = world.oneIn(3) ? 2 : 1; people > 0; people--) {
            if (undoes) {
                ask(
                        "rollback " + body,
                        rules -> rules.rollBack(
                                world.phases.id, RequestReader.read(body, RollbackRequest.class), "operator"));
            } else {
                ask(
                        "retry " + body,
                        rules -> rules.retry(null, RequestReader.read(body, RetryRequest.class), "operator"));
            }
        }
    }

    /** The request goes to either replica, and is lost if that one dies or has no database. */
    private void ask(String what, Consumer<PhasedRollout> request) {
        SimulatedReplica replica = world.pick(world.replicas);
        world.time.after(random.nextInt(10), () -> replica.serve(() -> world.phases.ask(replica, what, request)));
    }

    /** People who see the rollout to its end use only its own routes. So it must be possible to steer it by them alone. */
    private void lookAfter() {
        List<BatchStatus> batches =
                world.phases.batches.stream().map(batch -> batch.rows().status).toList();
        world.time.after(500 + random.nextInt(4000), this::lookAfter);
        if (!world.database.commands.isEmpty()) {
            return;
        }
        if (batches.stream().anyMatch(BatchStatus::awaitsApproval)
                && world.phases.status.state() != RolloutState.PAUSED) {
            steer(Command.Kind.APPROVE);
        } else if (world.phases.status.state() == RolloutState.PAUSED
                || batches.stream().anyMatch(batch -> batch.state() == BatchState.PAUSED)) {
            steer(Command.Kind.RESUME);
        } else if (world.phases.hasEnded() && roundsLeft > 0) {
            roundsLeft--;
            followUp();
        }
    }

    @Override
    public int faultPeriod() {
        return BUSY_FOR;
    }

    @Override
    public boolean isOver() {
        return !busy && roundsLeft == 0;
    }
}
