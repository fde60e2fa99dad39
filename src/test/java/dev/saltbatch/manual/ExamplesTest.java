package dev.saltbatch.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The manual's requests on a simulated fleet. Those that need a real balancer, monitor or minion run in an IT as well. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExamplesTest {
    @AutoClose
    private final SimulatedSaltApi salt = new SimulatedSaltApi(List.of("db1", "db2", "db3", "web1", "web2"));

    @AutoClose
    private final ServiceInJvm service = new ServiceInJvm(
            TestDatabase.create(),
            Json.merged(
                    salt.settings("default"),
                    Map.of(
                            "saltbatch.monitors.metrics.type",
                            "prometheus",
                            "saltbatch.monitors.metrics.url",
                            salt.url(),
                            "saltbatch.monitors.alerts.type",
                            "alertmanager",
                            "saltbatch.monitors.alerts.url",
                            salt.url())));

    private final Api api = service.api();
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @BeforeEach
    void noteEachJob() {
        ran.clear();
        salt.with(master -> master.work = (job, minion) -> {
            ran.add(minion + " " + job.fun());
            return job.fun().equals("system.reboot")
                    ? new SimulatedMaster.Work(0, new SimulatedMaster.Result(true, 0), 500)
                    : SimulatedMaster.Work.taking(0, true, 0);
        });
    }

    /** Submits a request without the waits that it has by default. */
    private String submit(String request) {
        return api.submit(
                Json.merged(Json.yaml(request), Json.fields("batch_delay: 0, timeout: 1, gather_job_timeout: 1")));
    }

    @Test
    void everyRequestIsValid() {
        String nextYear = Year.now(ZoneOffset.UTC).plusYears(1) + "-";
        List<String> requests = Manual.pages().stream()
                .flatMap(page -> Manual.blocks(page, "yaml|json").stream())
                .filter(Pattern.compile("(?m)^batch:|\"batch\":").asPredicate())
                .filter(block -> !block.startsWith("{\"type\": \"rollout.")) // a webhook's event, which names its batch
                .map(request -> request.replace("2027-", nextYear))
                .toList();

        assertThat(requests)
                .hasSizeGreaterThanOrEqualTo(11)
                .allSatisfy(request -> api.post(
                                Api.ROLLOUTS + "/preview",
                                Json.merged(Json.yaml(request), Json.fields("batch_presence_ping_timeout: 1")))
                        .expect(200));
    }

    @Test
    void aCanaryThatFailsKeepsTheReleaseFromTheOthers() {
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, "broken", 1));
        String jid = submit(Manual.block("docs/guides/start-with-a-canary.md", "yaml", "web-version"));

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/max_failures");
        assertThat(api.states(jid)).isEqualTo(Map.of("web1", "failed", "web2", "skipped"));
    }

    @Test
    void eachStageWaitsToBeResumed() {
        String jid = submit(Manual.block("docs/guides/start-with-a-canary.md", "yaml", "new-agent"));

        for (int done : List.of(1, 2)) {
            api.awaitValue(jid, "/counts/succeeded", done);
            api.awaitValue(jid, "/state", "paused");
            assertThat(ran).hasSize(done);
            api.steer(jid, "resume");
        }

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    @Test
    void aMachineIsPatchedRebootedAndCheckedBeforeTheNext() {
        String jid = submit(Manual.filledIn(
                Manual.block("docs/guides/patch-and-reboot.md", "yaml", "os-patch"),
                "os_family:Suse\ntgt_type: grain",
                "web*"));

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ran)
                .containsExactly(
                        "web1 pkg.upgrade",
                        "web1 system.reboot",
                        "web1 cmd.run",
                        "web2 pkg.upgrade",
                        "web2 system.reboot",
                        "web2 cmd.run");
    }

    @Test
    void oneRackIsFinishedBeforeTheNext() {
        salt.with(master -> Map.of("db1", "a", "db2", "b", "db3", "a")
                .forEach((minion, rack) -> master.add(minion).grains.put("rack", rack)));
        String jid = submit(Manual.filledIn(
                Manual.block("docs/guides/go-rack-by-rack.md", "yaml", "db-upgrade"),
                "batch_wait: 120",
                "batch_wait: 0"));

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ran)
                .filteredOn(job -> job.endsWith("state.apply"))
                .containsExactly("db1 state.apply", "db3 state.apply", "db2 state.apply");
    }

    @Test
    void aBatchForOneNightWaitsForThatNight() {
        String jid = submit(Manual.filledIn(
                Manual.block("docs/guides/keep-to-a-calendar.md", "yaml", "nightly-highstate"),
                "2027-",
                Year.now(ZoneOffset.UTC).plusYears(1) + "-"));

        api.awaitValue(jid, "/reason_code", "not_before");
        assertThat(ran).isEmpty();
    }
}
