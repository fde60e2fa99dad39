package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A machine whose clean-up is not known to have run, and the retry that runs just that. */
class CleanupTest extends TwoRegions {
    private static final String WORK = "tgt: 'web*', steps: [{fun: 'lb.drain', run_on: 'lb1'}, {fun: 'app.deploy'}],"
            + " always: [{fun: 'app.tidy'}, {fun: 'app.start'}, {fun: 'lb.undrain', run_on: 'lb1'}]";

    private static String leftDrained(String fields) {
        BROKEN.add("eu web1 app.start");
        String id = submit(QUICK + fields);
        JsonNode rollout = api.ended(id);
        assertThat(Json.texts(rollout.get("may_be_drained"))).containsExactly("web1");
        assertThat(rollout.get("reason").asString()).startsWith("web1 may still be drained");
        BROKEN.remove("eu web1 app.start");
        return id;
    }

    @Test
    void onlyWhatIsOwedRunsAndThenTheRolloutHasSucceeded() {
        String id = leftDrained("master: 'eu', " + WORK);

        assertThat(after(id, "retry", "cleanup: true")).isEqualTo("succeeded");
        assertThat(RAN).containsExactly("eu web1 app.start", "eu lb1 lb.undrain");
        assertThat(api.rollout(id).get("may_be_drained")).isEmpty();
        assertThat(api.rollout(id).hasNonNull("warning")).isFalse();
        assertThat(tell(api, id, "retry", "cleanup: true").expect(409).toString())
                .contains("no clean-up left");
    }

    @ParameterizedTest
    @ValueSource(strings = {WORK, "phases: [{name: 'app', " + WORK + "}]"})
    void itStaysNamedWhileItsCleanupIsHeld(String work) {
        String id = leftDrained("master: 'eu', " + work);

        tell(api, id, "retry", "cleanup: true, not_before: '2999-01-01T00:00:00Z'")
                .expect(202);
        api.awaitRollout(id, "/reason_code", "not_before");

        JsonNode held = api.rollout(id);
        assertThat(Json.texts(held.get("may_be_drained"))).containsExactly("web1");
        assertThat(held.get("reason").asString()).startsWith("An earlier batch may have left web1 drained.");
        assertThat(held.get("warning").asString()).contains("The clean-up of web1");
        assertThat(held.get("cleanup_owed").asBoolean()).isFalse();
        tell(api, id, "cancel", "");
        assertThat(api.ended(id).get("cleanup_owed").asBoolean()).isTrue();
    }

    @Test
    void aMinionWhoseStepsHaveFailedStaysFailedAndIsLaterRetriedFromThatStep() {
        BROKEN.add("eu web1 app.deploy");
        String id = leftDrained("master: 'eu', max_failures: 0, " + WORK);

        assertThat(after(id, "retry", "cleanup: true")).isEqualTo("failed/minions_failed");
        assertThat(RAN).containsExactly("eu web1 app.start", "eu lb1 lb.undrain");
        assertThat(api.rollout(id).get("reason").asString()).doesNotContain("drained");

        BROKEN.clear();
        after(id, "retry", "states: ['failed'], from_step: 'failed'");
        assertThat(RAN).startsWith("eu web1 app.deploy");
    }

    @Test
    void aMinionThatIsDownStaysNamedAndGetsNoCatchUp() {
        String id = leftDrained("master: 'eu', wait_for_down: 600, " + WORK);
        setUp("eu", "web1", false);

        assertThat(after(id, "retry", "cleanup: true")).startsWith("failed");
        assertThat(RAN).isEmpty();
        assertThat(Json.texts(api.rollout(id).get("may_be_drained"))).containsExactly("web1");
    }

    @Test
    void itNeedsTheSecondPersonToo() {
        BROKEN.add("eu web1 app.start");
        String id = submit(QUICK + "master: 'eu', approval: true, " + WORK);
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        tell(ada, id, "approve", "");
        api.ended(id);
        BROKEN.clear();
        RAN.clear();

        tell(api, id, "retry", "cleanup: true").expect(202);
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        assertThat(RAN).isEmpty();
        tell(ada, id, "approve", "");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withPhasesItStartsNoFurtherPhase(boolean stepsFail) {
        if (stepsFail) {
            BROKEN.add("eu web1 app.deploy");
        }
        String id = leftDrained("masters: ['eu', 'us'], phases: [{name: 'app', " + WORK + "}, " + RELOAD + "]");

        assertThat(after(id, "retry", "cleanup: true"))
                .isEqualTo(stepsFail ? "failed/minions_failed" : "failed/minions_left");
        assertThat(RAN).containsExactly("eu web1 app.start", "eu lb1 lb.undrain");
        assertThat(api.rollout(id).get("may_be_drained")).isEmpty();
        BROKEN.clear();
        assertThat(after(id, "retry", "")).isEqualTo("succeeded");
    }

    @Test
    void aRollbackWithoutAnExecutorLeavesItToAPerson() {
        String id = leftDrained("master: 'eu', rollback: [{fun: 'app.undo'}], " + WORK);

        assertThat(after(id, "rollback", "")).isEqualTo("rolled_back/rolled_back");
        assertThat(api.rollout(id).get("reason").asString())
                .startsWith("web1 may still be drained")
                .contains("by hand");
        assertThat(tell(api, id, "retry", "cleanup: true").expect(409).toString())
                .contains("by hand");
    }

    @Test
    void itChoosesItsOwnMinions() {
        String id = leftDrained("master: 'eu', " + WORK);

        assertThat(tell(api, id, "retry", "cleanup: true, states: ['failed']")
                        .expect(400)
                        .toString())
                .contains("does not go with cleanup");
    }

    @Test
    void aRunThatEndsBetweenItsDrainAndItsUndrainIsNamedThoughItHasNoCleanup() {
        String id = leftDrained(
                "master: 'eu', tgt: 'web*', steps: [{fun: 'lb.drain', run_on: 'lb1'}, {fun: 'app.start'}, {fun: 'lb.undrain', run_on: 'lb1'}]");
        assertThat(api.rollout(id).get("cleanup_owed").asBoolean()).isFalse();

        assertThat(after(id, "retry", "from_step: 'failed'")).isEqualTo("succeeded");
        assertThat(api.rollout(id).get("may_be_drained")).isEmpty();
    }

    @Test
    void anAlwaysOnTheMinionItselfDoesNotShowThatItWasUndrained() {
        String id = leftDrained(
                "master: 'eu', tgt: 'web*', always: [{fun: 'app.tidy'}], steps: [{fun: 'lb.drain', run_on: 'lb1'}, {fun: 'app.start'}, {fun: 'lb.undrain', run_on: 'lb1'}]");
        assertThat(api.rollout(id).get("cleanup_owed").asBoolean()).isFalse();
    }

    @Test
    void aRescueThatAloneUndrainsIsOwedThoughAlwaysHasRun() {
        BROKEN.add("eu lb1 lb.rescue");
        String id = leftDrained(
                "master: 'eu', tgt: 'web*', steps: [{fun: 'lb.drain', run_on: 'lb1'}, {fun: 'app.start'}], rescue: [{fun: 'lb.rescue', run_on: 'lb1'}], always: [{fun: 'app.tidy'}]");
        BROKEN.clear();
        assertThat(after(id, "retry", "cleanup: true")).isEqualTo("failed/minions_failed");
        assertThat(RAN).containsExactly("eu lb1 lb.rescue");
        assertThat(api.rollout(id).get("may_be_drained")).isEmpty();
    }

    @Test
    void itStartsNoRollback() {
        BROKEN.addAll(List.of("eu web1 app.deploy", "eu web1 app.start"));
        String id = leftDrained(
                "master: 'eu', max_failures: 1, on_failure: 'rollback', rollback: [{fun: 'app.undo'}], " + WORK);
        assertThat(after(id, "retry", "cleanup: true")).isEqualTo("failed/minions_failed");
        assertThat(RAN).containsExactly("eu web1 app.start", "eu lb1 lb.undrain");
    }
}
