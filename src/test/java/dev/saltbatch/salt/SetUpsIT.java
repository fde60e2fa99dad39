package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One hard batch on each supported set-up. {@code verify} runs one that combines several, and {@code -Pmatrix} all. */
class SetUpsIT {
    private enum SetUp {
        SALT_3006(lab -> lab.salt("3006.29")),
        SALT_3007(lab -> lab.salt("3007.16")),
        SALT_3008(lab -> lab),
        TLS_PROXY(lab -> lab.front(LabOptions.Front.TLS_PROXY)),
        TLS_PROXY_3006(lab -> lab.salt("3006.29").front(LabOptions.Front.TLS_PROXY)),
        SQL_JOB_CACHE(LabOptions::withSqlJobCache),
        NO_JOB_CACHE(lab -> lab.set("master", "job_cache: false")),
        ONLY_THE_MINIONS_CACHE(lab -> lab.set("master", "job_cache: false").set("minions", "cache_jobs: true")),
        /** The syndic of 3008.4 fails by itself: after one return that it could not pass on in time, it passes on no more. */
        SYNDIC(lab -> lab.salt("3006.29").behindSyndic()),
        ACTIVE_PAIR(lab -> lab.pair(SimulatedMaster.Layout.ACTIVE)),
        FAILOVER_PAIR(lab -> lab.pair(SimulatedMaster.Layout.FAILOVER)),
        CLUSTER(lab -> lab.pair(SimulatedMaster.Layout.CLUSTER)),
        ROOT_PREFIX(lab -> lab.set("api", "root_prefix: '/salt'")),
        THREADS(lab -> lab.set("minions", "multiprocessing: false")),
        ORDERED_AND_QUEUEING(lab -> lab.set("minions", "multifunc_ordered: true, state_queue: true")),
        TCP_TRANSPORT(lab -> lab.set("master", "transport: 'tcp'").set("minions", "transport: 'tcp'")),
        QUIET_MASTER(lab -> lab.set("master", "auth_events: false, unique_jid: true, minion_data_cache: false")),
        LEAST_RIGHTS(lab -> lab);

        @SuppressWarnings("ImmutableEnumChecker")
        final UnaryOperator<LabOptions> options;

        SetUp(UnaryOperator<LabOptions> options) {
            this.options = options;
        }
    }

    private static LabOptions threeMinions() {
        return LabOptions.minions(3).withLeastRights("lab.work");
    }

    @Test
    void severalSetUpsAtOnce() {
        LabOptions options = threeMinions()
                .front(LabOptions.Front.TLS_PROXY)
                .withSqlJobCache()
                .set("api", "root_prefix: '/salt'")
                .set("web-00", "multiprocessing: false")
                .set("web-02", "multifunc_ordered: true");
        try (var lab = options.start()) {
            runHardBatch(lab, "least", true);
        }
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource
    void eachSetUp(SetUp setUp) {
        try (var lab = setUp.options.apply(threeMinions()).start()) {
            runHardBatch(lab, setUp == SetUp.LEAST_RIGHTS ? "least" : "saltbatch", setUp != SetUp.NO_JOB_CACHE);
        }
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_NONE,
            names = {"TLS_PROXY.*", "ROOT_PREFIX"})
    void eachSetUpThroughTheEngine(SetUp setUp) {
        try (var lab = setUp.options
                .apply(threeMinions())
                .front(LabOptions.Front.ENGINE)
                .start()) {
            runHardBatch(lab, setUp == SetUp.LEAST_RIGHTS ? "least" : "saltbatch", true);
        }
    }

    /** db-01 fails. While the service is killed, the slow web-00 returns and web-02 restarts. */
    private static void runHardBatch(Lab lab, String user, boolean keepsReturns) {
        var ledger = new Ledger();
        try (var service = new ServiceProcess(Json.merged(
                        lab.settings("default", user), TestDatabase.create().settings()))
                .start()) {
            Api api = service.api();
            String jid = api.submit(
                    "tgt: '[wd][eb]*', batch: 2, batch_delay: 0, timeout: 1, gather_job_timeout: 3, batch_presence_ping_timeout: 15,"
                            + "steps: [{" + ledger.work("median: 0, gated: ['web-00'], fail: ['db-01']")
                            + "}, {restarts: true, "
                            + ledger.work("median: 0, label: 'restart'") + "}]");
            awaitReturnOfRestartStep(api, jid, "web-02");

            service.kill();
            ledger.openGate();
            lab.restart("web-02");
            service.start();

            if (keepsReturns) {
                awaitReturnOfRestartStep(api, jid, "web-00");
                lab.restart("web-00");
            }
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/minions_failed");
            assertThat(api.states(jid))
                    .isEqualTo(Map.of(
                            "db-01",
                            "failed",
                            "web-00",
                            keepsReturns ? "succeeded" : "timed_out",
                            "web-02",
                            "succeeded"));
            assertThat(ledger.lines())
                    .filteredOn(Ledger.Line::start)
                    .extracting(line -> line.minion() + line.label())
                    .hasSize(keepsReturns ? 5 : 4)
                    .doesNotHaveDuplicates();
            assertThat(ledger.peak()).isLessThanOrEqualTo(2);
        }
    }

    private static void awaitReturnOfRestartStep(Api api, String jid, String minion) {
        api.awaitOutcome(jid, minion, "running/restarting");
        Patience.until(() -> api.minion(jid, minion).hasNonNull("retcode"));
    }

    /** Salt 3008 no longer compiles {@code onfail_stop: False}. */
    @Test
    @Tag("matrix")
    void aFailureThatOnfailHasHandledPassesWithJudgeRetcode() {
        try (Lab lab = LabOptions.minions(1).salt("3006.29").start();
                var service = new ServiceInJvm(TestDatabase.create(), lab.settings())) {
            Api api = service.api();
            String job = "tgt: 'web-00', batch: 1, fun: 'state.apply', arg: ['handled']";
            assertThat(Api.outcome(api.finished(api.submit(job)))).isEqualTo("failed/minions_failed");
            assertThat(Api.outcome(api.finished(api.submit(job + ", judge: 'retcode'"))))
                    .isEqualTo("succeeded");
        }
    }
}
