package dev.saltbatch.salt.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Reason;
import java.util.ArrayList;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApiBesideEngineTest {
    private static final CallFailure DOWN =
            new CallFailure(CallFailure.Kind.NOT_SENT, Reason.Code.MASTER_UNREACHABLE.because("No connection."));
    private Optional<CallFailure> api = Optional.of(DOWN);
    private final ApiBesideEngine heartbeat =
            new ApiBesideEngine(reply -> reply.accept(Optional.empty()), reply -> reply.accept(api));

    private int missedOf(int beats) {
        var missed = new ArrayList<CallFailure>();
        IntStream.range(0, beats).forEach(beat -> heartbeat.beat(failure -> failure.ifPresent(missed::add)));
        return missed.size();
    }

    @Test
    void aPeerWhoseSaltApiHasFailedACallStaysAwayUntilThatAnswers() {
        assertThat(missedOf(3)).isZero();
        heartbeat.note(DOWN);
        assertThat(missedOf(3)).isEqualTo(3);
        api = Optional.empty();
        assertThat(missedOf(1)).isZero();
        api = Optional.of(DOWN);
        assertThat(missedOf(3)).isZero();
    }

    @Test
    void theEngineIsNotLeftUnusedForEver() {
        heartbeat.note(DOWN);
        assertThat(missedOf(1000)).isEqualTo(150);
    }
}
