package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.ServiceProcess;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Dry runs, canaries, orders and executors on real Salt, judged by the minions' ledger. */
class SafeguardsIT {
    private static final String PATIENT = "batch_presence_ping_timeout: 60, batch_delay: 0, ";

    private final Api api = ServiceProcess.shared().api();

    @AutoClose
    private final Ledger ledger = new Ledger();

    private String work(String label, String more) {
        return ledger.work("median: 0, label: '" + label + "'" + more);
    }

    private List<String> jobs() {
        return ledger.lines().stream()
                .filter(Ledger.Line::start)
                .map(line -> line.minion() + " " + line.label())
                .toList();
    }

    private JsonNode followUp(String jid, String verb) {
        return api.finished(api.steer(jid, verb).expect(202).get("jid").asString());
    }

    @Test
    void aDryRunThatFailsChangesNothingAndNeitherDoesItsRetry() {
        String jid = api.submit(
                PATIENT + "tgt: 'web-00', batch: 1, failhard: true, on_failure: 'rollback', steps: [{run_on: 'db-01', "
                        + work("drain", "")
                        + "}, {fun: 'state.apply', arg: ['failing', 'test=True']}], rescue: [{" + work("rescue", "")
                        + "}], always: [{" + work("always", "")
                        + "}], rollback: [{" + work("undo", "") + "}]");

        JsonNode batch = api.finished(jid);

        assertThat(Api.outcome(batch)).isEqualTo("failed/max_failures");
        assertThat(batch.get("dry_run").asBoolean()).isTrue();
        assertThat(api.steer(jid, "rollback").expect(409).toString()).contains("dry run");
        assertThat(followUp(jid, "retry").get("dry_run").asBoolean()).isTrue();
        assertThat(jobs()).isEmpty();
    }

    @Test
    void aMinionThatWasPassedOverIsNoCanaryAndIsNotRolledBack() {
        String jid = api.submit(PATIENT + "tgt: 'web*', batch: [1, 3], steps: [{unless: 'test $LAB_NAME = web-00', "
                + work("deploy", ", fail: ['web-02', 'web-04', 'web-06']")
                + "}, {fun: 'cmd.run', arg: ['test -e /'], retries: 2}], rollback: [{" + work("undo", "") + "}]");

        api.finished(jid);
        followUp(jid, "rollback");

        assertThat(jobs()).containsExactly("web-02 deploy", "web-02 undo");
    }

    @Test
    void aMinionThatOnlyPreparedDoesNotOpenTheWindow() {
        api.finished(api.submit(PATIENT + "tgt: 'web*', batch: [1, 3], steps: [{" + work("prepare", "")
                + "}, {unless: 'test $LAB_NAME = web-00', " + work("deploy", ", fail: ['web-02', 'web-04', 'web-06']")
                + "}]"));

        assertThat(jobs()).containsExactly("web-00 prepare", "web-02 prepare", "web-02 deploy");
    }

    @Test
    void thePrimaryComesLastAlthoughAnotherBatchHoldsItsReplica() {
        api.submit(PATIENT + "tgt: 'db-01', batch: 1, " + work("other", ", gated: ['db-01']"));
        ledger.awaitStarts(1);

        String given = api.submit(PATIENT + "tgt: ['db-01', 'db-03'], batch: 1, order: 'given', " + work("given", ""));
        String grouped =
                api.submit(PATIENT + "tgt: ['db-01', 'web-00'], batch: 2, group_by: 'rack', group_order: ['r1', 'r0'], "
                        + work("grouped", ""));
        Stream.of(given, grouped).forEach(jid -> api.awaitValue(jid, "/reason_code", "exclusive"));
        ledger.openGate();
        Stream.of(given, grouped).forEach(api::finished);

        assertThat(jobs())
                .containsSubsequence("db-01 given", "db-03 given")
                .containsSubsequence("db-01 grouped", "web-00 grouped");
    }

    @Test
    void aMistypedHostIsDownAndCountsAgainstMaxDown() {
        String request =
                PATIENT + "tgt: 'web*', limit_to: ['web-00', 'web-2', 'db-01'], batch: 2, " + work("patch", "");
        assertThat(api.post(Api.BATCHES + "/preview", Json.fields(request + ", max_down: 1"))
                        .expect(200)
                        .get("notes")
                        .toString())
                .contains("web-2 is named in limit_to", "max_down is 1");
        assertThat(Api.outcome(api.finished(api.submit(request + ", max_down: 1"))))
                .isEqualTo("failed/too_many_down");

        String jid = api.submit(request);

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("partial/minions_down");
        assertThat(Api.outcome(followUp(jid, "retry"))).isEqualTo("failed/no_match");
        assertThat(jobs()).containsExactly("web-00 patch");
    }

    @Test
    void aBalancerIsRestartedOnlyWhileNoServerIsDrainedOnIt() {
        String first = api.submit(PATIENT + "tgt: 'web-0[02]', batch: 1, steps: [{run_on: 'db-01', " + work("drain", "")
                + "}, {" + work("patch", ", gated: ['web-00']") + "}, {run_on: 'db-01', " + work("undrain", "") + "}]");
        ledger.awaitStarts(2);

        String second = api.submit(PATIENT + "tgt: 'db-01', batch: 1, steps: [{" + work("restart", "")
                + "}, {run_on: 'web-02', " + work("tell", "") + "}]");
        api.awaitValue(second, "/reason_code", "exclusive");
        ledger.openGate();

        assertThat(Stream.of(first, second).map(jid -> Api.outcome(api.finished(jid))))
                .containsOnly("succeeded");
        assertThat(jobs())
                .containsExactly(
                        "db-01 drain",
                        "web-00 patch",
                        "db-01 undrain",
                        "db-01 restart",
                        "web-02 tell",
                        "db-01 drain",
                        "web-02 patch",
                        "db-01 undrain");
    }
}
