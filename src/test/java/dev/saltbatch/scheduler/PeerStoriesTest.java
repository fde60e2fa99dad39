package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.JidSource;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two masters of the same minions, on the real loop and a clock that the test moves. m1 and m3 turn to the first peer first. */
class PeerStoriesTest implements Scenario {
    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private final Simulation world = new Simulation(1, null, simulation -> this);
    private final Site site = new Site("default", new SimulatedMaster(world.time));
    private final JidSource jids = new JidSource(world.time);
    private final Map<String, Instant> starts = new LinkedHashMap<>();

    @Override
    public List<Site> sites() {
        return List.of(site);
    }

    private void given(SimulatedMaster.Layout layout, boolean hasEngine) {
        Stream.of("m1", "m2", "m3", "m4").forEach(name -> site.master.add(name).keepsReturns = true);
        site.master.work = (job, minion) -> {
            world.referee.jobStarts(job, minion);
            starts.put(minion, world.time.instant());
            return SimulatedMaster.Work.taking(20_000, true, 0);
        };
        site.hasEngine = hasEngine;
        site.hasEarlierRuns = false;
        site.addPeer(layout);
        world.faults.healed = true;
        world.start();
    }

    private StoredRows batch(String fields) {
        Jid jid = jids.get();
        var request = Json.merged(
                Json.fields("tgt: '*', batch_delay: 0, fun: 'simulated.work', arg: ['" + jid + "', 1, false]"),
                Json.fields(fields));
        var rows = new StoredRows(
                jid, BatchRequest.read(request).resolve(SimulatedLink.profileOf(site)), world.time.instant());
        world.database.batches.put(jid, new SimulatedDatabase.Row(site.name, rows, world.time.instant()));
        return rows;
    }

    private void passSeconds(int seconds) {
        world.time.runUntil(world.time.instant().plusSeconds(seconds));
    }

    private void crash(int place) {
        site.peers.get(place).crash();
        if (site.hasEngine) {
            site.peers.get(place).breakStreams(() -> false);
        }
    }

    private static String outcomes(StoredRows batch) {
        return batch.minions.values().stream()
                .map(minion -> Text.word(minion.state()))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "ACTIVE, false, 0",
        "ACTIVE, false, 1",
        "ACTIVE, true, 0",
        "FAILOVER, false, 0",
        "FAILOVER, true, 0",
        "FAILOVER, true, 1"
    })
    void withOnePeerGoneForGoodNoResultIsLostAndNoStartIsLong(
            SimulatedMaster.Layout layout, boolean hasEngine, int lost) {
        given(layout, hasEngine);
        StoredRows batch = batch("batch: 1");
        passSeconds(20);
        crash(lost);
        passSeconds(150);

        assertThat(batch.status.state()).isEqualTo(BatchState.SUCCEEDED);
        List<Instant> times = List.copyOf(starts.values());
        assertThat(IntStream.range(1, 4)
                        .mapToLong(next -> Duration.between(times.get(next - 1), times.get(next))
                                .toSeconds()))
                .allMatch(seconds -> seconds >= 20 && seconds < 35);
    }

    @Test
    void minionsThatNoLivePeerReachesAreWaitedForWhileOthersGoAhead() {
        given(SimulatedMaster.Layout.CLUSTER, false);
        StoredRows batch = batch("batch: 2");
        passSeconds(10);
        crash(0);
        passSeconds(3600);
        assertThat(outcomes(batch)).isEqualTo("running succeeded queued succeeded");
        assertThat(batch.status.reason().code()).isEqualTo(Reason.Code.PEER_AWAY);

        site.master.restart(() -> 5000);
        passSeconds(60);
        assertThat(batch.status.state()).isEqualTo(BatchState.SUCCEEDED);
        assertThat(batch.history.values())
                .filteredOn(line -> line.kind() == HistoryEntry.Kind.OUTAGE)
                .satisfiesExactly(
                        line -> assertThat(line.text()).matches("The peer .+ is away."),
                        line -> assertThat(line.text()).isEqualTo("Every peer is back."));
    }

    @Test
    void aKillWaitsForNoPeer() {
        given(SimulatedMaster.Layout.CLUSTER, true);
        StoredRows batch = batch("batch: 1");
        passSeconds(10);
        crash(0);
        passSeconds(100);
        world.database.send(batch.jid, new Command(Command.Kind.KILL, "operator"));
        passSeconds(30);

        assertThat(outcomes(batch)).isEqualTo("timed_out skipped skipped skipped");
    }

    private void loseFirstApiFor(int seconds) {
        SimulatedPeer first = site.peers.get(0);
        first.apiAwayUntil = world.time.instant().plusSeconds(seconds);
        first.breakStreams(() -> false);
    }

    /** m4 is a dead key, and the service has heard each of the others. */
    private void givenAnEarlierBatch() {
        given(SimulatedMaster.Layout.FAILOVER, false);
        site.master.kill(site.master.minions.get("m4"));
        batch("batch: 4");
        passSeconds(60);
    }

    @Test
    void aNewBatchWaitsForTheLostPeersMinionsAndNotForADeadKey() {
        givenAnEarlierBatch();
        loseFirstApiFor(600);
        StoredRows batch = batch("batch: 4");
        passSeconds(500);
        assertThat(outcomes(batch)).isEqualTo("queued succeeded queued down");
        assertThat(batch.status.reason().code()).isEqualTo(Reason.Code.PEER_AWAY);
        passSeconds(200);
        assertThat(outcomes(batch)).isEqualTo("succeeded succeeded succeeded down");
    }

    @Test
    void oneThatNeedsEachMinionsAnswerGoesOnWithoutThem() {
        givenAnEarlierBatch();
        loseFirstApiFor(600);
        StoredRows batch = batch("batch: 4, max_down: 3");
        passSeconds(200);
        assertThat(outcomes(batch)).isEqualTo("down succeeded down down");
        assertThat(batch.minions.get(new MinionId("m1")).reason().text()).contains("is away");
    }

    @Test
    void theLossOfAPeerDoesNotBringBackADeletedKey() {
        givenAnEarlierBatch();
        site.master.minions.remove("m1");
        batch("batch: 4");
        passSeconds(60);
        loseFirstApiFor(600);
        StoredRows batch = batch("batch: 4");
        passSeconds(200);
        assertThat(batch.minions.keySet()).map(MinionId::value).containsExactly("m2", "m3", "m4");
    }
}
