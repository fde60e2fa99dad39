package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.salt.JidSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws one run's fleet, its batches, and what operators do to them. */
final class BatchScenario implements Scenario {
    /** What a disabled highstate returns, and a minion with {@code test: True}. */
    static final List<Object> STATES_NOT_RUN =
            List.of(Map.of("result", "False"), Map.of("a", Collections.singletonMap("result", null)));

    private static final String JOB = "simulated.work";
    private static final String STATE_RUN = "state.apply";
    /** A condition is labelled with its step's label and this much more. */
    private static final int CONDITIONS = 100;

    private static final int LAST_ACTION = 19_000;

    private final Simulation world;
    private final RandomGenerator random;
    private final JidSource jids;

    private final boolean large;

    private final boolean hasPools;

    BatchScenario(Simulation world) {
        this(world, world.oneIn(8));
    }

    BatchScenario(Simulation world, boolean hasPools) {
        this.hasPools = hasPools;
        this.world = world;
        this.random = world.random;
        this.jids = new JidSource(world.time);
        this.large = oneIn(10);
    }

    @Override
    public List<Site> sites() {
        return (oneIn(4) ? Stream.of("east", "west") : Stream.of("default"))
                .map(this::site)
                .toList();
    }

    @Override
    public int faultPeriod() {
        return LAST_ACTION + 1000;
    }

    private Site site(String name) {
        var site = new Site(name, new SimulatedMaster(world.time));
        boolean hasHosts = oneIn(4);
        site.maxSshCalls = 1 + random.nextInt(4);
        for (int number = 1 + random.nextInt(large ? 40 : 6); number > 0; number--) {
            SimulatedMinion minion = site.master.add("m" + number);
            if (!oneIn(5)) {
                minion.grains.put("rack", "r" + random.nextInt(3));
            }
            minion.isHost = hasHosts && oneIn(2);
            minion.threaded = oneIn(6);
            minion.keepsReturns = oneIn(3);
            if (oneIn(12)) {
                site.master.kill(minion);
            }
        }
        site.hasEngine = oneIn(3);
        site.master.hasCache = !oneIn(10);
        site.refusesRunners = oneIn(20);
        site.master.cachesReturns = !oneIn(10);
        site.master.keepsFirstPublish = oneIn(4);
        site.master.killedBySignal = minion -> {
            throw new AssertionError("A signal killed the minion " + minion.id);
        };
        site.refusedFunctions =
                oneIn(8) ? Set.of(world.pick(List.of(Call.TERM_JOB, Call.GET_CONFIG, Call.FIND_CACHED_JOB))) : Set.of();
        site.maxRunning = oneIn(4) ? 1 + random.nextInt(3) : Integer.MAX_VALUE;
        boolean binary = oneIn(10);
        int failures = 2 + random.nextInt(20);
        site.master.work = (job, minion) -> {
            if (!Scenario.isJob(job)) {
                return SimulatedMaster.Work.taking(random.nextInt(20_000), true, 0);
            }
            world.referee.jobStarts(job, minion);
            if (job.arg().get(2).equals(true) && !oneIn(6)) {

                return new SimulatedMaster.Work(random.nextInt(1500), null, 1L + random.nextInt(12_000), !oneIn(4));
            }
            if ((Integer) job.arg().get(1) > CONDITIONS) {
                return oneIn(8)
                        ? SimulatedMaster.Work.taking(0, "error", 1)
                        : SimulatedMaster.Work.taking(random.nextInt(500), oneIn(2), 0);
            }
            if (!job.isStateRun() && oneIn(20)) {
                return SimulatedMaster.Work.taking(random.nextInt(1500), false, 0);
            }
            if (job.isStateRun() && oneIn(15)) {
                return SimulatedMaster.Work.taking(random.nextInt(1500), world.pick(STATES_NOT_RUN), 0);
            }
            Object value = binary && oneIn(3) ? new byte[0] : true;
            return SimulatedMaster.Work.taking(random.nextInt(oneIn(4) ? 6000 : 1500), value, oneIn(failures) ? 1 : 0);
        };
        if (hasPools) {
            new Clusters(world, site).draw();
        }
        site.drawRestrictions(world);
        site.confirmsStarts = oneIn(2);
        if (!hasHosts) {
            site.drawPeer(world);
        }
        site.publishSpacing = Duration.ofMillis(oneIn(5) ? 200 : 0);
        return site;
    }

    @Override
    public void plan() {
        for (int batches = 1 + random.nextInt(large ? 8 : 3); batches > 0; batches--) {
            world.time.after(random.nextInt(10_000), this::submit);
        }
        for (int actions = random.nextInt(6); actions > 0; actions--) {
            world.time.after(random.nextInt(LAST_ACTION), this::steer);
        }
        for (int runs = random.nextInt(3) * random.nextInt(4); runs > 0; runs--) {
            world.time.after(random.nextInt(12_000), this::runStatesByHand);
        }
        world.time.after(LAST_ACTION, this::resumeAll);
    }

    /** Somebody else's state run, behind which a batch's has to wait. */
    private void runStatesByHand() {
        SimulatedMaster master = world.pick(List.copyOf(world.sites.values())).master;
        if (master.isUp()) {
            master.publish(new SimulatedMaster.Job(
                    jids.get().value(),
                    List.of(world.pick(List.copyOf(master.minions.keySet()))),
                    STATE_RUN,
                    List.of(),
                    Map.of(),
                    null));
        }
    }

    private void submit() {
        Site site = world.pick(List.copyOf(world.sites.values()));
        Jid jid = jids.get();
        var request = new HashMap<String, Object>();
        request.put("tgt", oneIn(3) ? List.of("m1", "m2", "m3", "unknown") : "*");
        if (!site.master.roster("*").isEmpty()) {
            request.put("transport", oneIn(3) ? "ssh" : "both");
        }
        request.put("batch", size());
        request.put("batch_delay", random.nextInt(2) * 0.5);
        request.put("batch_wait", oneIn(5) ? 0.7 : 0);
        request.put("late_minions", oneIn(4) ? "join" : "skip");
        if (oneIn(4)) {
            addPatchNight(request, jid);
        } else if (oneIn(4)) {
            request.put(
                    "steps",
                    IntStream.rangeClosed(1, 1 + random.nextInt(3))
                            .mapToObj(number -> step(jid, number))
                            .toList());
        } else {
            request.putAll(step(jid, 1));
        }
        if (!oneIn(4)) {
            addControls(request);
            addMonitoring(request, jid);
        }
        request.put("ignore_pools", hasPools && oneIn(12) ? "An emergency." : null);
        if (oneIn(8)) {
            request.put("limit_to", List.of("m1", "m2", "m4", "mistyped"));
        }
        if (oneIn(10)
                && Stream.ofNullable((List<?>) request.get("steps"))
                        .flatMap(List::stream)
                        .anyMatch(step -> ((Map<?, ?>) step).get("fun").equals(STATE_RUN))) {
            request.put("dry_run", true);
        }
        request.values().removeIf(Objects::isNull); // the fields that were not drawn
        BatchSpec spec = BatchRequest.read(request).resolve(SimulatedLink.profileOf(site));
        if (oneIn(6)) {
            spec = spec.under(gatewayTerms());
        }
        world.database.batches.put(
                jid,
                new SimulatedDatabase.Row(
                        site.name, new StoredRows(jid, spec, world.time.instant()), world.time.instant()));
    }

    private GatewayTerms gatewayTerms() {
        return new GatewayTerms(
                false,
                oneIn(2) ? Duration.ofSeconds(1 + random.nextInt(8)) : null,
                oneIn(2) ? world.time.instant().plusMillis(random.nextInt(15_000)) : null,
                oneIn(2));
    }

    private void addPatchNight(Map<String, Object> request, Jid batch) {
        int label = 0;
        for (String part : List.of("steps", "rescue", "always")) {
            var steps = new ArrayList<Map<String, Object>>();
            for (int count = part.equals("steps") ? 1 + random.nextInt(3) : random.nextInt(3); count > 0; count--) {
                Map<String, Object> step = step(batch, ++label);
                if (!step.containsKey("restarts") && oneIn(2)) {
                    step.put("run_on", oneIn(4) ? List.of("m1", "m2") : "m1");
                    step.put(
                            "arg",
                            List.of(
                                    batch.value(),
                                    label,
                                    false,
                                    "${minion.id}",
                                    oneIn(6) ? "${minion.grains.rack}" : ""));
                }
                if (oneIn(4)) {
                    step.put(
                            oneIn(2) ? "onlyif" : "unless",
                            Map.of("fun", JOB, "arg", List.of(batch.value(), CONDITIONS + label, false)));
                }
                steps.add(step);
            }
            request.put(part, steps.isEmpty() ? null : steps);
        }
        request.put("run_on_limit", 1 + random.nextInt(3));
    }

    private void addControls(Map<String, Object> request) {
        if (oneIn(3)) {
            request.put("batch", oneIn(2) ? List.of(size(), size()) : List.of(1, size(), size()));
            request.put("approve_stages", oneIn(3));
        }
        if (oneIn(2)) {
            request.put("max_failures", oneIn(3) ? "34%" : (Object) random.nextInt(3));
            request.put("on_failure", oneIn(2) ? "pause" : "stop");
            request.put("strict_failures", oneIn(2));
        } else {
            request.put("failhard", oneIn(5));
        }
        if (oneIn(3)) {
            request.put("group_by", "rack");
            request.put("group_limit", oneIn(4) ? null : size());
            request.put("groups_in_turn", oneIn(3));
            request.put("group_order", oneIn(2) ? null : world.pick(List.of(List.of("r0"), List.of("r2", "r1"))));
        }
        if (oneIn(5)) {
            request.put("subset", size());
            request.remove("late_minions");
        }
        if (oneIn(3)) {
            request.put("calendar", "nights");
            request.put("reserve", oneIn(2) ? null : world.pick(List.of(1, 3, 3, 100)));
        }
        request.put("waves", oneIn(5));
        request.put("max_down", oneIn(6) ? world.pick(List.of(0, 1, "50%")) : null);
        request.put("approval", oneIn(4));
        request.put("exclusive", !oneIn(4));
        request.put(
                "order",
                oneIn(2)
                        ? world.pick(List.of("shuffle", "slowest_first"))
                        : request.get("tgt") instanceof List ? "given" : "name");
        request.put(
                "not_before",
                oneIn(6) ? world.time.instant().plusMillis(random.nextInt(4000)).toString() : null);
        request.put(
                "not_after",
                oneIn(6)
                        ? world.time
                                .instant()
                                .plusMillis(4000L + random.nextInt(10_000))
                                .toString()
                        : null);
    }

    private void addMonitoring(Map<String, Object> request, Jid batch) {
        if (oneIn(3)) {
            request.putAll(Map.of(
                    "gates",
                    List.of(Map.of("monitor", "metrics", "query", batch.value(), "max", 1)),
                    "gate_interval",
                    1 + random.nextInt(3),
                    "gate_timeout",
                    world.pick(List.of(0, 5, 900))));
        }
        if (oneIn(request.get("batch") instanceof List ? 2 : 8)) {
            request.put("stage_wait", random.nextInt(4));
        }
        if (oneIn(5)) {
            request.put(
                    "silence",
                    Map.of(
                            "monitor",
                            "alerts",
                            "matchers",
                            List.of(oneIn(2) ? "job=\"node\"" : "instance=\"${minion.id}\"")));
        }
    }

    private Object size() {
        return oneIn(3) ? (1 + random.nextInt(100)) + "%" : (Object) (1 + random.nextInt(3));
    }

    /** The arguments tell the referee whose job it is. */
    private Map<String, Object> step(Jid batch, int number) {
        boolean restarts = oneIn(12);
        var step = new HashMap<String, Object>(
                Map.of("fun", oneIn(3) ? STATE_RUN : JOB, "arg", List.of(batch.value(), number, restarts)));
        if (oneIn(4)) {
            step.putAll(Map.of("retries", 1 + random.nextInt(2), "retry_delay", random.nextInt(2)));
        }
        if (restarts) {
            step.putAll(Map.of("restarts", oneIn(2) ? "machine" : "true", "restart_timeout", 10));
        } else if (oneIn(5)) {
            step.put("job_timeout", 3);
        }
        return step;
    }

    /** Only a rollout with phases holds a batch and releases it. */
    private void steer() {
        Command.Kind kind = oneIn(2)
                ? world.pick(List.copyOf(EnumSet.complementOf(EnumSet.of(Command.Kind.HOLD, Command.Kind.RELEASE))))
                : oneIn(2) ? Command.Kind.PAUSE : Command.Kind.RESUME;
        String field = world.pick(List.of("batch", "batch_delay", "batch_wait", "max_failures"));
        Tuning tuning = kind == Command.Kind.CHANGE
                ? ChangeRequest.read(Map.of(field, 1 + random.nextInt(3))).tuning()
                : null;
        if (!world.database.batches.isEmpty()) {
            Jid batch = world.pick(List.copyOf(world.database.batches.keySet()));
            String pauseId = kind == Command.Kind.RESUME && oneIn(2)
                    ? world.database.batches.get(batch).rows().status.pauseId()
                    : null;
            send(batch, new Command(kind, "operator", tuning, null, pauseId));
        }
    }

    /** A paused batch ends only if somebody resumes it. */
    private void resumeAll() {
        world.database.batches.values().stream()
                .filter(batch -> batch.rows().status.state() == BatchState.PAUSED && world.database.commands.isEmpty())
                .toList()
                .forEach(batch -> send(
                        batch.rows().jid,
                        new Command(
                                batch.rows().spec.controls().approval()
                                                && batch.rows().status.awaitsApproval()
                                        ? Command.Kind.APPROVE
                                        : Command.Kind.RESUME,
                                "operator")));
        world.time.after(2000, this::resumeAll);
    }

    private void send(Jid batch, Command command) {
        if (command.kind() == Command.Kind.RESTORED) {
            world.referee.declaredRestored.add(batch);
        }
        world.database.send(batch, command);
    }

    private boolean oneIn(int cases) {
        return world.oneIn(cases);
    }
}
