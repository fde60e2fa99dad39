package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostJobsTest {
    private static final String HOSTS =
            "transport: 'ssh', tgt: ['h1', 'h2'], batch: 1, job_timeout: 30, fun: 'state.apply'";

    @Test
    void aStateRunThatEndsWithoutStatesKeepsItsSlotAndIsNoSuccess() {
        var batch = givenBatch(HOSTS)
                .with(story -> story.hostReturn = new JobReturn("", 0, true, false))
                .started();
        batch.arrives(batch.minion("h1").work().jid(), "h1", batch.hostReturn);
        assertThat(batch.running()).containsExactly("h1");

        batch.secondsPass(45);
        assertThat(batch.outcomeOf("h1")).isEqualTo("timed_out/ssh_timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", always: [{run_on: 'lb', fun: 'app.enable', job_timeout: 3600}]"})
    void aResultThatComesAfterItsTimeIsStillListenedForAfterARestart(String cleanUp) {
        var batch = givenBatch(HOSTS + cleanUp).on("lb").started();
        Jid job = batch.minion("h1").work().jid();
        batch.secondsPass(45);
        assertThat(batch.starts).hasSize(cleanUp.isEmpty() ? 0 : 1);
        assertThat(batch.batch.isJob(job)).isTrue();

        batch.serviceRestarts();

        assertThat(batch.batch.earlierJids()).contains(job);
    }
}
