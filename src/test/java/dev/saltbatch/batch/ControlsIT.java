package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.ServiceProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The rollout controls on real Salt, judged by the minions' ledger. */
class ControlsIT {
    private static final String PATIENT = "batch_presence_ping_timeout: 60, batch_delay: 0, ";
    private static final List<String> GHOSTS =
            IntStream.range(0, 40).mapToObj("ghost-%05d"::formatted).toList();

    private final Lab lab = Lab.shared();
    private final ServiceProcess service = ServiceProcess.shared();
    private final Api api = service.api();

    @AutoClose
    private final Ledger ledger = new Ledger();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            batch: [1, '50%']                                 | 1
            batch: 10, max_failures: 2, strict_failures: true | 3
            """)
    void aJobThatFailsEverywhereReachesFewMinions(String controls, int reached) {
        String jid = api.submit(PATIENT + "tgt: 'ghost-*', " + controls + ", "
                + ledger.work("median: 0.1, fail: " + Json.write(GHOSTS)));

        JsonNode batch = api.finished(jid);
        assertThat(Api.outcome(batch)).isEqualTo("failed/max_failures");
        assertThat(batch.at("/counts/skipped").asInt()).isEqualTo(40 - reached);
        assertThat(ledger.started()).hasSize(reached);
    }

    @Test
    void aRetryRunsTheFailedAndTheSkippedOnly() {
        String jid = api.submit(
                PATIENT + "tgt: 'ghost-*', batch: [2, 1, 10], " + ledger.work("median: 0.1, fail: ['ghost-00002']"));
        api.finished(jid);
        assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(GHOSTS.subList(0, 3));

        JsonNode retry = api.steer(jid, "retry").expect(202);
        String again = retry.get("jid").asString();
        api.finished(again);
        assertThat(retry.get("retry_of").asString()).isEqualTo(jid);
        assertThat(api.states(again)).containsOnlyKeys(GHOSTS.subList(2, 40));

        api.finished(api.post(Api.BATCHES + "/" + again + "/retry", Json.fields("states: ['skipped']"))
                .expect(202)
                .get("jid")
                .asString());
        var expected = new ArrayList<>(GHOSTS);
        expected.add("ghost-00002");
        assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void neverTwoOfARackAndFourWheneverFourCanBe() {
        List<String> first = List.of("db-01", "db-03", "web-00", "web-02");
        List<String> second = List.of("db-05", "db-07", "web-04", "web-06");
        String jid = api.submit(PATIENT + "tgt: '[wd]*', batch: 6, group_by: 'rack', group_limit: 1, "
                + ledger.work("median: 0.3, gated: ['db-01', 'db-07', 'web-04', 'web-06']"));
        api.awaitValue(jid, "/counts/succeeded", 3);
        ledger.awaitStarts(7); // three racks have moved on while the fourth is blocked
        assertThat(ledger.started().size() - ledger.ended().size()).isEqualTo(4);
        api.awaitOutcome(jid, "db-05", "queued/group_limit"); // "publishing", until the master has replied
        ledger.openGate();

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        for (int rack = 0; rack < 4; rack++) {
            assertThat(ledger.peakAmong(Set.of(first.get(rack), second.get(rack))::contains))
                    .isOne();
        }
    }

    @Test
    void aNestedGrainMakesGroupsToo() {
        JsonNode plan = api.post(
                        Api.BATCHES + "/preview",
                        Json.fields(PATIENT + "tgt: '[wd]*-0[0-3]', fun: 'a.b', batch: 1, group_by: 'site:row'"))
                .expect(200);

        assertThat(plan.get("groups"))
                .isEqualTo(
                        Json.tree(
                                "[{name: 'row1', minions: ['db-01', 'db-03']}, {name: 'row0', minions: ['web-00', 'web-02']}]"));
    }

    /** The test is the init system here: it restarts a minion that asks for it, or fails to. */
    @Test
    @Tag("matrix")
    void stepsRunInOrderThroughRestartsOfTheMinionAndKillsOfTheService() {
        String jid = api.submit(PATIENT
                + "tgt: ['db-05', 'db-07', 'web-06'], batch: 1, failhard: true, timeout: 1, gather_job_timeout: 1, lost_after: 20,"
                + "steps: [{" + ledger.work("label: 'drain'") + "},"
                + "{" + ledger.work("label: 'restart', gated: ['db-05', 'db-07']")
                + ", restarts: true, restart_timeout: 25},"
                + "{fun: 'lab.healthy', kwarg: {ledger: '" + ledger.path()
                + "', after: 2}, retries: 3, retry_delay: 1},"
                + "{" + ledger.work("label: 'undrain'") + "}]");
        try {
            killServiceAt(1, () -> {});
            killServiceAt(2, () -> {
                lab.kill("db-05");
                lab.start("db-05");
            });
            killServiceAt(3, () -> {});
            killServiceAt(5, () -> {});
            ledger.awaitStarts(7);
            lab.kill("db-07");

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/max_failures");
            assertThat(ledger.lines().stream()
                            .filter(Ledger.Line::start)
                            .map(line -> line.minion() + " " + line.label()))
                    .containsExactly(
                            "db-05 drain",
                            "db-05 restart",
                            "db-05 check",
                            "db-05 check",
                            "db-05 undrain",
                            "db-07 drain",
                            "db-07 restart");
            assertThat(api.minion(jid, "db-05").get("attempts"))
                    .extracting(attempt -> attempt.get("state").asString())
                    .containsExactly("succeeded", "succeeded", "failed", "succeeded", "succeeded");
            assertThat(Api.outcome(api.minion(jid, "db-07"))).isEqualTo("timed_out/restart_timeout");
            assertThat(Api.outcome(api.minion(jid, "web-06"))).isEqualTo("skipped/max_failures");
        } finally {
            lab.kill("db-07");
            lab.revive("db-07");
        }
    }

    private void killServiceAt(int starts, Runnable meanwhile) {
        ledger.awaitStarts(starts);
        service.kill();
        meanwhile.run();
        service.start();
    }

    @Test
    @Tag("matrix")
    void pauseKillResizeResume() {
        String jid = api.submit(PATIENT + "tgt: " + Json.write(Lab.SIX) + ", batch: 1, "
                + ledger.work("median: 0, gated: " + Json.write(Lab.SIX)));
        ledger.awaitStarts(1);
        api.steer(jid, "pause");
        service.kill();
        service.start();
        api.send("PATCH", Api.BATCHES + "/" + jid, Json.fields("batch: 3"));
        assertThat(Api.outcome(api.awaitValue(jid, "/window", 3))).isEqualTo("paused/paused");
        assertThat(ledger.started()).hasSize(1);

        api.steer(jid, "resume");
        ledger.awaitStarts(3);
        ledger.openGate();

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(Lab.SIX);
        assertThat(ledger.peak()).isEqualTo(3);
    }

    @Test
    void cancelWithKillEndsTheRunningJobs() {
        String jid = api.submit(PATIENT + "tgt: " + Json.write(Lab.SIX) + ", batch: 2, " + ledger.work("median: 600"));
        ledger.awaitStarts(2);

        api.steer(jid, "cancel?kill=true");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("cancelled/cancelled");
        assertThat(Api.outcome(api.minion(jid, "db-01"))).isEqualTo("timed_out/killed");
        assertThat(ledger.started()).hasSize(2);
        assertThat(lab.call(Json.fields(
                        "client: 'local', tgt: 'db-0[13]', fun: 'saltutil.find_job', arg: ['" + jid + "']")))
                .isEqualTo(Json.tree("{'db-01': {}, 'db-03': {}}"));
    }

    @Test
    void twoBatchesNeverShareAMinionAndBothFinish() {
        String request =
                PATIENT + "tgt: " + Json.write(Lab.SIX) + ", batch: 4, " + ledger.work("median: 0.5, gated: ['db-01']");
        String first = api.submit(request);
        ledger.awaitStarts(1);
        String second = api.submit(request);
        api.awaitValue(second, "/counts/succeeded", 5);
        assertThat(api.minion(second, "db-01").get("reason").asString()).contains(first);
        ledger.openGate();

        assertThat(List.of(first, second))
                .allMatch(jid -> Api.outcome(api.finished(jid)).equals("succeeded"));
        assertThat(ledger.started()).hasSize(12);
        assertThat(Lab.SIX).allMatch(minion -> ledger.peakAmong(minion::equals) == 1);
    }
}
