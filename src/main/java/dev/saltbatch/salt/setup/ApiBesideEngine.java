package dev.saltbatch.salt.setup;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.salt.Heartbeat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A peer's heartbeat goes to its engine, which says nothing of a salt-api beside it. So once that has failed a call, it is the one asked. */
final class ApiBesideEngine implements Heartbeat {
    /** About five minutes. A salt-api that is gone for good must not keep the engine from the batches that can do without it. */
    private static final int MOST_BEATS = 150;

    private final Heartbeat engine;
    private final Heartbeat api;
    private final AtomicInteger beatsLeft = new AtomicInteger();

    ApiBesideEngine(Heartbeat engine, Heartbeat api) {
        this.engine = engine;
        this.api = api;
    }

    /** Takes the reply to a call that has gone to salt-api. */
    void note(PublishResult result) {
        if (result instanceof CallFailure failure && failure.isOutage()) {
            beatsLeft.set(MOST_BEATS);
        }
    }

    @Override
    public void beat(Consumer<Optional<CallFailure>> reply) {
        if (beatsLeft.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
            engine.beat(reply);
            return;
        }
        api.beat(failure -> {
            if (failure.isEmpty()) {
                beatsLeft.set(0);
            }
            reply.accept(failure);
        });
    }
}
