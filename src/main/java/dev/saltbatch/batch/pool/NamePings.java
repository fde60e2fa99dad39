package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pings members by name, to hear whether they are alive. Nothing waits for an answer, and a late one is as good as any. */
final class NamePings {

    private static final int REMEMBERED = 100;

    private final PoolCalls calls;
    private final Map<Jid, Long> numbers = new LinkedHashMap<>();

    NamePings(PoolCalls calls) {
        this.calls = calls;
    }

    void send(List<MinionId> names) {
        for (Target piece : Target.inPieces(names)) {
            numbers.put(calls.publish(piece, Call.of(Call.PING), result -> {}), calls.takeNumber());
            if (numbers.size() > REMEMBERED) {
                numbers.remove(numbers.keySet().iterator().next());
            }
        }
    }

    /** None if that is no JID of these pings. */
    @Nullable
    Long numberOf(Jid jid) {
        return numbers.get(jid);
    }
}
