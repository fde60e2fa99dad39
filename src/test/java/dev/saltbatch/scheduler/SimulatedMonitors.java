package dev.saltbatch.scheduler;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.monitor.Monitors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One replica's way to a monitor that is at times unwell, slow or away. A gate's query is the JID of its request's first batch. */
record SimulatedMonitors(Simulation world, SimulatedReplica replica) implements Monitors {
    @Override
    public void check(Monitoring monitoring) {
        throw new AssertionError("The owner checks no request.");
    }

    @Override
    public void ask(List<Gate> gates, Instant since, Consumer<List<GateReading>> reply) {
        Instant now = world.time.instant();
        GateReading.Outcome outcome = world.faults.strikes(world.faults.callRate)
                ? GateReading.Outcome.UNKNOWN
                : world.outage.holds(now) ? GateReading.Outcome.FAIL : GateReading.Outcome.PASS;
        Gate gate = gates.get(0);
        world.time.after(
                world.random.nextInt(world.random.nextInt(8) == 0 ? 8000 : 100),
                () -> replica.run(() -> {
                    if (outcome == GateReading.Outcome.PASS) {
                        world.controls
                                .passes
                                .computeIfAbsent(gate.query(), none -> new ArrayList<>())
                                .add(now);
                    }
                    reply.accept(List.of(new GateReading(
                            gate.monitor(), gate.question(), outcome, null, List.of(), "", now, false)));
                }));
    }

    @Override
    public void silence(Jid batch, Effect.Silence silence, Consumer<SilenceResult> reply) {
        world.time.after(
                world.random.nextInt(500),
                () -> replica.run(() -> {
                    world.controls.silencesTried.add(List.of(batch, silence.minion()));
                    reply.accept(
                            world.faults.strikes(world.faults.callRate)
                                    ? new SilenceResult(null, "Away.")
                                    : new SilenceResult("id", null));
                }));
    }

    @Override
    public void endSilence(String monitor, String id, Runnable over) {
        world.time.after(world.random.nextInt(500), () -> replica.run(over));
    }
}
