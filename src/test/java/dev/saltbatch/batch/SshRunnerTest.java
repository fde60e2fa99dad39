package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshRunnerTest {
    private static final String HOSTS =
            "transport: 'ssh', tgt: ['h1', 'h2'], batch: 1, job_timeout: 30, fun: 'state.apply'";

    private static List<HostCall> jobs(Story batch) {
        return batch.hostCalls.stream()
                .filter(call -> call.purpose() == HostCall.Purpose.JOB)
                .toList();
    }

    private static Story whoseFirstJobEndsWith(HostResult result) {
        var batch = givenBatch(HOSTS);
        batch.hostFault = call -> jobs(batch).equals(List.of(call)) ? result : null;
        return batch.started();
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_SENT, 2, running/delivery_unknown",
        "UNKNOWN, 1, running/delivery_unknown",
        "ERROR, 1, running/delivery_unknown",
        "REFUSED, 1, skipped/refused"
    })
    void aJobIsSentAgainOnlyIfItsCallNeverLeft(CallFailure.Kind kind, int calls, String outcome) {
        var batch = whoseFirstJobEndsWith(new CallFailure(kind, Reason.Code.REFUSED.because("Failed.")));
        batch.secondsPass(15);

        assertThat(jobs(batch)).hasSize(calls);
        assertThat(batch.outcomeOf("h1")).isEqualTo(outcome);
    }

    @Test
    void aHostThatSshDoesNotReachIsDownAndItsSlotGoesOn() {
        var unreached = new HostResult.Unreached(Reason.Code.NO_ANSWER.because("No route."));
        var batch = whoseFirstJobEndsWith(new HostResult.Answers(Map.of(new MinionId("h1"), unreached)));

        assertThat(batch.outcomeOf("h1")).isEqualTo("down/no_answer");
        assertThat(batch.running()).containsExactly("h2");
    }

    @Test
    void aNewOwnerLooksTheJobUpAndDoesNotRepeatIt() {
        var batch = givenBatch(HOSTS.replace("state.apply", "cmd.run")).started();
        batch.hostReturn = new JobReturn("done", 0, true, false);

        batch.serviceRestarts();

        assertThat(batch.outcome()).isEqualTo("succeeded");
        assertThat(jobs(batch))
                .extracting(call -> call.target().tgt().toString())
                .containsExactly("[h1]", "[h2]");
    }

    @Test
    void onlyANewBootIdEndsARestart() {
        var batch = givenBatch(
                        "transport: 'ssh', tgt: ['h1', 'h2'], batch: 2, fun: 'system.reboot', restarts: true, restart_timeout: 60")
                .started();
        batch.secondsPass(20);
        assertThat(batch.outcomeOf("h1")).isEqualTo("running/restarting");

        batch.boots("h1");
        batch.secondsPass(70);

        assertThat(batch.outcomeOf("h1") + " " + batch.outcomeOf("h2"))
                .isEqualTo("succeeded timed_out/restart_timeout");
        assertThat(jobs(batch)).hasSize(2);
    }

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

    @Test
    void onlyHostsThatAnswerThePingAndThatLimitToNamesAreSentTheJob() {
        var up = new HostResult.Returned(new JobReturn(true, 0, true, false));
        Map<MinionId, HostResult.Answer> roster = Map.of(
                new MinionId("up"),
                up,
                new MinionId("other"),
                up,
                new MinionId("off"),
                new HostResult.Unreached(Reason.Code.NO_ANSWER.because("No route.")),
                new MinionId("cut"),
                new HostResult.Cut(Reason.Code.SSH_FAILED.because("Cut.")),
                new MinionId("broken"),
                new HostResult.Returned(new JobReturn("No Python.", 1, false, false)));
        var batch = givenBatch("transport: 'ssh', batch: 5, limit_to: ['up', 'off', 'cut', 'broken']");
        batch.hostFault = call -> call.purpose() == HostCall.Purpose.QUESTION ? new HostResult.Answers(roster) : null;
        batch.started();

        assertThat(batch.running()).containsExactly("up");
        assertThat(Stream.of("off", "cut", "broken").map(batch::outcomeOf))
                .containsExactly("down/no_answer", "down/ssh_failed", "down/ssh_failed");
    }

    @ParameterizedTest
    @CsvSource({"REFUSED, 1", "ERROR, 3"})
    void aPingThatTheMasterWillNotTakeEndsTheBatch(CallFailure.Kind kind, int tries) {
        var batch = givenBatch(HOSTS);
        batch.hostFault = call -> new CallFailure(kind, Reason.Code.REFUSED.because("No."));
        batch.started().secondsPass(60);

        assertThat(batch.hostCalls).hasSize(tries);
        assertThat(batch.outcome()).isEqualTo("failed/refused");
    }
}
