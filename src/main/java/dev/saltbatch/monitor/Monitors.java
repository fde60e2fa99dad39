package dev.saltbatch.monitor;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.state.GateReading;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The monitors in the settings. No method blocks; each answers through its consumer exactly once, on any thread. */
public interface Monitors {
    /** Throws {@link BadRequest} if it names a monitor that is not set up, or is of the wrong type. */
    void check(Monitoring monitoring);

    /** One reading for each gate, in order. None was asked for before {@code since}. */
    void ask(List<Gate> gates, Instant since, Consumer<List<GateReading>> reply);

    void silence(Jid batch, Effect.Silence silence, Consumer<SilenceResult> reply);

    /** It tries for about as long as a silence lasts. If that fails, the silence ends by itself. */
    void endSilence(String monitor, String id, Runnable over);
}
