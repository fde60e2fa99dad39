package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One call to salt-api's ssh client. As in Salt, the job runs on whatever becomes of the call, and its result reaches the bus and the cache. */
final class SimulatedHosts {
    private static final Reason REFUSED = Reason.Code.SSH_FAILED.because("Refused.");

    private final Simulation world;
    private final Site site;
    private final HostCall call;
    private final Consumer<HostResult> later;

    SimulatedHosts(Simulation world, Site site, HostCall call, Consumer<HostResult> later) {
        this.world = world;
        this.site = site;
        this.call = call;
        this.later = later;
    }

    /** Empty if the answer comes later. */
    Optional<HostResult> answer() {
        var answers = new LinkedHashMap<MinionId, HostResult.Answer>();
        if (call.purpose() == HostCall.Purpose.LOOK_UP) {
            SimulatedMaster.Entry entry = site.master.cache.get(call.jid().value());
            if (entry != null) {
                entry.results.forEach((host, result) -> answers.put(new MinionId(host), returned(result)));
            }
            world.referee.cacheRead(
                    new CacheRead(call.jid(), Set.copyOf(call.target().names()), null), answers.keySet());
            return Optional.of(new HostResult.Answers(answers));
        }
        for (SimulatedMinion host : site.master.roster(call.target().tgt())) {
            if (host.up
                    && call.purpose() == HostCall.Purpose.JOB
                    && !call.call().toString().matches("test.ping|grains.get")) {
                run(host);
                return Optional.empty();
            }
            Object value = call.call().equals(HostCall.BOOT_ID)
                    ? "boot " + host.pid
                    : call.call().arg().isEmpty()
                            ? true
                            : host.grains.getOrDefault(call.call().arg().get(0), "");
            answers.put(
                    new MinionId(host.id),
                    host.up ? returned(new SimulatedMaster.Result(value, 0)) : new HostResult.Unreached(REFUSED));
        }
        return Optional.of(new HostResult.Answers(answers));
    }

    private void run(SimulatedMinion host) {
        var job = new SimulatedMaster.Job(
                call.jid().value(),
                call.target().tgt(),
                call.call().fun(),
                call.call().arg(),
                call.call().kwarg(),
                null);
        boolean replyIsLost = world.faults.strikes(world.faults.callRate);
        site.master.bus.add(event -> {
            if (!replyIsLost
                    && event instanceof SimulatedMaster.Returned done
                    && done.job().equals(job)) {
                later.accept(new HostResult.Answers(Map.of(new MinionId(host.id), returned(done.result()))));
            }
        });
        site.master.runOverSsh(job, host);
        world.time.after(
                world.random.nextInt((int) call.timeout().toMillis()),
                () -> later.accept(new HostResult.Answers(Map.of(new MinionId(host.id), new HostResult.Cut(REFUSED)))));
    }

    private static HostResult.Answer returned(SimulatedMaster.Result result) {
        return new HostResult.Returned(new JobReturn(
                result.value() instanceof byte[] ? Map.of("base64", "") : result.value(),
                result.retcode(),
                true,
                false));
    }
}
