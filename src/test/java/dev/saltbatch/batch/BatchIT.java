package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Bus;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The packaged jar on real Salt and the embedded database, judged by the minions' ledger. */
class BatchIT {
    private final Lab lab = Lab.shared();
    private final ServiceProcess service = ServiceProcess.shared();
    private final Api api = service.api();

    @AutoClose
    private final Ledger ledger = new Ledger();

    @Test
    void theWindowSlidesPastASlowMinionAndADeadKey() {
        try (var bus = new Bus(lab)) {
            String jid = api.submit("tgt: '" + Lab.SIX_AND_A_DEAD_KEY
                    + "', batch: 2, batch_delay: 0, metadata: {ticket: 'OPS-1'}," + "batch_presence_ping_timeout: 4,"
                    + ledger.work("median: 0.5, slow: {'db-01': 5}, gated: ['db-01']"));
            api.awaitValue(jid, "/counts/succeeded", 5);
            ledger.openGate();

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("partial/minions_down");
            assertThat(Api.outcome(api.minion(jid, "gone-00"))).isEqualTo("down/no_answer");
            assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(Lab.SIX);
            assertThat(ledger.peak()).isEqualTo(2);
            assertThat(ledger.ended()).endsWith("db-01");

            bus.awaitDone(jid);
            List<JsonNode> events = bus.tagged("salt/batch/" + jid + "/.*");
            assertThat(bus.tagged("salt/batch/" + jid + "/start")).containsExactly(events.get(0));
            assertThat(events).hasSize(2).allSatisfy(event -> {
                assertThat(event.at("/metadata/ticket").asString()).isEqualTo("OPS-1");
                assertThat(event.at("/metadata/batch_jid").asString()).isEqualTo(jid);
                assertThat(Json.texts(event.get("available_minions"))).isEqualTo(Lab.SIX);
                assertThat(Json.texts(event.get("down_minions"))).containsExactly("gone-00");
            });
            assertThat(Json.texts(events.get(1).get("done_minions"))).isEqualTo(Lab.SIX);
            assertThat(bus.tagged("salt/job/" + jid + "/ret/.*"))
                    .hasSize(6)
                    .allMatch(event -> event.at("/metadata/ticket").asString().equals("OPS-1"));
        }
    }

    @Test
    void aLongJobKeepsItsSlotAndAKilledMinionLosesIt() {
        String jid =
                api.submit("tgt: ['db-01', 'db-03', 'db-05'], batch: 2, batch_presence_ping_timeout: 60, timeout: 0.5,"
                        + "gather_job_timeout: 1, lost_after: 6,"
                        + ledger.work("median: 0, gated: ['db-01', 'db-03']"));
        ledger.awaitStarts(2);
        lab.kill("db-03");
        try {
            api.awaitValue(jid, "/counts/succeeded", 1);
            assertThat(api.states(jid))
                    .containsExactly(
                            entry("db-01", "running"), entry("db-03", "timed_out"), entry("db-05", "succeeded"));
            ledger.openGate();

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/minions_failed");
            assertThat(Api.outcome(api.minion(jid, "db-01"))).isEqualTo("succeeded");
            assertThat(Api.outcome(api.minion(jid, "db-03"))).isEqualTo("timed_out/lost");
            assertThat(ledger.started()).containsExactlyInAnyOrder("db-01", "db-03", "db-05");
        } finally {
            lab.revive("db-03");
        }
    }

    @Test
    void killingTheServiceTwiceLosesNothingAndRepeatsNothing() {
        String jid = api.submit("tgt: " + Json.write(Lab.SIX) + ", batch: 2, " + ledger.work("median: 2, size: 5"));
        for (int starts : new int[] {2, 4}) {
            ledger.awaitStarts(starts);
            service.kill();
            Patience.until(() -> ledger.ended().size() >= starts); // these returns are only in the job cache
            service.start();
        }

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(Lab.SIX);
        assertThat(ledger.peak()).isLessThanOrEqualTo(2);
        assertThat(Lab.SIX)
                .allSatisfy(minion -> assertThat(
                                api.minion(jid, minion).get("return").asString())
                        .isEqualTo("xxxxx"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'cmd.run', arg: 'echo it broke; exit 3'   | failed/job_failed    | it broke
            fun: 'state.apply', arg: 'failing'             | failed/states_failed | this-state-fails
            fun: 'state.apply', arg: 'broken'              | failed/state_errors  | Rendering SLS
            fun: 'no.such_function'                        | failed/job_failed    | is not available
            fun: ['test.ping', 'cmd.run'], arg: [[], ['echo second; false']] | failed/job_failed | second
            fun: 'state.apply', kwarg: {mods: 'working'}   | succeeded            | this-state-works
            fun: 'test.false'                              | succeeded            | false
            """)
    void aReturnIsJudgedAndKept(String job, String outcome, String kept) {
        String jid = api.submit("tgt: 'web-00', batch: 1, " + job);

        assertThat(api.finished(jid).get("state").asString()).isEqualTo(outcome.replaceFirst("/.*", ""));
        JsonNode minion = api.minion(jid, "web-00");
        assertThat(Api.outcome(minion)).isEqualTo(outcome);
        assertThat(minion.get("return").toString()).contains(kept);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tgt: 'nobody-*'                          | failed/no_match
            tgt: 'nobody, no-one', tgt_type: 'list'  | failed/nobody_answered
            tgt: 'no-such-group', tgt_type: 'nodegroup' | failed/refused
            """)
    void aTargetWithoutMinionsFailsWithItsReason(String target, String outcome) {
        assertThat(Api.outcome(api.finished(api.submit(target + ", fun: 'test.ping', batch: 1"))))
                .isEqualTo(outcome);
    }

    @Test
    void threeBatchesAtOnceKeepTheirReturnsApart() {
        Map<String, String> jids = Stream.of("red", "green", "blue")
                .collect(Collectors.toMap(
                        word -> word,
                        word -> api.submit("tgt: " + Json.write(Lab.SIX)
                                + ", batch: '50%', batch_delay: 0, fun: 'test.echo', arg: '" + word + "'")));

        jids.forEach((word, jid) -> {
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(Lab.SIX)
                    .allSatisfy(minion -> assertThat(
                                    api.minion(jid, minion).get("return").asString())
                            .isEqualTo(word));
        });
    }

    @Test
    void aJobPastItsTimeoutIsStoppedOnTheMinion() {
        String jid = api.submit("tgt: 'web-00', batch: 1, job_timeout: 2, " + ledger.work("gated: ['web-00']"));

        api.finished(jid);
        assertThat(Api.outcome(api.minion(jid, "web-00"))).isEqualTo("timed_out/job_timeout");
        assertThat(lab.call(
                        Json.fields("client: 'local', tgt: 'web-00', fun: 'saltutil.find_job', arg: ['" + jid + "']")))
                .isEqualTo(Json.tree("{'web-00': {}}"));
    }

    @Test
    void aGrainTargetWithItsOwnDelimiterReachesOnlyThoseThatMatch() {
        String jid =
                api.submit("tgt: 'site|row|row1', tgt_type: 'grain', delimiter: '|', batch: 50, gather_job_timeout: 4,"
                        + "module_executors: ['direct_call']," + ledger.work("median: 0"));

        api.finished(jid);
        assertThat(ledger.started())
                .filteredOn(minion -> !minion.startsWith("ghost")) // stand-ins have no grains to check
                .containsExactlyInAnyOrder("db-01", "db-03", "db-05", "db-07");
    }
}
