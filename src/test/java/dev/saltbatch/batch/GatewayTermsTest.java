package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Restrictions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GatewayTermsTest {
    private static final Restrictions FROZEN = new Restrictions("Frozen by ada.", Map.of());
    private static final GatewayTerms WAITING = new GatewayTerms(false, Duration.ofSeconds(60), null, false);

    private static Story given(String fields, GatewayTerms terms) {
        return givenBatch(fields).on(4).with(story -> story.terms = terms);
    }

    private static String outcome(Story batch) {
        return Text.word(batch.rows.status.state()) + "/" + Reason.codeOf(batch.rows.status.reason());
    }

    @Test
    void aFreezeHoldsNoCallThatOnlyReads() {
        var batch = given("batch: 2", new GatewayTerms(true, null, null, false))
                .with(story -> story.restrictions = FROZEN)
                .started();

        assertThat(batch.working).containsOnlyKeys("m1", "m2");
    }

    @Test
    void aCallerThatWaitsIsHeldOnlyUpToTheLimit() {
        var batch = given("batch: 2", WAITING)
                .with(story -> story.restrictions = FROZEN)
                .started();

        batch.secondsPass(59);
        assertThat(outcome(batch)).isEqualTo("running/frozen");

        batch.secondsPass(1);
        batch.restrict(Restrictions.NONE);
        assertThat(outcome(batch)).isEqualTo("failed/hold_limit");
        assertThat(batch.rows.status.reason().text()).contains("Frozen by ada.");
        assertThat(batch.starts).isEmpty();
    }

    @Test
    void workAndTheCallersOwnWaitsAreNoHold() {
        var batch = given("batch: 1, batch_wait: 100", WAITING).started();
        batch.restrict(FROZEN);
        batch.secondsPass(300);
        batch.restrict(Restrictions.NONE);

        batch.succeedsOn("m1");
        batch.secondsPass(101);

        assertThat(batch.working).containsOnlyKeys("m2");
    }

    @Test
    void holdsWithNoWorkBetweenThemAddUp() {
        var batch = given("batch: 1, batch_wait: 100", WAITING).started();
        batch.succeedsOn("m1");

        for (int holds = 0; holds < 2; holds++) {
            batch.command(new Command(Command.Kind.PAUSE, "ada"));
            batch.secondsPass(31);
            batch.command(new Command(Command.Kind.RESUME, "ada"));
        }

        assertThat(outcome(batch)).isEqualTo("failed/hold_limit");
    }

    @Test
    void anOutageOfTheMasterIsAHoldToo() {
        var batch = given("batch: 1", WAITING).started();
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        batch.succeedsOn("m1");
        batch.streamCloses();
        batch.command(new Command(Command.Kind.RESUME, "ada"));

        batch.secondsPass(61);

        assertThat(outcome(batch)).isEqualTo("failed/hold_limit");
    }

    @Test
    void noMinionBeginsOnceTheCallerHasGivenUpWhateverAnOperatorChanges() {
        var batch = given("batch: 1", new GatewayTerms(false, null, Story.START.plusSeconds(3540), false))
                .started();
        batch.command(new Command(
                Command.Kind.CHANGE,
                "ada",
                new Tuning(null, null, null, null, Story.START.plusSeconds(86_400)),
                null,
                null));
        batch.secondsPass(3541);
        batch.serviceRestarts();

        batch.succeedsOn("m1");

        assertThat(outcome(batch)).isEqualTo("failed/not_after");
        assertThat(batch.starts).hasSize(1);
    }

    @Test
    void aRulesStageKeepsToTheCallersWindow() {
        var batch = given("batch: [3, 2]", new GatewayTerms(false, null, null, true))
                .started();
        assertThat(batch.working).containsOnlyKeys("m1", "m2");

        batch.succeedsOn("m1", "m2");
        assertThat(batch.working).containsOnlyKeys("m3");

        batch.succeedsOn("m3");
        assertThat(batch.working).containsOnlyKeys("m4");
    }
}
