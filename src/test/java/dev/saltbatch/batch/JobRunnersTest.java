package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.MinionState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which jobs go out together, on the bus and on an executor. */
class JobRunnersTest {

    private static Story onExecutor(String fun) {
        return givenBatch("batch: 3, tgt: ['m1', 'm2', 'm3'], run_on_limit: 2, steps: [{run_on: 'lb', fun: '" + fun
                        + "'}]")
                .on("m1", "m2", "m3", "lb")
                .started();
    }

    @Test
    void minionsThatAreReadyAtOnceForDifferentStepsShareNoSlice() {
        var batch = givenBatch("batch: 2, max_failures: 5, steps: [{fun: 'a.one'}, {fun: 'a.two'}]")
                .on(3)
                .started();
        batch.streamLags();
        batch.finishesUnheard("m1", true, 0);
        batch.finishesUnheard("m2", "error", 1);

        batch.streamOpens();
        batch.streamCatchesUp();
        batch.secondsPass(5);

        assertThat(batch.sent(Publish.Purpose.JOB))
                .extracting(job -> job.call() + " " + job.target().tgt())
                .containsExactlyInAnyOrder("a.one [m1, m2]", "a.two [m1]", "a.one [m3]");
    }

    @ParameterizedTest
    @CsvSource({"lb.drain, 2", "state.apply, 1"})
    void anExecutorTakesJobsUpToItsLimitButOnlyOneStateRun(String fun, int atOnce) {
        assertThat(onExecutor(fun).starts).hasSize(atOnce);
    }

    @Test
    void aNewOwnerTakesTheReturnOfAnExecutorForTheMinionThatItWasFor() {
        var batch = onExecutor("state.apply");
        batch.serviceRestarts();
        assertThat(batch.batch.earlierJids()).contains(batch.working.get("lb"));

        batch.succeedsOn("lb");

        assertThat(batch.in(MinionState.SUCCEEDED)).containsExactly("m1");
        assertThat(batch.starts).hasSize(2);
    }

    @Test
    void aJobOnAnExecutorThatIsLostWhileNobodyOwnsTheBatchIsGivenUpAndNotRepeated() {
        var batch = givenBatch("batch: 1, tgt: ['m1'], steps: [{run_on: 'lb', fun: 'lb.drain'}]")
                .on("m1", "lb")
                .started();
        batch.working.clear();

        batch.serviceRestarts();
        batch.secondsPass(300);

        assertThat(batch.in(MinionState.TIMED_OUT)).containsExactly("m1");
        assertThat(batch.starts).hasSize(1);
    }
}
