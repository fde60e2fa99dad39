package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.pool.PoolRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolStoriesTest {

    private static final String ONE_AT_A_TIME = "tgt: 'db*', max_unavailable: 1";
    private static final String CHECKED = ONE_AT_A_TIME + ", healthy: CHECK";

    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private final PoolStory story = new PoolStory("db1/a", "db2/a", "db3/a", "web1", "web2");

    private static void assertHeld(StoredRows batch, String... words) {
        assertThat(batch.status.reason().code()).as("%s", batch.status.reason()).isEqualTo(Reason.Code.POOL);
        assertThat(batch.status.reason().text()).contains(words);
    }

    private static List<HistoryEntry> lines(StoredRows batch, HistoryEntry.Kind kind) {
        return batch.history.values().stream()
                .filter(line -> line.kind() == kind)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void twoBatchesTakeTurns(int window) {
        story.pool("db", CHECKED);
        var first = story.batch("x", "tgt: 'db*', batch: " + window);
        story.passUntil(() -> story.starts.size() == 1);
        var second = story.batch("y", "tgt: 'db*', batch: " + window);

        story.passUntilEnded(first, second);

        assertThat(story.starts).extracting(start -> start.charAt(0)).containsExactly('x', 'y', 'x', 'y', 'x', 'y');
    }

    @Test
    void aFullPoolHoldsUpNoMinionOutsideItAndNamesWhoHoldsIt() {
        story.pool("db", CHECKED);
        story.kill("db3");
        var batch = story.batch("x", "tgt: '*', batch: 1");

        story.passSeconds(30);

        assertThat(story.starts).containsExactly("x:web1", "x:web2");
        assertHeld(batch, "Pool db may have 1 of 3 unavailable: db3 does not answer.");
        assertThat(lines(batch, HistoryEntry.Kind.POOL_FULL))
                .singleElement()
                .extracting(HistoryEntry::text)
                .isEqualTo(batch.status.reason().text());

        story.revive("db3");
        story.passUntilEnded(batch);

        assertThat(story.starts).endsWith("x:db1", "x:db2");
        assertThat(lines(batch, HistoryEntry.Kind.POOL_FREED)).hasSize(1);
    }

    @Test
    void aMemberIsBackOnlyWhenItsCheckPassesAndTimeAloneChangesNothing() {
        story.pool("db", CHECKED);
        story.clusters.catchUpMillis = () -> 3_600_000;
        var batch = story.batch("x", "tgt: 'db*'");

        story.passSeconds(3500);

        assertThat(story.starts).containsExactly("x:db1");
        assertHeld(batch, "db1 is not healthy after batch " + batch.jid);

        story.passSeconds(110);
        assertThat(story.starts).containsExactly("x:db1", "x:db2");
    }

    @Test
    void theOthersAreAskedAnewBeforeEachStart() {
        story.pool("db", "tgt: 'db*', max_unavailable: 2, healthy: CHECK");
        story.jobMillis = 200;
        var batch = story.batch("x", "tgt: [db1, db2], batch: 1");
        story.passUntil(() -> story.starts.size() == 1);
        story.fallsIll("db1", "db3");

        story.passSeconds(20);

        assertThat(story.starts).containsExactly("x:db1");
        assertHeld(batch, "db1 is not healthy", "db3 is not healthy");
    }

    @Test
    void anErrorIsNoPassAndACheckThatIsBrokenEverywhereStartsNobody() {
        Stream.of("db1", "db2", "db3").forEach(minion -> story.clusters.node(minion).checkIsBroken = true);
        story.pool("db", CHECKED);
        var batch = story.batch("x", "tgt: 'db*'");

        story.passSeconds(120);

        assertThat(story.starts).isEmpty();
        assertHeld(batch, "db2 answers the health check with an error");
    }

    @Test
    void aCheckThatSaysNoEverywhereCostsOneMemberAtMost() {
        story.fallsIll("db1", "db2", "db3");
        story.pool("db", CHECKED);
        var batch = story.batch("x", "tgt: 'db*'");

        story.passSeconds(120);

        assertThat(story.starts).containsExactly("x:db1");
        assertHeld(batch, "db1 is not healthy after batch");
    }

    @Test
    void brokenMembersCanBeRepairedWhileTheSoundOneWaits() {
        story.fallsIll("db2", "db3");
        story.pool("db", CHECKED);
        var batch = story.batch("repair", "tgt: 'db*'");

        story.passSeconds(30);
        assertThat(story.starts).containsExactlyInAnyOrder("repair:db2", "repair:db3");

        story.recovers("db2");
        story.recovers("db3");
        story.passUntilEnded(batch);
        assertThat(story.starts).endsWith("repair:db1");
    }

    @Test
    void aMemberThatFailsItsCheckForAMomentIsNotTakenForBroken() {
        story.pool("db", CHECKED);
        story.jobMillis = 60_000;
        story.batch("x", "tgt: [db1]");
        story.passUntil(() -> story.starts.size() == 1);
        story.fallsIll("db2");
        story.batch("y", "tgt: [db2]");
        story.passUntil(() -> story.member("db", "db2").state() == PoolMember.State.UNHEALTHY);
        story.passSeconds(3);
        story.recovers("db2");

        story.passSeconds(20);

        assertThat(story.starts).containsExactly("x:db1");
    }

    @Test
    void withoutACheckAFailedMemberCountsUntilItIsClearedEvenAcrossACrash() {
        story.pool("db", ONE_AT_A_TIME);
        story.failing.add("db1");
        var batch = story.batch("x", "tgt: 'db*'");
        story.passUntil(() -> batch.status.counts().failed() == 1);
        story.crashTheService();
        story.failing.clear();
        story.passUntilEnded(story.batch("unrelated", "tgt: [db1]"));

        story.passSeconds(120);
        assertThat(story.starts).containsExactly("x:db1", "unrelated:db1");
        assertHeld(batch, "db1 failed in batch " + batch.jid + " and has not been cleared");

        story.clear("db", "db1");
        story.passUntilEnded(batch);
        assertThat(story.starts).endsWith("x:db2", "x:db3");
    }

    @Test
    void aRetryThatSucceedsMendsTheFailure() {
        story.pool("db", ONE_AT_A_TIME);
        story.failing.add("db2");
        var first = story.batch("x", "tgt: 'db*', max_failures: 0");
        story.passUntilEnded(first);
        story.failing.clear();

        var retry = story.batch("retry", "tgt: [db3, db2]");
        retry.rollout = first.jid;
        story.passUntilEnded(retry);

        assertThat(story.starts).containsExactly("x:db1", "x:db2", "retry:db2", "retry:db3");
    }

    @ParameterizedTest
    @EnumSource(names = {"FIRST", "ROLLBACK"})
    void onlyARollbacksOrderGivesWayToTheBrokenMember(BatchKind kind) {
        story.fallsIll("db1");
        story.pool("db", CHECKED);
        story.batch("x", "tgt: [db3, db2, db1], order: given").kind = kind;

        story.passSeconds(30);

        assertThat(story.starts).isEqualTo(kind == BatchKind.ROLLBACK ? List.of("x:db1") : List.of());
    }

    @Test
    void overlappingPoolsDoNotDeadlock() {
        story.pool("left", "tgt: [db1, db2, web1], max_unavailable: 1, healthy: CHECK");
        story.pool("right", "tgt: [db2, db3, web1], max_unavailable: 1, healthy: CHECK");
        var forwards = story.batch("x", "tgt: [db1, db2, db3, web1], order: given, exclusive: false");
        var backwards = story.batch("y", "tgt: [web1, db3, db2, db1], order: given");

        story.passUntilEnded(forwards, backwards);

        assertThat(story.starts).hasSize(8).doesNotHaveDuplicates();
    }

    @Test
    void aDeadMemberCountsInTheGroupThatWeRememberAndInNoOther() {
        Stream.of("db4/b", "db5/b").forEach(story::add);
        story.pool("db", CHECKED + ", group_by: cluster");
        story.kill("db3");
        story.site.master.minions.get("db3").grainsAreCached = false;
        story.crashTheService();
        var batch = story.batch("x", "tgt: 'db*'");

        story.passSeconds(60);

        assertThat(story.starts).containsExactly("x:db4", "x:db5");
        assertHeld(batch, "Pool db (group a)", "db3 does not answer");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "false, false"})
    void aMemberThatWasDeadFromTheStartIsPlacedByTheMastersGrainsOrElseCountsEverywhere(
            boolean masterHasItsGrains, boolean listsUncached) {
        story.site.master.listsUncached = listsUncached;
        Stream.of("db4/b", "db5/b").forEach(story::add);
        story.kill("db3");
        story.site.master.minions.get("db3").grainsAreCached = masterHasItsGrains;
        story.pool("db", CHECKED + ", group_by: cluster");
        var batch = story.batch("x", "tgt: 'db*'");

        story.passSeconds(60);
        assertThat(story.starts).isEqualTo(masterHasItsGrains ? List.of("x:db4", "x:db5") : List.of());
        assertHeld(batch, "db3 does not answer" + (masterHasItsGrains ? "." : ", and could be in any group."));

        story.forget("db", "db3");
        story.passUntilEnded(batch);
        assertThat(story.starts).hasSize(4);

        story.revive("db3");
        story.passSeconds(65);
        assertThat(story.member("db", "db3").state()).isEqualTo(PoolMember.State.AVAILABLE);
    }

    @Test
    void aNewMachineIsAMemberFromTheNextBatchOnAndOneThatNoLongerMatchesLeaves() {
        story.pool("db", "tgt: 'cluster:a', tgt_type: grain, max_unavailable: 1, healthy: CHECK");
        story.add("db4/a");
        story.fallsIll("db4");
        var batch = story.batch("x", "tgt: [db1]");
        story.passSeconds(20);
        assertHeld(batch, "db4 is not healthy");

        story.site.master.minions.get("db4").grains.clear();
        story.passUntilEnded(batch);

        assertThat(story.member("db", "db4")).isNull();
    }

    @Test
    void aDeadMemberOfAClusterThatWasAllDeadJoinsItsGroupAsSoonAsThatShowsUp() {
        Stream.of("db4/b", "db5/b").forEach(story::add);
        Stream.of("db4", "db5").forEach(story::kill);
        story.pool("db", CHECKED + ", group_by: cluster");
        story.revive("db4");

        var batch = story.batch("x", "tgt: [db4]");
        story.passSeconds(20);

        assertHeld(batch, "Pool db (group b) may have 1 of 2 unavailable: db5 does not answer.");
    }

    @Test
    void aForgottenMemberCountsAgainForTheFirstBatchAfterItIsBack() {
        story.kill("db3");
        story.pool("db", CHECKED);
        story.forget("db", "db3");
        story.passSeconds(2);
        story.site.master.reviveUnheard(story.site.master.minions.get("db3"));
        story.fallsIll("db3");

        var batch = story.batch("x", "tgt: [db1]");
        story.passSeconds(5);

        assertHeld(batch, "db3 is not healthy");
    }

    @Test
    void aStartThatWaitsForAnAnswerSaysWhoseAndIsNotOvertakenInAGivenOrder() {
        story.pool("db", CHECKED);
        story.kill("db3");
        var batch = story.batch("x", "tgt: [db1, web1], order: given");

        story.passSeconds(5);
        assertHeld(batch, "Before db1 starts, pool db waits for the health check of db3.");

        story.passSeconds(30);
        assertHeld(batch, "db3 does not answer");
        assertThat(story.starts).isEmpty();
        assertThat(batch.status.checkpoint().expectedEnd()).isNull();
    }

    @Test
    void aMachineThatAJobHasJustMovedCountsInItsNewGroup() {
        story.add("db4/b");
        story.fallsIll("db4");
        story.pool("db", CHECKED + ", group_by: cluster");
        story.site.master.minions.get("db1").grains.put("cluster", "b");
        story.site.master.publish(
                new SimulatedMaster.Job("20260101000000000999", "db1", "grains.setval", List.of(), Map.of(), null));
        story.passSeconds(3);

        var batch = story.batch("x", "tgt: [db1]");
        story.passSeconds(5);

        assertHeld(batch, "(group b)", "db4 is not healthy");
    }

    @Test
    void aPoolByNamesIsCountedAnewForABatchOnlyIfItMayHaveChanged() {
        story.pool("db", CHECKED);
        story.published.clear();
        story.passUntilEnded(story.batch("x", "tgt: [db1]"));
        assertThat(story.published).containsOnlyOnce("test.ping");

        story.add("db4/a").up = false;
        story.fallsIll("db4");
        story.revive("db4");
        var batch = story.batch("y", "tgt: [db1]");
        story.passSeconds(5);

        assertHeld(batch, "db4 is not healthy");
    }

    @Test
    void minionsThatAreListedForWantOfGrainsNeverRaiseTheLimit() {
        Stream.of("web1", "web2").forEach(minion -> story.site.master.minions.get(minion).grainsAreCached = false);
        story.site.pools.put("db", Map.of("tgt", "cluster:a", "tgt_type", "grain", "min_available", 2));

        story.passUntilEnded(story.batch("x", "tgt: 'db*'")); // the referee counts

        assertThat(story.starts).hasSize(3);
        assertThat(story.member("db", "web1")).isNull();
    }

    @Test
    void aDeadMemberWithoutAKeyOutlastsAChangeOfTheTargetAndALiveOneThatIsLeftOutDoesNot() {
        story.pool("db", "tgt: '*', max_unavailable: 1");
        story.kill("db3");
        story.site.master.minions.remove("db3");
        story.passSeconds(70);

        story.pool("db", "tgt: '*b*1', max_unavailable: 1");

        assertThat(story.site.pools.byName.get("db").members.keySet())
                .map(MinionId::value)
                .containsExactly("db1", "db3", "web1");
    }

    @Test
    void aMemberThatComesBackIsHeardWithinSecondsWhateverTheTimeoutOfItsCheck() {
        story.pool("db", CHECKED + ", healthy_timeout: 300");
        story.kill("db3");
        story.batch("x", "tgt: [db1]");
        story.passSeconds(100);

        story.revive("db3");
        story.passSeconds(6);

        assertThat(story.starts).containsExactly("x:db1");
    }

    @Test
    void membersWhoseCheckHangsUntilItsTimeoutCanBeRepaired() {
        story.clusters.illCheckMillis = 60_000;
        story.fallsIll("db2", "db3");
        story.pool("db", CHECKED + ", healthy_timeout: 60");
        story.batch("x", "tgt: [db2]");

        story.passSeconds(280);

        assertThat(story.starts).containsExactly("x:db2");
    }

    @Test
    void aMemberThatIsHeldAfterItsConditionHoldsUpNoOtherMinion() {
        story.pool("db", CHECKED);
        story.jobMillis = 10_000;
        var batch = story.batch(
                "x",
                "tgt: [db1, web1, web2], batch: 2, steps: [{fun: simulated.work, arg: [JID, 1, false], onlyif: {fun: simulated.ask, arg: [JID, 0, false]}}]");
        story.passUntil(() -> batch.minions.values().stream()
                        .filter(minion -> minion.work() != null && minion.work().jid() != null)
                        .count()
                == 2);
        story.fallsIll("db3");

        story.passSeconds(80);

        assertThat(story.starts).containsExactly("x:web1", "x:web2");
        assertHeld(batch, "db3 is not healthy");
        assertThat(lines(batch, HistoryEntry.Kind.POOL_FULL)).hasSize(1);
    }

    @Test
    void aChangeAppliesToARunningBatchAtOnce() {
        story.jobMillis = 20_000;
        story.batch("x", "tgt: [db1]");
        story.passUntil(() -> story.starts.size() == 1);
        story.pool("db", CHECKED);
        var batch = story.batch("y", "tgt: [db2, db3]");
        story.passSeconds(4);
        assertHeld(batch, "db1 is at work in batch");

        story.pool("db", "tgt: 'db*', max_unavailable: 2, healthy: CHECK");
        assertThat(story.starts).containsExactly("x:db1", "y:db2");

        story.site.pools.byName.clear();
        story.passSeconds(2);
        assertThat(story.starts).endsWith("y:db3");
    }

    @Test
    void aMinionThatWaitedAfterItsConditionIsCheckedAgainAndHoldsNoPlaceMeanwhile() {
        story.pool("db", CHECKED);
        var batch = story.batch(
                "x",
                "tgt: [db1], steps: [{fun: simulated.work, arg: [JID, 1, false], onlyif: {fun: simulated.ask, arg: [JID, 0, false]}}]");
        story.passUntil(() -> story.published.contains("simulated.ask"));
        story.steer(batch, Command.Kind.PAUSE);
        story.passUntilEnded(story.batch("y", "tgt: [db2]"));
        story.fallsIll("db3");

        story.steer(batch, Command.Kind.RESUME);
        story.passSeconds(30);
        assertThat(story.starts).containsExactly("y:db2");
        assertHeld(batch, "db3 is not healthy");

        story.recovers("db3");
        story.passUntilEnded(batch);
        assertThat(story.starts).endsWith("x:db1");
    }

    @Test
    void aLongConditionIsAskedOnceAndTheOthersAgainAfterIt() {
        story.pool("db", CHECKED);
        story.jobMillis = 20_000;
        var batch = story.batch(
                "x",
                "tgt: [db1], steps: [{fun: simulated.work, arg: [JID, 1, false], onlyif: {fun: simulated.ask, arg: [JID, 0, false]}}]");
        story.passUntil(() -> story.published.contains("simulated.ask"));
        story.published.clear();

        story.passUntilEnded(batch);

        assertThat(story.published)
                .doesNotContain("simulated.ask")
                .containsSubsequence(Clusters.HEALTHY, "simulated.work");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fun: pkg.version                          | true
            fun: state.apply, kwarg: {test: true}     | true
            fun: pkg.upgrade                          | false
            fun: cmd.run, arg: [sleep 1]              | false
            fun: [pkg.version, pkg.upgrade]           | false
            """)
    void readingAndDryRunsAreNeitherHeldNorCounted(String job, boolean isFree) {
        story.pool("db", ONE_AT_A_TIME);
        var batch = story.batch("x", "tgt: 'db*', " + job);

        story.passUntil(() -> batch.status.counts().running() > 0);

        assertThat(batch.status.counts().running()).isEqualTo(isFree ? 3 : 1);
        story.passSeconds(1);
        assertThat(story.member("db", "db1").state())
                .isEqualTo(isFree ? PoolMember.State.AVAILABLE : PoolMember.State.AT_WORK);
    }

    @Test
    void aBatchThatIgnoresPoolsIsNotHeldButCountsAndIsOnRecord() {
        story.pool("db", CHECKED);
        story.jobMillis = 20_000;
        var urgent = story.batch("x", "tgt: [db1, db2], ignore_pools: A zero-day.");
        story.passUntil(() -> story.starts.size() == 2);
        var batch = story.batch("y", "tgt: [db3]");
        story.passSeconds(5);

        assertHeld(batch, "db1 is at work in batch " + urgent.jid, "db2 is at work");
        assertThat(lines(urgent, HistoryEntry.Kind.POOLS_IGNORED))
                .singleElement()
                .extracting(HistoryEntry::by, HistoryEntry::comment)
                .containsExactly("operator", "A zero-day.");
    }

    @Test
    void aCheckThatTheMasterRefusesHoldsTheMembersAndIsNotAskedInALoop() {
        story.site.refusedFunctions = Set.of(Clusters.HEALTHY);
        story.pool("db", CHECKED);
        var batch = story.batch("x", "tgt: '*'");
        story.passSeconds(10);
        story.site.refusedFunctions = Set.of();
        assertThat(story.starts).containsExactly("x:web1", "x:web2");
        assertHeld(batch, "Pool db cannot be checked. The master refuses to ask its members " + Clusters.HEALTHY);

        story.passUntilEnded(batch);
    }

    @Test
    void aHeldBatchCanBeCancelled() {
        story.pool("db", CHECKED);
        story.kill("db3");
        var batch = story.batch("x", "tgt: 'db*'");
        story.passSeconds(20);

        story.steer(batch, Command.Kind.CANCEL);
        story.passSeconds(2);

        assertThat(batch.status.state()).isEqualTo(BatchState.CANCELLED);
        assertThat(story.starts).isEmpty();
    }

    @Test
    void theTimeOfAHoldOutlastsARestart() {
        story.pool("db", CHECKED);
        story.kill("db3");
        var batch = story.batch("x", "tgt: 'db*'");
        story.passSeconds(30);
        Instant since = batch.status.checkpoint().pools().heldSince();

        story.crashTheService();
        story.passSeconds(400);

        assertThat(batch.status.checkpoint().pools().heldSince()).isNotNull().isEqualTo(since);
        assertThat(lines(batch, HistoryEntry.Kind.POOL_FULL)).hasSize(1);
    }

    @Test
    void theForecastCountsThePool() {
        IntStream.rangeClosed(4, 10).forEach(number -> story.add("db" + number));
        story.pool("db", CHECKED);
        story.jobMillis = 20_000;
        var batch = story.batch("x", "tgt: 'db*'");
        story.passUntil(() -> story.starts.size() == 3);
        story.passSeconds(2);
        Instant expected = batch.status.checkpoint().expectedEnd();

        story.passUntilEnded(batch);

        assertThat(expected).isCloseTo(batch.status.finishedAt(), within(5, ChronoUnit.SECONDS));
    }

    @Test
    void aMasterWithoutPoolsIsAskedNothingMoreAndNorIsAPoolThatABatchCannotMeet() {
        story.jobMillis = 100;
        story.passUntilEnded(story.batch("x", "tgt: 'web*'"));
        story.passSeconds(300);
        assertThat(story.published).containsExactly("test.ping", "simulated.work");

        story.pool("db", CHECKED + ", group_by: cluster");
        story.published.clear();
        story.passUntilEnded(story.batch("y", "tgt: 'web*'"));
        assertThat(story.published).doesNotContain("grains.get", Clusters.HEALTHY);
    }

    @ParameterizedTest
    @CsvSource({
        "max_unavailable, 34%, 3, 1",
        "max_unavailable, 33%, 3, 0",
        "min_available, 51%, 3, 1",
        "min_available, 51%, 4, 1",
        "min_available, 2, 5, 3",
        "min_available, 4, 3, 0"
    })
    void aShareIsRoundedToTheSafeSide(String field, String share, int members, int limit) {
        assertThat(PoolRequest.read(Map.of("tgt", "*", field, share))
                        .resolve("p")
                        .limitOf(members))
                .isEqualTo(limit);
    }
}
