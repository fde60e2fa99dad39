package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PresenceTest {
    private static final JobReturn PONG = new JobReturn(true, 0, true, false);

    @Test
    void aDeadKeyIsDownAfterThePingTimeout() {
        var batch = givenBatch("batch: 5, batch_presence_ping_timeout: 4, metadata: {ticket: 'A'}")
                .on("web1")
                .withDeadKeys("gone")
                .started();
        batch.secondsPass(3.9);
        assertThat(batch.in(MinionState.PINGING)).containsExactly("gone");

        batch.secondsPass(0.1);
        batch.succeedsOn("web1");

        assertThat(batch.outcome()).isEqualTo("partial/minions_down");
        assertThat(batch.event(Announcement.Kind.START))
                .containsEntry("available_minions", List.of("web1"))
                .containsEntry("down_minions", List.of("gone"))
                .containsEntry(
                        "metadata",
                        Map.of(
                                "ticket",
                                "A",
                                "batch_jid",
                                Story.JID.value(),
                                "ping_jid",
                                batch.published.get(0).jid().value()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeFleetIsStoredInPiecesBeforeItStartsAndARestartLosesNoneOfIt(boolean restarts) {
        var batch = givenBatch("batch: 2").on(7000).started();
        assertThat(batch.rows.status.counts().targeted()).isBetween(2000, 6000);
        assertThat(batch.starts).isEmpty();

        if (restarts) {
            batch.serviceRestarts();
        }
        batch.secondsPass(0.1);

        assertThat(batch.running()).containsExactly("m1", "m2");
        assertThat(batch.in(MinionState.QUEUED)).hasSize(6998);
    }

    @Test
    void answersMayComeBeforeTheReplyThatListsTheMinions() {
        var batch = givenBatch("batch: 1")
                .on("web1")
                .with(story -> story.repliesComeLast = true)
                .started();

        assertThat(batch.running()).containsExactly("web1");
    }

    @Test
    void aNameThatTheMasterDoesNotKnowIsDownAtOnce() {
        var batch = givenBatch("batch: 1, tgt: ['web1', 'typo']").on("web1").started();

        assertThat(batch.outcomeOf("typo")).isEqualTo("down/unknown_minion");
        assertThat(batch.running()).containsExactly("web1");
    }

    @Test
    void aBatchThatMatchesNobodyFailsAndStillFiresBothEvents() {
        var batch = givenBatch("batch: 1").started();

        assertThat(batch.outcome()).isEqualTo("failed/no_match");
        assertThat(batch.rows.announcements).containsOnlyKeys(Announcement.Kind.values());
    }

    @Test
    void aBatchThatNobodyAnswersFails() {
        var batch = givenBatch("batch: 1").withDeadKeys("gone").started();
        batch.secondsPass(10);

        assertThat(batch.outcome()).isEqualTo("failed/nobody_answered");
    }

    @Test
    void aBatchCancelledDuringThePingBlamesNobody() {
        var batch = givenBatch("batch: 1").on("web1").withDeadKeys("slow").started();

        batch.command(new Command(Command.Kind.CANCEL, "portal"));

        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("slow", "web1");
        assertThat(batch.rows.announcements).containsOnlyKeys(Announcement.Kind.values());
    }

    @ParameterizedTest
    @CsvSource({"skip, down/no_answer", "join, running"})
    void aLateAnswerCountsOnlyIfAsked(String choice, String outcome) {
        var batch = givenBatch("batch: 2, late_minions: '" + choice + "'")
                .on("web1")
                .withDeadKeys("slow")
                .started();
        batch.secondsPass(11);

        batch.comesBack("slow");
        batch.arrives(batch.published.get(0).jid(), "slow", PONG);

        assertThat(batch.outcomeOf("slow")).isEqualTo(outcome);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyASyndicTakesInMinionsThatItDidNotListAndWaitsForThem(boolean syndic) {
        var batch = givenBatch("batch: 2")
                .on("web1")
                .with(syndic ? PresenceTest::behindSyndic : story -> {})
                .started();
        batch.arrives(batch.published.get(0).jid(), "remote", PONG);
        assertThat(batch.outcome()).isEqualTo(syndic ? "pinging" : "running");

        batch.secondsPass(10);

        assertThat(batch.running()).isEqualTo(syndic ? List.of("remote", "web1") : List.of("web1"));
    }

    @Test
    void behindASyndicASlowMinionOfLimitToStillJoins() {
        var batch = givenBatch("batch: 2, limit_to: ['web1', 'remote'], late_minions: 'join'")
                .on("web1")
                .with(PresenceTest::behindSyndic)
                .started();
        batch.secondsPass(10);
        assertThat(batch.outcomeOf("remote")).isEqualTo("down/not_in_target");

        batch.keys.add("remote");
        batch.arrives(batch.published.get(0).jid(), "remote", PONG);

        assertThat(batch.running()).containsExactly("remote", "web1");
    }

    private static void behindSyndic(Story story) {
        MasterProfile usual = MasterProfile.USUAL;
        story.master = new MasterProfile(
                true,
                usual.deliveryGrace(),
                usual.timeout(),
                usual.gatherJobTimeout(),
                usual.lostAfter(),
                usual.batchDelay(),
                usual.maxRunning(),
                MasterProfile.SshLimits.USUAL);
    }

    @Test
    void aSyndicsWaitBeginsAnewAfterARestartEvenIfAllHaveAnswered() {
        var batch = givenBatch("batch: 1, tgt: ['web1']")
                .on("web1")
                .with(PresenceTest::behindSyndic)
                .started();

        batch.serviceRestarts();
        batch.secondsPass(10);

        assertThat(batch.running()).containsExactly("web1");
    }

    @Test
    void aGrainTargetIsNeverPingedAgainByName() {
        var batch = givenBatch("batch: 1, tgt: 'os:SLES', tgt_type: 'grain'")
                .on("web1")
                .withDeadKeys("uncached")
                .started();

        batch.serviceRestarts();

        assertThat(batch.sent(Publish.Purpose.PING))
                .hasSize(2)
                .allMatch(ping -> ping.target().type().equals("grain"));
    }

    @Test
    void listsTooLongForOneEventAreCutAndTheDownListComesFirst() {
        String[] names = IntStream.range(0, 4000)
                .mapToObj(number -> "x".repeat(240) + number)
                .toArray(String[]::new);
        var batch = givenBatch("batch: 1").withDeadKeys(names).on("web1").started();
        batch.secondsPass(10);

        Map<String, Object> start = batch.event(Announcement.Kind.START);
        assertThat(start).containsEntry("truncated", true).containsEntry("available_minions", List.of());
        assertThat(Json.write(start).length()).isBetween(700_000, 900_000);
    }

    @Test
    void theWaitGoesOnWhileAnswersStillPourInAndEndsWhenTheyStop() {
        var batch = givenBatch("batch: 1")
                .on(300)
                .withDeadKeys("gone")
                .with(story -> story.silent.addAll(story.keys))
                .started();
        Jid ping = batch.sent(Publish.Purpose.PING).get(0).jid();

        for (int number = 1; number <= 300; number++) {
            batch.secondsPass(0.05);
            batch.arrives(ping, "m" + number, new JobReturn(true, 0, true, false));
        }
        batch.secondsPass(3);

        assertThat(batch.in(MinionState.DOWN)).containsExactly("gone");
    }
}
