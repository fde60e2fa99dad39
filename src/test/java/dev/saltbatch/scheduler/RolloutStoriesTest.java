package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.rollout.rules.RolloutState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Rollouts on the real loop and a clock that the test moves. */
class RolloutStoriesTest {
    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    @Test
    void aWeekOfWaitingForAThousandDeadKeysCostsAboutFourPublishesAnHour() {
        String[] dead = IntStream.rangeClosed(1, 998)
                .mapToObj(number -> "dead" + number)
                .toArray(String[]::new);
        var story = new RolloutStory(Stream.concat(Stream.of("up", "heard", "unheard"), Stream.of(dead))
                .toArray(String[]::new));
        story.switchOff(dead);
        story.switchOff("heard", "unheard");
        RolloutRows rollout = story.release(Map.of("wait_for_down", 7 * 86_400));

        story.pass(Duration.ofDays(2));
        assertThat(rollout.shownState()).isEqualTo(RolloutState.WAITING_FOR_DOWN);
        story.site.master.revive(story.minion("heard"));
        story.passSeconds(10);
        assertThat(story.upToDate()).containsExactly("up", "heard");

        story.pass(Duration.ofDays(2));
        story.site.master.reviveUnheard(story.minion("unheard"));
        story.pass(Duration.ofMinutes(16));
        assertThat(story.upToDate()).containsExactly("up", "heard", "unheard");

        story.pass(Duration.ofDays(3));
        long publishes = story.site.peers.get(0).journal.stream()
                .filter(SimulatedMaster.Published.class::isInstance)
                .count();
        assertThat(rollout.shownState()).isEqualTo(RolloutState.PARTIAL);
        assertThat(rollout.batches).hasSize(3);
        assertThat(publishes).isLessThan(7 * 24 * 4 + 30);
        System.out.println("A week of waiting for 1,000 dead keys took " + publishes + " publishes.");
    }

    @Test
    void aShortWaitBesideALongOneLooksOnceMoreBeforeItEnds() {
        var story = new RolloutStory("m1", "m2");
        story.switchOff("m2");
        story.release(Map.of("wait_for_down", 86_400));
        story.pass(Duration.ofSeconds(950));
        RolloutRows shorter = story.release(Map.of("wait_for_down", 120));
        story.passSeconds(60);

        story.site.master.reviveUnheard(story.minion("m2"));
        story.passSeconds(120);

        assertThat(shorter.shownState()).isEqualTo(RolloutState.SUCCEEDED);
    }

    @Test
    void aMinionThatComesBackWhileARetryOutlastsTheWaitGetsTheJob() {
        var story = new RolloutStory("m1", "m2");
        story.site.machines.get("m1").flaws.add(Machine.Flaw.DEPLOY_FAILS);
        story.switchOff("m2");
        RolloutRows rollout = story.release(Map.of("wait_for_down", 60));
        story.passSeconds(20);
        story.site.machines.get("m1").mend();
        story.jobMillis = 100_000;
        story.retry(rollout);
        story.passSeconds(20);

        story.site.master.revive(story.minion("m2"));
        story.passSeconds(300);

        assertThat(story.upToDate()).containsExactly("m1", "m2");
        assertThat(rollout.shownState()).isEqualTo(RolloutState.SUCCEEDED);
    }

    @Test
    void aMinionThatIsHeardDuringARetryWhichMissedItIsNotForgotten() {
        var story = new RolloutStory("m1", "m2");
        story.site.machines.get("m1").flaws.add(Machine.Flaw.DEPLOY_FAILS);
        story.switchOff("m2");
        RolloutRows rollout = story.release(Map.of("wait_for_down", 600));
        story.passSeconds(20);
        story.site.machines.get("m1").mend();
        story.jobMillis = 100_000;
        story.retry(rollout);
        story.passSeconds(20);
        story.site.master.revive(story.minion("m2"));
        story.passSeconds(20);
        story.switchOff("m2");

        story.passSeconds(100);

        assertThat(rollout.latest().kind()).isEqualTo(BatchKind.CATCH_UP);
    }

    @Test
    void aMinionThatWasNotInTheDrawOfASubsetIsNotRetried() {
        var story = new RolloutStory("m1", "m2");
        story.switchOff("m1");
        RolloutRows rollout = story.release(Map.of("subset", 1, "approval", true));
        story.passSeconds(20);
        story.steer(rollout, Command.Kind.CANCEL);
        story.passSeconds(10);
        story.ask(rollout, new Ask.Retry(null, List.of("skipped"), null, null));
        story.approve(rollout);
        assertThat(story.upToDate()).containsExactly("m2");

        story.retry(rollout);

        assertThat(rollout.batches).hasSize(2);
    }

    @Test
    void aSubsetThatARetryHasDrawnIsNotAddedTo() {
        var story = new RolloutStory("m1", "m2", "m3");
        story.switchOff("m1");
        RolloutRows rollout = story.release(Map.of("subset", 1));
        story.steer(rollout, Command.Kind.CANCEL);
        story.passSeconds(10);
        story.retry(rollout);
        story.passSeconds(10);
        assertThat(story.upToDate()).containsExactly("m2");

        story.retry(rollout);

        assertThat(rollout.batches).hasSize(2);
    }
}
