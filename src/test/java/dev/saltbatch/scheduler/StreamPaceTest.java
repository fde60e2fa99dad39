package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Target;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StreamPaceTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final Jid LARGE = new Jid("20270101000000000001");
    private static final Jid SMALL = new Jid("20270101000000000002");
    private static final Publish SLICE = new Publish(Publish.Purpose.JOB, LARGE, Target.EVERYONE, Call.of("a.b"));

    private final Set<Publish> unheard = new HashSet<>(Set.of(SLICE));
    private final StreamPace pace = new StreamPace(unheard::contains);

    @Test
    void onlyTheBatchWhoseEchoIsMissingWaitsAndNotForEver() {
        pace.taken(LARGE, SLICE, NOW);
        pace.catchUp(NOW.plusSeconds(1));

        assertThat(pace.leavesAt(LARGE, NOW)).isEqualTo(NOW.plusSeconds(5));
        assertThat(pace.leavesAt(SMALL, NOW)).isBefore(NOW);
        assertThat(pace.isBehind(NOW.plusSeconds(2))).isTrue();
    }

    @Test
    void anEchoJustAfterTheReplyEndsTheWaitAndIsNoSignOfASlowStream() {
        pace.taken(LARGE, SLICE, NOW);
        pace.catchUp(NOW);
        unheard.clear();
        pace.catchUp(NOW.plusSeconds(1));

        assertThat(pace.leavesAt(LARGE, NOW)).isBefore(NOW);
        assertThat(pace.isBehind(NOW.plusSeconds(1))).isFalse();
    }
}
