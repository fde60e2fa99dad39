package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.spec.BatchSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What counts as a restart. */
class RestartsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'system.reboot', restarts: true                             | running/restarting
            fun: 'system.reboot'                                             | running/restarting
            fun: 'system.reboot', job_timeout: 30                            | running/restarting
            fun: 'cmd.run', arg: ['/sbin/reboot']                            | running/restarting
            fun: 'system.reboot', restarts: false                            | succeeded
            fun: 'cmd.which', arg: ['reboot']                                | succeeded
            fun: 'system.reboot', kwarg: {at_time: 600}                      | succeeded
            fun: 'cmd.run', arg: ['test -e /run/reboot-required && reboot']  | succeeded
            fun: 'transactional_update.reboot', restarts: true               | running/restarting
            fun: 'cmd.run', arg: ['sync; /sbin/reboot'], restarts: true      | running/restarting
            fun: 'cmd.run', kwarg: {cmd: 'shutdown -r +1'}, restarts: true   | running/restarting
            fun: 'state.apply', restarts: 'machine'                          | running/restarting
            fun: 'service.restart', restarts: true                           | succeeded
            fun: 'cmd.run', arg: ['rm /run/reboot-required'], restarts: true | succeeded
            fun: 'system.reboot', restarts: 'process'                        | succeeded
            """)
    void aNewProcessIsNoReboot(String job, String afterNewProcess) {
        var batch = givenBatch("batch: 1, " + job).on(1).started();
        batch.succeedsOn("m1");

        batch.comesBack("m1");
        batch.secondsPass(60);
        assertThat(batch.outcomeOf("m1")).isEqualTo(afterNewProcess);

        batch.serviceRestarts();
        batch.boots("m1");
        batch.secondsPass(20);
        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded");
    }

    @Test
    void onWindowsTheUptimeIsABareNumber() {
        var batch = givenBatch("batch: 1, restarts: 'machine'")
                .on(1)
                .with(story ->
                        story.uptime = boot -> Duration.between(boot, story.now).toMillis() / 1000.0)
                .started();
        batch.succeedsOn("m1");
        batch.streamLags();
        batch.secondsPass(300);
        batch.streamCatchesUp();
        assertThat(batch.outcomeOf("m1")).isEqualTo("running/restarting");

        batch.boots("m1");
        batch.secondsPass(20);

        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded");
    }

    @Test
    void aRebootIsSeenAlthoughTheClockWasSetBack() {
        assertThat(new ProcessIdentity(7, 1000, 500).hasBootedSince(Map.of("since_t", 900, "seconds", 30), Story.START))
                .isTrue();
    }

    @Test
    void aPidThatChangesWithEachAnswerIsNoRestart() {
        var batch = givenBatch("batch: 1, restarts: true, restart_timeout: 100")
                .on(1)
                .with(story -> story.newPidEachTime.add("m1"))
                .started();
        batch.succeedsOn("m1");

        batch.secondsPass(130);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/restart_timeout");
    }

    @Test
    void aStepWhoseRestartCouldNotBeRecognisedIsNotSent() {
        var noUptime = givenBatch("batch: 1, restarts: 'machine'")
                .on(1)
                .with(story -> story.uptime = boot -> "up 3 days")
                .started();
        var stalePid = givenBatch("batch: 1, restarts: true")
                .on(1)
                .with(story -> story.cachesGrains.add("m1"))
                .started();

        assertThat(noUptime.minion("m1").reason().text()).contains("status.uptime");
        assertThat(stalePid.minion("m1").reason().text()).contains("grains_cache");
        assertThat(List.of(noUptime, stalePid))
                .allMatch(batch -> batch.starts.isEmpty() && batch.outcome().equals("failed/minions_failed"));
    }

    @Test
    void aBatchOfTheFirstRulesTakesANewProcessForAReboot() {
        var batch = givenBatch("batch: 1, fun: 'system.reboot', restarts: true")
                .on(1)
                .with(story -> story.rules = BatchSpec.FIRST_RULES)
                .started();
        batch.succeedsOn("m1");

        batch.comesBack("m1");
        batch.secondsPass(20);

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }
}
