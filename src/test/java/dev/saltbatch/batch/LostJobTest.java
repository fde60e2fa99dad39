package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stories about a job that never arrives, or may not have. */
class LostJobTest {
    private static final CallFailure NO_REPLY =
            new CallFailure(CallFailure.Kind.UNKNOWN, Reason.Code.MASTER_UNREACHABLE.because("Away."));
    private static final String DRAINS =
            "tgt: ['m1', 'm2'], batch: 2, steps: [{fun: 'app.patch'}], always: [{fun: 'lb.undrain', arg: ['${minion.id}'], run_on: 'lb'}]";

    /** The first publish of a job gets no reply, or is taken by a master that has just restarted. It reaches nobody. */
    private static void loseNextJob(Story story, boolean isAccepted) {
        story.publishFault = publish -> {
            if (publish.purpose() != Publish.Purpose.JOB) {
                return null;
            }
            story.publishFault = later -> null;
            if (!isAccepted) {
                return NO_REPLY;
            }
            List<String> names =
                    publish.target().names().stream().map(MinionId::value).toList();
            story.silent.addAll(names);
            PublishResult result = story.deliver(publish);
            names.forEach(story.silent::remove);
            return result;
        };
    }

    private static Story takenByARestartedMaster(String fields, boolean keepsReturns) {
        var batch = givenBatch(fields).on(1).with(story -> loseNextJob(story, true));
        if (keepsReturns) {
            batch.keepsReturns.add("m1");
        }
        batch.started().tell(new Input.Reconnected(new MinionId("m1")));
        return batch;
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch: 1", "batch: 1, fun: 'state.apply'", "batch: 1, restarts: true"})
    void aJobThatReachedNobodyIsSentAgainIfItsMinionKeepsReturnsAndHasNotRestarted(String fields) {
        var batch = takenByARestartedMaster(fields, true);
        batch.secondsPass(45);

        assertThat(batch.starts).containsExactly("m1");
        assertThat(batch.sent(Publish.Purpose.JOB))
                .hasSize(2)
                .allMatch(job -> job.jid().equals(Story.JID));
        assertThat(batch.sent(Publish.Purpose.JOB).get(1).options()).containsKey("start_event");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"keeps no returns", "restarts", "has confirmed it", "restarts unheard, and so does the service"})
    void itIsNotSentAgainIfTheMinion(String does) {
        var batch = takenByARestartedMaster("batch: 1", !does.equals("keeps no returns"));
        if (does.startsWith("restarts")) {
            batch.comesBack("m1");
        } else if (does.equals("has confirmed it")) {
            batch.tell(new Input.Started(Story.JID, new MinionId("m1")));
        }
        if (does.endsWith("service")) {
            batch.publishFault = publish -> {
                if (publish.call().arg().contains("0")) {
                    batch.streamLags();
                }
                return null;
            };
            batch.secondsPass(16);
            batch.publishFault = publish -> null;
            batch.serviceRestarts();
            batch.streamCatchesUp();
        }
        batch.secondsPass(300);

        assertThat(batch.sent(Publish.Purpose.JOB)).hasSize(1);
        assertThat(batch.outcomeOf("m1"))
                .isEqualTo(does.equals("has confirmed it") ? "timed_out/job_gone" : "timed_out/delivery_unknown");
    }

    @Test
    void aLostJobWaitsForTheEndOfAPause() {
        var batch = takenByARestartedMaster("batch: 1", true);
        batch.command(new Command(Command.Kind.PAUSE, "operator"));
        batch.secondsPass(300);
        assertThat(batch.outcomeOf("m1")).isEqualTo("queued");

        batch.command(new Command(Command.Kind.RESUME, "operator"));
        assertThat(batch.starts).containsExactly("m1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPublishInDoubtHoldsUpOnlyItsOwnMinions(boolean serviceRestarts) {
        var batch = givenBatch("batch: 2").on(5).started();
        loseNextJob(batch, false);
        batch.succeedsOn("m1");
        if (serviceRestarts) {
            batch.serviceRestarts();
        }
        batch.succeedsOn("m2");
        batch.secondsPass(3);
        batch.succeedsOn("m4");
        assertThat(batch.working).containsOnlyKeys("m5");
        assertThat(batch.running()).containsExactly("m3", "m5");

        batch.secondsPass(135);
        assertThat(batch.working).containsOnlyKeys("m3", "m5");
    }

    /** The undrain of m1 has been stored as sent, and the service was killed before it left. */
    private static Story killedAtTheUndrain(String engineRun) {
        var batch = givenBatch(DRAINS)
                .on("m1", "m2", "lb")
                .with(story -> story.engineRun = engineRun)
                .started();
        batch.jobsWaitInLine = true;
        batch.succeedsOn("m1");
        batch.jobsWaitInLine = false;
        assertThat(batch.line).hasSize(1);
        return batch;
    }

    private static List<Object> undrained(Story batch) {
        return batch.sent(Publish.Purpose.JOB).stream()
                .flatMap(job -> job.call().arg().stream())
                .collect(Collectors.toList());
    }

    @Test
    void anUndrainInDoubtLetsTheNextOneByAndIsSentUnderItsOwnJidInTheEnd() {
        var batch = killedAtTheUndrain(null);
        batch.serviceRestarts();
        batch.succeedsOn("m2");
        batch.secondsPass(3);
        assertThat(undrained(batch)).containsExactly("m2");

        batch.succeedsOn("lb");
        batch.secondsPass(135);
        assertThat(batch.working).containsEntry("lb", batch.line.get(0).jid());
        batch.succeedsOn("lb");
        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void theEngineIsAskedByTheIdThatWasStored() {
        var batch = killedAtTheUndrain("master1_run1");
        batch.engineSays = PublishQuery.Answer.NEVER_SENT;
        batch.serviceRestarts();

        assertThat(batch.lookUps)
                .containsExactly(new PublishQuery(batch.line.get(0).id(), null, "master1_run1"));
        assertThat(undrained(batch)).containsExactly("m1");
    }

    @ParameterizedTest
    @CsvSource({"master2_run2, 1", "master1_run2, 0"})
    void theGraceIsSparedIfTheWholeMasterHasRestartedButNotIfItsEngineAloneHas(String run, int sentEarly) {
        var batch = killedAtTheUndrain("master1_run1");
        batch.engineRun = run;
        batch.serviceRestarts();
        batch.secondsPass(100);

        assertThat(batch.lookUps).isEmpty();
        assertThat(undrained(batch)).hasSize(sentEarly);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void anExecutorThatHasRestartedGetsItOnlyIfNeitherItNorTheMasterHasATrace(boolean keepsReturns, int sent) {
        var batch = killedAtTheUndrain(null);
        if (keepsReturns) {
            batch.keepsReturns.add("lb");
        }
        batch.comesBack("lb");
        batch.serviceRestarts();
        batch.secondsPass(200);

        assertThat(undrained(batch)).hasSize(sent);
        assertThat(batch.outcomeOf("m1")).isEqualTo(sent == 1 ? "running" : "timed_out/cleanup_failed");
    }

    @Test
    void aBusyExecutorIsPingedAnewBeforeItCanForgetItsWitness() {
        var batch = givenBatch("tgt: 'm*', batch: 1, steps: [{fun: 'lb.note', run_on: 'lb'}]")
                .on(50)
                .on("lb")
                .started();
        while (!batch.working.isEmpty()) {
            batch.succeedsOn("lb");
        }

        assertThat(batch.outcome()).isEqualTo("succeeded");
        assertThat(batch.sent(Publish.Purpose.PROBE))
                .filteredOn(probe -> probe.call().toString().equals(Call.PING))
                .hasSize(2);
    }

    /** The undrain of m1 has been found lost, and waits for its turn behind that of m2. */
    private static Story lostUndrainInLine() {
        var batch = killedAtTheUndrain(null);
        batch.serviceRestarts();
        batch.secondsPass(110);
        batch.succeedsOn("m2");
        batch.secondsPass(40);
        assertThat(undrained(batch)).containsExactly("m2");
        assertThat(batch.minion("m1").work().jid()).isNull();
        return batch;
    }

    @Test
    void aLostUndrainKeepsItsJidOverACrash() {
        var batch = lostUndrainInLine();
        batch.serviceRestarts();
        batch.succeedsOn("lb");
        assertThat(batch.working).containsEntry("lb", batch.line.get(0).jid());
    }

    @Test
    void theReturnOfAJobThatWasGivenUpForLostSparesItsSecondCopy() {
        var batch = lostUndrainInLine();
        batch.arrives(batch.line.get(0).jid(), "lb", new JobReturn(true, 0, true, false));
        batch.succeedsOn("lb");
        assertThat(batch.outcome()).isEqualTo("succeeded");
        assertThat(undrained(batch)).containsExactly("m2");
    }

    @Test
    void aRestartForAnotherReasonIsNoSuccessOfAJobThatTheMasterNeverPublished() {
        var batch = givenBatch("batch: 1, restarts: true").on(1).with(story -> loseNextJob(story, false));
        batch.keepsReturns.add("m1");
        batch.started().comesBack("m1");
        batch.secondsPass(200);
        assertThat(batch.starts).isEmpty();
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_gone");
    }
}
