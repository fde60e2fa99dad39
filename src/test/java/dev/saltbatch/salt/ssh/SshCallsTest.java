package dev.saltbatch.salt.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.SaltJson;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshCallsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Connection timed out during banner exchange                              |    | Unreached
            Received disconnect from ::1 port 22:2: Too many authentication failures |    | Unreached
            Received disconnect from ::1 port 22:11: shutting down                   |    | Cut
            a warning                                                                | {} | Returned
            """)
    void anErrorOfSshIsNoFailedJob(String stderr, String stdout, String kind) {
        assertThat(SshCalls.answerIn(SaltJson.JSON.valueToTree(
                                Map.of("retcode", 255, "stderr", stderr, "stdout", stdout == null ? "" : stdout)))
                        .getClass()
                        .getSimpleName())
                .isEqualTo(kind);
    }

    @Test
    void noCallIsMadeWhileTooManyRunOnPastTheirTime() {
        var calls = new OverdueCalls(1, call -> new Thread(call).start());
        var job = new CompletableFuture<String>();

        assertThat(failureOf(() -> calls.within(Duration.ofMillis(1), job::join)))
                .isEqualTo(CallFailure.Kind.UNKNOWN);
        assertThat(failureOf(() -> calls.within(Patience.LIMIT, () -> "next"))).isEqualTo(CallFailure.Kind.NOT_SENT);
        job.complete("late");
        Patience.until(() -> failureOf(() -> calls.within(Patience.LIMIT, () -> "next")) == null);
    }

    private static CallFailure.Kind failureOf(Runnable call) {
        try {
            call.run();
            return null;
        } catch (CallFailed e) {
            return e.failure().kind();
        }
    }
}
