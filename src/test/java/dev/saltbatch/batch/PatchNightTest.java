package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps on other minions, conditions, rescue and always. */
class PatchNightTest {
    private static final String DRAINED =
            "tgt: ['m1', 'm2', 'm3'], steps: [{name: 'drain', run_on: 'lb', fun: 'lb.drain', arg: ['${minion.id}']}, {name: 'patch', fun: 'pkg.upgrade'}],"
                    + "rescue: [{fun: 'pkg.revert'}], always: [{run_on: 'lb', fun: 'lb.ready', arg: ['${minion.id}']}], ";

    private static Story drained(String fields) {
        return givenBatch(DRAINED + fields).on("m1", "m2", "m3", "lb");
    }

    /** Each job but the checks, such as {@code lb: lb.drain [m1]}. */
    private static List<String> jobs(Story batch) {
        return batch.sent(Publish.Purpose.JOB).stream()
                .filter(job -> !job.call().toString().matches("test.ping|grains.get"))
                .map(job ->
                        job.firstName() + ": " + job.call() + " " + job.call().arg())
                .toList();
    }

    @Test
    void anExecutorTakesOneMinionAtATimeEachUnderAJidOfItsOwn() {
        var batch = drained("batch: 2").started();
        assertThat(batch.outcomeOf("m2")).isEqualTo("running/executor");

        batch.succeedsOn("lb", "lb", "m1", "lb");

        assertThat(jobs(batch))
                .containsSubsequence("lb: lb.drain [m1]", "lb: lb.drain [m2]", "lb: lb.ready [m1]", "lb: lb.drain [m3]")
                .doesNotContain("m1: pkg.revert []");
        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded");
    }

    @Test
    void aRescuedMinionCountsAgainstTheBudgetAtOnceAndStaysFailed() {
        var batch = drained("batch: 1, max_failures: 0").started();
        batch.succeedsOn("lb");
        batch.failsOn("m1");
        assertThat(batch.outcome()).isEqualTo("stopping/max_failures");

        batch.serviceRestarts();
        batch.succeedsOn("m1", "lb");

        assertThat(jobs(batch))
                .containsExactly("lb: lb.drain [m1]", "m1: pkg.upgrade []", "m1: pkg.revert []", "lb: lb.ready [m1]");
        assertThat(batch.minion("m1").reason().text())
                .startsWith("Step 2, patch (pkg.upgrade)")
                .endsWith("It was rescued.");
        assertThat(batch.outcomeOf("m1") + " " + batch.outcome()).isEqualTo("failed/job_failed failed/max_failures");
    }

    @Test
    void aSilentMinionGetsOnlyItsCleanupElsewhereAndItsLateReturnIsKept() {
        var batch = drained("batch: 1").started();
        batch.succeedsOn("lb");
        Jid patch = batch.working.get("m1");
        batch.dies("m1");
        batch.secondsPass(80);
        batch.arrives(patch, "m1", new JobReturn("done", 0, true, false));
        batch.succeedsOn("lb");

        assertThat(jobs(batch)).startsWith("lb: lb.drain [m1]", "m1: pkg.upgrade []", "lb: lb.ready [m1]");
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/lost");
        assertThat(batch.rows.attempts.values())
                .anyMatch(
                        attempt -> attempt.late() && attempt.returned().value().equals("done"));
    }

    @ParameterizedTest
    @CsvSource({"PAUSE, succeeded", "CANCEL, succeeded", "KILL, timed_out/killed"})
    void steeringLetsTheCleanupRun(Command.Kind kind, String outcome) {
        var batch = drained("batch: 1").started();
        batch.succeedsOn("lb");
        batch.command(new Command(kind, "ada"));
        batch.secondsPass(20);
        if (kind != Command.Kind.KILL) {
            batch.succeedsOn("m1");
        }
        batch.succeedsOn("lb");

        assertThat(jobs(batch)).containsExactly("lb: lb.drain [m1]", "m1: pkg.upgrade []", "lb: lb.ready [m1]");
        assertThat(batch.outcomeOf("m1")).isEqualTo(outcome);
    }

    @Test
    void aMinionThatStillWaitsForItsFirstStepIsHeldByAPauseAndSparedByACancel() {
        var batch = drained("batch: 3").started();
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        batch.succeedsOn("lb", "m1", "lb");
        assertThat(batch.running()).containsExactly("m2", "m3");

        batch.command(new Command(Command.Kind.CANCEL, "ada"));
        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("m2", "m3");
        assertThat(jobs(batch)).hasSize(3);
    }

    @Test
    void aCleanupThatHangsIsKilledAfterFiveMinutesAndThatIsSaidLoudly() {
        var batch = drained("batch: 1").started();
        batch.succeedsOn("lb", "m1");
        batch.command(new Command(Command.Kind.KILL, "ada"));
        batch.secondsPass(290);
        assertThat(batch.working).containsKey("lb");

        batch.secondsPass(120);
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/cleanup_failed");
        assertThat(batch.warnings)
                .containsExactly("The clean-up of m1 failed or timed out; it may be left drained or half changed.");
    }

    @ParameterizedTest
    @CsvSource({"true, The executor lb did not answer", "false, no accepted key for the executor lb"})
    void nobodyStartsWithoutTheExecutor(boolean hasKey, String why) {
        var batch = givenBatch(DRAINED + "batch: 1")
                .on(3)
                .withDeadKeys(hasKey ? "lb" : "other")
                .started();
        batch.secondsPass(30);

        assertThat(batch.outcome()).isEqualTo("failed/executor_down");
        assertThat(batch.rows.status.reason().text()).contains(why);
        assertThat(batch.slices()).isEmpty();
    }

    @Test
    void withItsExecutorLostAMinionIsNotPatched() {
        var batch = drained("batch: 1, max_failures: 0").started();
        batch.dies("lb");
        batch.secondsPass(400);

        assertThat(batch.starts).isEqualTo(List.of("lb"));
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/cleanup_failed");
    }

    @Test
    void anExecutorThatIsATargetHasTheWindowToItself() {
        var batch = drained("batch: 3, tgt: ['m1', 'lb', 'm2'], order: 'given'").started();
        assertThat(batch.outcome()).isEqualTo("running/executor");

        batch.succeedsOn("lb", "m1", "lb");
        assertThat(batch.running()).containsExactly("lb");
        batch.succeedsOn("lb", "lb", "lb");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void anUnsettledPublishToAnExecutorHoldsUpNoOtherJob() {
        var batch = givenBatch(
                        "tgt: ['m1', 'm2'], batch: 2, steps: [{fun: 'a.b'}, {fun: 'e.f', onlyif: 'x'}, {fun: 'c.d', run_on: 'lb'}]")
                .on("m1", "m2", "lb")
                .started();
        batch.succeedsOn("m1");
        batch.publishFault = publish -> publish.call().toString().equals("c.d")
                ? new CallFailure(CallFailure.Kind.UNKNOWN, Reason.Code.MASTER_UNREACHABLE.because("Timed out."))
                : null;
        batch.returns("m1", 1, 1);
        batch.publishFault = publish -> null;
        batch.succeedsOn("m2");
        batch.secondsPass(30);
        assertThat(batch.working).containsKey("m2");
        assertThat(batch.outcome()).isEqualTo("running/settling_publish");

        batch.secondsPass(200);
        assertThat(batch.working)
                .as("the master has never had it, and the executor has not restarted")
                .containsKey("lb");
        assertThat(batch.timesAsked("c.d")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            onlyif: 'test -e x'  | 0       | 0   | running
            onlyif: 'test -e x'  | 1       | 1   | succeeded/passed_over
            unless: 'test -e x'  | 0       | 0   | succeeded/passed_over
            onlyif: 'test -e x'  | 'Error' | 1   | failed/condition_failed
            onlyif: {fun: 'a.b'} | false   | 1   | succeeded/passed_over
            onlyif: {fun: 'a.b'} | '1.2'   | 0   | running
            unless: {fun: 'a.b'} | []      | 0   | running
            unless: {fun: 'a.b'} | 'No such function' | 254 | failed/condition_failed
            """)
    void aConditionRunsItsStepPassesItOverOrFailsIt(String condition, String answer, int retcode, String outcome) {
        var batch = givenBatch("batch: 1, steps: [{fun: 'c.d', " + condition + "}]")
                .on(1)
                .started();

        batch.returns("m1", Json.fields("answer: " + answer).get("answer"), retcode);

        assertThat(batch.outcomeOf("m1")).isEqualTo(outcome);
        assertThat(batch.rows.attempts.values().stream().anyMatch(attempt -> attempt.state() == MinionState.SKIPPED))
                .isEqualTo(outcome.startsWith("succeeded"));
    }

    @Test
    void aValueThatCouldBeSyntaxFailsItsMinionBeforeAnyStep() {
        var batch = givenBatch(
                        "tgt: ['a;b', 'm1', 'm2', 'm3'], batch: 4, steps: [{fun: 'a.b', run_on: 'lb', arg: ['${minion.id}', 'ip=${minion.grains.ip}']}], always: [{fun: 'c.d'}]")
                .on("a;b", "m1", "m2", "m3", "lb")
                .with(story -> story.grains.putAll(Map.of("a;b", "x", "m1", "$(reboot)", "m3", "1:30")))
                .started();

        assertThat(Stream.of("a;b", "m1", "m2").map(batch::outcomeOf)).containsOnly("failed/unsafe_value");
        assertThat(jobs(batch)).containsExactly("lb: a.b [m3]");
        assertThat(batch.sent(Publish.Purpose.JOB).get(1).call().kwarg()).isEqualTo(Map.of("ip", "1:30"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            steps: [{fun: 'a.b', run_on: 'x', arg: ['${HOME}']}]                | steps[0].arg: "${HOME}" is not known
            steps: [{fun: 'a.b', run_on: 'x', arg: ['p={a: ${minion.id}}']}]    | steps[0].arg: Salt would read
            steps: [{fun: 'a.b', run_on: 'x', arg: ['${minion.id}=1']}]         | steps[0].arg: Salt would read
            steps: [{fun: 'a.b', run_on: 'lb*'}]                                | steps[0].run_on: give the ids
            steps: [{fun: 'a.b', run_on: 'x', restarts: true}]                  | steps[0].restarts: does not go with run_on
            steps: [{fun: 'a.b', onlyif: true}]                                 | steps[0].onlyif: give a shell command
            steps: [{fun: 'a.b', name: 'n'}], always: [{fun: 'a.b', name: 'n'}] | always[0].name: "n" is also an earlier step's
            steps: [{fun: 'a.b', name: 'n'}], from_step: 'm'                    | from_step: "m" is no step. Give one of n
            fun: 'a.b', rollback: [{fun: 'a.b', typo: 1}]                       | rollback[0].typo: no such field
            fun: 'a.b', max_failures: 0, on_failure: 'rollback'                 | on_failure: "rollback" needs the steps
            """)
    void aMistakeIsNamed(String fields, String message) {
        assertThatThrownBy(() -> givenBatch("batch: 1, " + fields).started()).hasMessageStartingWith(message);
    }

    @Test
    void withoutRunOnAPlaceholderIsJustText() {
        var batch = givenBatch("batch: 1, steps: [{fun: 'cmd.run', arg: ['echo ${minion.id} ${HOME}']}]")
                .on(1)
                .started();

        assertThat(jobs(batch)).containsExactly("m1: cmd.run [echo ${minion.id} ${HOME}]");
    }
}
