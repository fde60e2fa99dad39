package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Set-ups on which an answer of Salt's does not mean what it seems to. Its job cache is in SQL, and its link can be cut. */
class EvidenceIT {
    private static final String QUICK =
            "batch_delay: 0, timeout: 1, gather_job_timeout: 1, batch_presence_ping_timeout: 60, ";

    private static Lab lab;
    private static TcpProxy link;
    private static ServiceInJvm service;
    private static Api api;

    @AutoClose
    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void start() {
        lab = LabOptions.minions(3)
                .front(LabOptions.Front.PLAIN)
                .withSqlJobCache()
                .withLeastRights("lab.work", "state.apply")
                .set("users", "nosignals: ['test.ping', 'lab.work', 'config.get', '@runner']")
                .set("minions", "cache_jobs: true")
                .set("db-01", "multiprocessing: false, multifunc_ordered: true")
                .start();
        link = new TcpProxy(lab.port());
        var settings = Json.merged(lab.settings(), lab.settings("least", "least"));
        settings.putAll(lab.settings("nosignals", "nosignals"));
        settings.put("saltbatch.masters.default.url", lab.urlVia(link.port()));
        settings.put("saltbatch.masters.default.delivery-grace", "3");
        service = new ServiceInJvm(TestDatabase.create(), settings);
        api = service.api();
    }

    @AfterAll
    static void stop() throws IOException {
        if (service != null) {
            service.close();
            link.close();
            lab.close();
        }
    }

    @AfterEach
    void mendTheLink() {
        link.unblock();
    }

    private static void runOutsideTheService(String fields) {
        lab.call(Json.fields("client: 'local_async', " + fields));
    }

    /** Lets the service ask that many more questions, which is how a test sees that it goes on waiting. */
    private static void awaitProbes(int more) {
        String series = "publishes_total.*least.*probe";
        double wanted = Metrics.of(api).sum(series) + more;
        Patience.until(() -> Metrics.of(api).sum(series) >= wanted);
    }

    @Test
    void aQueuedStateRunKeepsItsSlotAndIsStoppedOnlyOnceItRuns() {
        var blocker = new Ledger();
        runOutsideTheService("tgt: 'web-00', " + blocker.queuedStateRun("median: 0, gated: ['web-00']"));
        blocker.awaitStarts(1);
        try {
            String jid = api.submit(QUICK + "master: 'least', tgt: 'web*', batch: 1, "
                    + ledger.queuedStateRun("median: 0, gated: ['web-00']"));
            api.awaitOutcome(jid, "web-00", "running/waiting_on_minion");
            awaitProbes(5);
            assertThat(api.states(jid)).isEqualTo(Map.of("web-00", "running", "web-02", "queued"));

            api.steer(jid, "cancel?kill=true");
            awaitProbes(8);
            assertThat(api.minion(jid, "web-00").get("reason").asString()).contains("stopped as soon as it starts");
            blocker.openGate();

            api.awaitOutcome(jid, "web-00", "timed_out/killed");
            ledger.openGate();
            runOutsideTheService("tgt: 'web-00', " + blocker.queuedStateRun("median: 0"));
            blocker.awaitStarts(2);
            assertThat(ledger.ended()).isEmpty();
        } finally {
            blocker.openGate();
        }
    }

    @Test
    void aJobThatIsAThreadOfItsMinionIsNeverSignalled() {
        String jid = api.submit(QUICK + "master: 'least', tgt: 'db-01', batch: 1, job_timeout: 2, "
                + ledger.work("median: 0, gated: ['db-01']"));

        assertThat(api.awaitOutcome(jid, "db-01", "running/unstoppable")
                        .get("reason")
                        .asString())
                .contains("multiprocessing: False");
        ledger.openGate();
        api.awaitOutcome(jid, "db-01", "succeeded");
    }

    @ParameterizedTest
    @CsvSource({"ledger, succeeded", "failing, failed/states_failed"})
    void returnsInAListAreJudgedLikeThoseInAMap(String state, String outcome) {
        String pillar = "{__kwarg__: true, pillar: {work: {median: 0, ledger: '" + ledger.path() + "'}}}";
        String jid = api.submit(QUICK + "tgt: 'db-01', batch: 1, fun: ['test.ping', 'state.apply'], arg: [[], ['"
                + state + "', " + pillar + "]]");
        api.awaitOutcome(jid, "db-01", outcome);
    }

    @Test
    void aSliceIsNotSentAgainToAMinionThatRestartedInMidJob() {
        String jid = api.submit(
                QUICK + "tgt: 'web*', batch: 1, batch_wait: 4, " + ledger.work("median: 0, gated: ['web-02']"));
        api.awaitOutcome(jid, "web-00", "succeeded");
        link.mute();
        ledger.awaitStarts(2);
        link.block();
        lab.restart("web-02");
        ledger.openGate();
        link.unblock();

        api.finished(jid);
        assertThat(ledger.started()).containsExactly("web-00", "web-02");
        assertThat(api.minion(jid, "web-02").get("state").asString()).isEqualTo("timed_out");
    }

    @Test
    void aRestartDoesNotHideThatItsJobFailedUnheard() {
        String jid = api.submit(QUICK + "tgt: 'web*', batch: [1, 1], restarts: true, "
                + ledger.work("median: 0, gated: ['web-00'], fail: ['web-00']"));
        ledger.awaitStarts(1);
        finishUnheard(jid, 1);
        lab.restart("web-00");
        link.unblock();

        api.awaitOutcome(jid, "web-00", "failed/job_failed");
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/max_failures");
    }

    private void finishUnheard(String jid, int minions) {
        link.block();
        ledger.openGate();
        Patience.until(() -> lab.call(Map.of("client", "runner", "fun", "jobs.list_job", "jid", jid))
                        .path("Result")
                        .size()
                == minions);
    }

    @Test
    void returnsThatTheJobCacheTrimsAreFetchedFromTheirMinions() {
        String jid = api.submit(QUICK + "tgt: '[wd][eb]*', batch: 3, "
                + ledger.work("median: 0, size: 600000, gated: ['web-00', 'db-01', 'web-02']"));
        ledger.awaitStarts(3);
        finishUnheard(jid, 3);
        link.unblock();

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ledger.ended())
                .extracting(minion ->
                        api.minion(jid, minion).get("return").asString().length())
                .containsExactly(600_000, 600_000, 600_000);
    }

    @Test
    void aRefusedSignalHoldsUpNobodyElse() {
        String jid = api.submit(
                QUICK + "master: 'nosignals', tgt: 'web*', batch: 2, job_timeout: 3, retries: 2, retry_delay: 2,  "
                        + ledger.work("median: 0, gated: ['web-00'], fail: ['web-02']"));

        api.awaitOutcome(jid, "web-00", "running/refused");
        api.awaitOutcome(jid, "web-02", "failed/job_failed");
        Patience.until(() -> Api.outcome(api.batch(jid)), "running"::equals);

        ledger.openGate();
        api.awaitOutcome(jid, "web-00", "succeeded");
    }

    @Test
    void aNameThatNoKeyCanHaveSpoilsNoOther() {
        String jid = api.submit(QUICK + "tgt: ['web-00', 'a/b', 'c\\\\d', '..'], batch: 1, fun: 'test.ping'");
        api.finished(jid);
        assertThat(api.states(jid))
                .isEqualTo(Map.of("web-00", "succeeded", "a/b", "down", "c\\d", "down", "..", "down"));
    }

    @Tag("matrix")
    @Test
    void twoProcessesWithOneIdAreNamed() {
        lab.startTwin("web-02");
        try {
            Patience.until(() -> {
                String jid = api.submit(QUICK + "tgt: 'web-02', batch: 1, fun: 'grains.get', arg: 'pid'");
                api.finished(jid);
                return api.get(Api.BATCHES).body().contains("web-02 answered twice");
            });
        } finally {
            lab.kill("web-02-twin");
        }
    }

    @Tag("matrix")
    @Test
    void aMinionInBlackoutWhoseJobDiedLosesItsSlot() {
        String jid = api.submit(
                QUICK + "tgt: 'web-02', batch: 1, lost_after: 30, " + ledger.work("median: 0, gated: ['web-02']"));
        ledger.awaitStarts(1);
        Path grains = lab.root().resolve("web-02/etc/grains");
        try {
            Scratch.write(grains, "minion_blackout: true");
            lab.kill("web-02");
            lab.start("web-02");
            assertThat(api.awaitOutcome(jid, "web-02", "timed_out/lost")
                            .get("reason")
                            .asString())
                    .contains("minion_blackout");
        } finally {
            Scratch.write(grains, "{}");
            lab.restart("web-02");
        }
    }
}
