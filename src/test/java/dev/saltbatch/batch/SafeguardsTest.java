package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.rollout.rules.FirstBatch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Canaries, orders, limits and the calendar's reserve hold in the cases where they are needed. */
class SafeguardsTest {

    private static final String DEPLOY = "{fun: 'app.deploy', unless: 'current'}";
    private static final String DRAIN = "{run_on: 'lb', fun: 'lb.drain'}";

    private static void finishAll(Story batch, String... workers) {
        Stream.of(workers).filter(batch.working::containsKey).forEach(batch::succeedsOn);
    }

    private static List<String> rolledBack(Story batch) {
        return new FirstBatch(batch.rows, Map.of()).rolledBack();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DEPLOY                                  | m2       | false
            DRAIN, DEPLOY, DRAIN                    | m2       | false
            DEPLOY, {fun: 'service.status'}         | m2       | false
            DEPLOY, {fun: 'cmd.run', retries: 3}    | m2       | true
            DEPLOY, {fun: 'cmd.run', arg: ['curl -fsS localhost/health -o /dev/null && test -e x']} | m2 | false
            DEPLOY, {fun: 'cmd.run', arg: ['curl -sX POST localhost']} | m2 | true
            DEPLOY, {fun: 'cmd.run', arg: ['test -e x; ./install']} | m2 | true
            DEPLOY, {fun: 'cmd.run', arg: ['grep a x > y']} | m2 | true
            DEPLOY, {fun: 'cmd.run', arg: ['curl -L#o app.jar host']} | m2 | true
            DEPLOY, {fun: 'app.configure'}          | m2       | true
            """)
    void aMinionWhoseWorkWasPassedOverIsNoCanaryAndIsNotRolledBack(String steps, String next, boolean undone) {
        var batch = givenBatch("tgt: ['m1', 'm2', 'm3', 'm4'], batch: [1, 3], steps: ["
                        + steps.replace("DEPLOY", DEPLOY).replace("DRAIN", DRAIN) + "]")
                .on("m1", "m2", "m3", "m4", "lb")
                .started();

        finishAll(batch, "lb");
        batch.returns("m1", 0, 0);
        batch.serviceRestarts();
        finishAll(batch, "m1");
        if (batch.running().contains("m1")) {
            finishAll(batch, "lb");
        }

        assertThat(batch.outcomeOf("m1")).startsWith("succeeded");
        assertThat(batch.running()).containsExactly(next.split(" ", -1));
        assertThat(rolledBack(batch)).isEqualTo(undone ? List.of("m1") : List.of());
    }

    @Test
    void theWindowStaysSmallUntilAMinionHasRunTheConditionalStepAndIsWatchedAfterIt() {
        var batch = givenBatch("batch: [1, 3], stage_wait: 10, steps: [{fun: 'app.prepare'}, " + DEPLOY + "]")
                .on(5)
                .started();
        batch.succeedsOn("m1");
        batch.returns("m1", 0, 0);
        batch.secondsPass(10);
        batch.serviceRestarts();
        assertThat(batch.running()).containsExactly("m2");

        batch.succeedsOn("m2");
        batch.returns("m2", 1, 0);
        batch.succeedsOn("m2");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/stage_wait");

        batch.secondsPass(10);
        assertThat(batch.running()).containsExactly("m3", "m4", "m5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {fun: 'app.reload', onlyif: 'x'}      | 1 | false
            {fun: 'system.reboot', unless: 'x'}   | 0 | false
            {fun: 'app.deploy', unless: 'x'}      | 0 | true
            """)
    void aStepThatOnlyFollowsTheWorkKeepsNoWindowSmallAndAResizeLiftsTheRest(
            String step, int exitCode, boolean resized) {
        var batch = givenBatch("batch: [1, 3], steps: [{fun: 'pkg.upgrade'}, " + step + "]")
                .on(4)
                .started();
        if (resized) {
            batch.command(new Command(
                    Command.Kind.CHANGE,
                    "ada",
                    ChangeRequest.read(Map.of("batch", 3)).tuning()));
        }

        batch.succeedsOn("m1");
        batch.returns("m1", exitCode, 0);

        assertThat(batch.running()).containsExactly("m2", "m3", "m4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            onlyif: 'tesst -e x'        | 127            | failed/condition_failed | failed/minions_failed
            onlyif: 'fnd /x -type f'    | 127            | failed/condition_failed | failed/minions_failed
            onlyif: 'command -v zypper' | 127            | succeeded/passed_over   | succeeded/passed_over
            unless: 'app --version'     | 127            | running                 | running
            unless: {fun: 'http.query'} | {error: '503'} | running                 | running
            unless: {fun: 'http.query'} | {body: 'ok'}   | succeeded/passed_over   | succeeded/passed_over
            unless: {fun: 'cmd.script'} | {cache_error: true} | failed/condition_failed | failed/minions_failed
            """)
    void aConditionThatWentWrongPassesNoWorkOver(String condition, String answer, String ofMinion, String ofBatch) {
        var batch = givenBatch("batch: 1, steps: [{fun: 'a.b', " + condition + "}]")
                .on(1)
                .started();

        batch.returns("m1", Json.fields("answer: " + answer).get("answer"), 0);

        assertThat(batch.outcomeOf("m1")).isEqualTo(ofMinion);
        assertThat(batch.outcome()).isEqualTo(ofBatch);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {fun: 'app.deploy', unless: 'x'}, {fun: 'system.reboot', onlyif: 'x'} | app.deploy
            {fun: 'app.deploy', onlyif: 'x'}, {fun: 'system.reboot', onlyif: 'x'} | app.deploy
            {fun: 'app.deploy', unless: 'x'}, {fun: 'app.reload', onlyif: 'x'}    | app.deploy
            {fun: 'cmd.run', retries: 3}, {fun: 'app.deploy', onlyif: 'x'}        | app.deploy
            {fun: 'apt.up', onlyif: 'x'}, {fun: 'zypper.up', onlyif: 'x'}         | apt.up zypper.up
            """)
    void theseAreTheStepsThatACanaryMustTry(String steps, String functions) {
        var spec = givenBatch("batch: [1, 3], steps: [" + steps + "]").on(1).started().rows.spec;

        assertThat(StepsRun.conditionalWork(spec))
                .extracting(job -> spec.titleOf(job).fun())
                .containsExactly(functions.split(" ", -1));
    }

    @Test
    void aHostIsNotSharedAfterAPauseWhateverExclusiveSays() {
        var batch = givenBatch("tgt: ['h1'], transport: 'ssh', exclusive: false, batch: 1, steps: [" + DEPLOY + "]")
                .started();
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        batch.arrives(batch.minion("h1").work().jid(), "h1", new JobReturn(1, 0, true, false));
        batch.slots.take(Story.OTHER, new MinionId("h1"), Set.of());

        batch.command(new Command(Command.Kind.RESUME, "ada"));

        assertThat(batch.outcome()).isEqualTo("running/exclusive");
    }

    @Test
    void anExecutorsUserMakesWayForABatchThatWantsItBack() {
        var batch = givenBatch("batch: 1, steps: [" + DEPLOY + "]").on("lb").started();
        var lb = Set.of(new MinionId("lb"));
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        batch.returns("lb", 1, 0);
        assertThat(batch.slots.awaitExecutors(Story.OTHER, lb)).isNull();
        batch.slots.take(Story.OTHER, new MinionId("web"), lb);

        batch.command(new Command(Command.Kind.RESUME, "ada"));

        assertThat(batch.slots.awaitExecutors(Story.OTHER, lb).text()).startsWith("Making way for batch " + Story.JID);
        batch.otherBatchFrees("web");
        assertThat(batch.working).containsOnlyKeys("lb");
    }

    @Test
    void aMinionThatWaitsForTheNextNightIsLeftToOtherBatches() {
        var batch = atNight("batch: 1, steps: [" + DEPLOY + "]").on(1).started();
        var m1 = new MinionId("m1");
        batch.secondsPass(39);
        assertThat(batch.slots.awaitIfHeld(m1, Story.OTHER)).isEqualTo(Story.JID);
        batch.returns("m1", 1, 0);
        assertThat(batch.slots.nextToWake()).isEqualTo(Story.OTHER);

        assertThat(batch.slots.takeFreed(Story.OTHER)).containsExactly(m1);
        batch.slots.take(Story.OTHER, m1, Set.of());
        batch.secondsPass(965);
        assertThat(batch.working).isEmpty();
        assertThat(batch.outcome()).isEqualTo("running/exclusive");

        batch.otherBatchFrees("m1");
        assertThat(batch.timesAsked("cmd.retcode")).isEqualTo(2);
    }

    @Test
    void neitherIsOneWhoseConditionFailed() {
        var batch = givenBatch("batch: [1, 3], max_failures: 1, steps: [" + DEPLOY + "]")
                .on(4)
                .started();

        batch.failsOn("m1");

        assertThat(batch.running()).containsExactly("m2");
        assertThat(rolledBack(batch)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "order: 'given'",
                "order: 'given', group_by: 'role', groups_in_turn: true",
                "group_by: 'role', group_order: ['replica', 'primary']"
            })
    void thePrimaryWaitsForReplicasThatAnotherBatchHolds(String order) {
        var batch = givenBatch("tgt: ['r2', 'r1', 'a'], batch: 3, " + order)
                .on("a", "r1", "r2")
                .with(story -> {
                    story.grains.putAll(Map.of("a", "primary", "r1", "replica", "r2", "replica"));
                    story.heldByOthers.addAll(List.of("r1", "r2"));
                })
                .started();
        assertThat(batch.outcome()).isEqualTo("running/exclusive");
        assertThat(batch.starts).isEmpty();

        batch.otherBatchFrees("r1");
        assertThat(batch.starts).isEqualTo(order.contains("given") ? List.of() : List.of("r1"));
        batch.otherBatchFrees("r2");
        finishAll(batch, "r1", "r2");

        assertThat(batch.starts).hasSize(3).endsWith("a");
    }

    @Test
    void aGivenOrderIsNotOvertakenByAGroupWithRoom() {
        var batch = givenBatch("tgt: ['m1', 'm2', 'm3'], order: 'given', batch: 3, group_by: 'rack', group_limit: 1")
                .on(3)
                .with(story -> story.grains.putAll(Map.of("m1", "a", "m2", "a", "m3", "b")))
                .started();

        assertThat(batch.running()).containsExactly("m1");
        assertThat(batch.outcome()).isEqualTo("running/group_limit");
    }

    @Test
    void namedGroupsGoInTurnAfterAllOthersAndAreUndoneInReverse() {
        var batch = givenBatch("batch: 9, group_by: 'role', group_order: 'replica, primary', rollback: [{fun: 'a.b'}]")
                .on(5)
                .with(story ->
                        story.grains.putAll(Map.of("m1", "primary", "m2", "replica", "m3", "replica", "m4", "backup")))
                .started();
        assertThat(batch.running()).containsExactly("m4", "m5");

        batch.succeedsOn("m4", "m5", "m2");
        batch.serviceRestarts();
        assertThat(batch.running()).containsExactly("m3");
        assertThat(batch.outcome()).isEqualTo("running/group_turn");

        batch.succeedsOn("m3", "m1");
        assertThat(rolledBack(batch)).containsExactly("m1", "m3", "m2", "m5", "m4");
    }

    @ParameterizedTest
    @CsvSource({
        "primay, primary, true",
        "Primary, primary, true",
        "pirmary, primary, true",
        "primery, primary, true",
        "primary, '', true",
        "primary, [primary], true",
        "r1, r12, false",
        "rack-a, rack-b, false"
    })
    void aMistypedGroupStartsNobody(String named, String grain, boolean stops) {
        var batch = givenBatch("batch: 1, group_by: 'role', group_order: ['" + named + "']")
                .on(1)
                .with(story -> story.grains.put("m1", grain))
                .started();

        assertThat(batch.outcome()).isEqualTo(stops ? "failed/no_match" : "running");
    }

    @ParameterizedTest
    @CsvSource({"0, failed/too_many_down", "1, running", "24%, failed/too_many_down", "25%, running"})
    void withTooManyDownNobodyStarts(String most, String outcome) {
        var batch = givenBatch("batch: 3, max_down: '" + most + "'")
                .on(3)
                .withDeadKeys("gone")
                .started();

        batch.secondsPass(30);

        assertThat(batch.outcome()).isEqualTo(outcome);
        assertThat(batch.starts).hasSize(outcome.equals("running") ? 3 : 0);
    }

    @Test
    void aMistypedHostInLimitToIsDownAndARetryStaysWithinTheTarget() {
        var batch = givenBatch("batch: 2, limit_to: ['m1', 'n2']").on(2).started();

        batch.succeedsOn("m1");

        assertThat(batch.outcomeOf("n2")).isEqualTo("down/not_in_target");
        assertThat(batch.outcome()).isEqualTo("partial/minions_down");
        assertThat(retryOf(batch, "tgt: 'm*', batch: 1", "n2"))
                .isEqualTo(Map.of("tgt", "m*", "batch", 1, "limit_to", List.of("n2")));
    }

    @Test
    void noMinionStartsWhileAnotherBatchWorksOnItsExecutor() {
        var batch = givenBatch("tgt: ['m1'], batch: 1, steps: [" + DRAIN + "]")
                .on("m1", "lb")
                .with(story -> story.heldByOthers.add("lb"))
                .started();
        assertThat(batch.outcome()).isEqualTo("running/exclusive");

        batch.otherBatchFrees("lb");

        assertThat(batch.starts).containsExactly("lb");
    }

    @Test
    void anExecutorIsSparedUntilItsMinionsHaveEndedAndThenAWaitingBatchGetsItsTurn() {
        var batch = givenBatch("tgt: ['m1', 'm2'], batch: 1, steps: [" + DRAIN + ", {fun: 'a.b'}]")
                .on("m1", "m2", "lb")
                .started();
        batch.succeedsOn("lb");
        assertThat(batch.slots.awaitIfHeld(new MinionId("lb"), Story.OTHER)).isEqualTo(Story.JID);

        batch.succeedsOn("m1");

        assertThat(batch.running()).isEmpty();
        assertThat(batch.slots.nextToWake()).isEqualTo(Story.OTHER);
        assertThat(batch.slots.takeFreed(Story.OTHER)).containsExactly(new MinionId("lb"));
        assertThat(batch.slots.nextToWake())
                .as("the other batch did not take it")
                .isEqualTo(Story.JID);
    }

    @Test
    void aPausedBatchThatHasDrainedNobodyLeavesItsExecutorToOthers() {
        var batch = givenBatch("tgt: ['m1', 'm2'], batch: 2, steps: [" + DRAIN + "]")
                .on("m1", "m2", "lb")
                .started();
        var lb = new MinionId("lb");
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        assertThat(batch.slots.awaitIfHeld(lb, Story.OTHER)).isEqualTo(Story.JID);

        batch.succeedsOn("lb");
        assertThat(batch.running()).containsExactly("m2");
        assertThat(batch.slots.nextToWake()).isEqualTo(Story.OTHER);
        assertThat(batch.slots.awaitIfHeld(lb, Story.OTHER)).isNull();

        batch.heldByOthers.add("lb");
        batch.serviceRestarts();
        batch.command(new Command(Command.Kind.RESUME, "ada"));
        batch.serviceRestarts();
        assertThat(batch.working).isEmpty();
        assertThat(batch.outcome()).isEqualTo("running/exclusive");

        batch.otherBatchFrees("lb");
        assertThat(batch.working).containsOnlyKeys("lb");
        assertThat(batch.slots.awaitIfHeld(lb, Story.OTHER)).isEqualTo(Story.JID);
    }

    @Test
    void aRetryMayHaveAsManyDownAsItsBatch() {
        var batch = givenBatch("batch: 3, max_down: '25%'")
                .on(3)
                .withDeadKeys("gone")
                .started();
        batch.secondsPass(30);
        batch.failsOn("m1", "m2", "m3");

        assertThat(retryOf(batch, "tgt: '*', batch: 1, max_down: '25%'", "m1", "gone")
                        .get("max_down"))
                .isEqualTo(1);
    }

    private static Map<?, ?> retryOf(Story batch, String original, String... minions) {
        return new FirstBatch(batch.rows, Json.fields(original)).retry(batch.now, minions);
    }

    @Test
    void aMinionThatHasOnlyItsCleanUpLeftIsNoCanary() {
        var batch = givenBatch(
                        "batch: [1, 3], from_step: {m1: 2}, steps: [{fun: 'app.deploy'}], always: [{fun: 'app.enable'}]")
                .on(3)
                .started();

        batch.succeedsOn("m1");

        assertThat(batch.running()).containsExactly("m2");
    }

    private static Story atNight(String fields) {
        var nights = new OpeningHours(IntStream.range(0, 9)
                .mapToObj(night ->
                        new Window(Story.START.plusSeconds(night * 1000L), Story.START.plusSeconds(night * 1000L + 50)))
                .toList());
        return givenBatch("calendar: 'nights', reserve: 30, " + fields)
                .with(story -> story.restrictions = new Restrictions(null, Map.of("nights", nights)));
    }

    @Test
    void aMinionThatWaitedForItsExecutorBeginsOnlyWithItsReserveLeft() {
        var batch = atNight("tgt: ['m1', 'm2'], batch: 2, steps: [" + DRAIN + "]")
                .on("m1", "m2", "lb")
                .started();

        batch.secondsPass(39);
        batch.succeedsOn("lb");
        assertThat(batch.working).isEmpty();
        assertThat(batch.outcome()).isEqualTo("running/outside_window");

        batch.secondsPass(1000);
        assertThat(batch.working).containsOnlyKeys("lb");
    }

    @Test
    void aConditionIsNoRealJobAndIsAskedAgainAfterTheWait() {
        var batch = atNight("batch: 1, steps: [{fun: 'a.b', onlyif: 'x', unless: 'y'}]")
                .on(1)
                .started();
        batch.returns("m1", 0, 0);
        batch.secondsPass(39);
        batch.returns("m1", 1, 0);
        batch.serviceRestarts();
        assertThat(batch.working).isEmpty();

        batch.secondsPass(962);
        batch.returns("m1", 0, 0);
        batch.returns("m1", 0, 0);

        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded/passed_over");
        assertThat(batch.timesAsked("a.b")).isZero();
    }

    @Test
    void aConditionThatUsesUpEveryWindowDoesNotKeepTheBatchFromEnding() {
        var batch =
                atNight("batch: 1, steps: [{fun: 'a.b', onlyif: 'x'}]").on(1).started();

        for (int night = 0; night < 6; night++) {
            batch.secondsPass(39);
            batch.returns("m1", 0, 0);
            batch.secondsPass(961);
        }

        assertThat(batch.timesAsked("a.b")).isOne();
    }

    @Test
    void aReserveAsLongAsTheWindowFitsNone() {
        var batch = atNight("batch: 1, reserve: 50")
                .on(1)
                .with(story -> story.now = Story.START.plusMillis(5))
                .started();

        assertThat(batch.outcome()).isEqualTo("failed/fits_no_window");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            group_order: ['a']                           | group_order: needs group_by
            group_by: 'g', group_order: ['a', 'a']       | group_order: give a list
            group_by: 'g', group_order: []               | group_order: give a list
            max_down: -1                                 | max_down: -1 will not do
            restarts: 'yes please'                       | restarts: "yes please" will not do
            restarts: true, expect: 1                    | expect: does not go with restarts
            steps: [{fun: 'a.b'}], expect: 1             | expect: does not go with steps
            """)
    void aMistakeIsNamed(String fields, String message) {
        assertThatThrownBy(() -> givenBatch("batch: 1, " + fields).started()).hasMessageStartingWith(message);
    }
}
