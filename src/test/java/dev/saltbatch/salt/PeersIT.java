package dev.saltbatch.salt;

import static dev.saltbatch.lab.Checkup.assertFound;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Bus;
import dev.saltbatch.lab.Checkup;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Two real masters of the same minions. {@code verify} runs one layout, and {@code -Pmatrix} each on both transports. */
class PeersIT {
    private static final String GUIDE = "docs/guides/use-redundant-masters.md";
    private static final String KEY = "saltbatch.masters.default.";
    private static final String BALANCER = "web-02";
    private static final List<String> SERVERS = List.of("db-01", "web-00");

    @AutoClose
    private final Ledger ledger = new Ledger();

    private static Lab pair(SimulatedMaster.Layout layout, LabOptions.Front front) {
        return LabOptions.minions(3)
                .pairThatRestarts(layout)
                .front(front)
                .set("minions", Json.yaml(Manual.block(GUIDE, "yaml", "cache_jobs")))
                .start();
    }

    private static Map<String, String> asInTheGuide(Lab lab) {
        Path file = Scratch.folder().resolve("peers.yaml");
        Scratch.write(
                file,
                Manual.filledIn(
                        Manual.block(GUIDE, "yaml", "peers"),
                        "https://salt1.example.com:8000",
                        lab.url(),
                        "https://salt2.example.com:8000",
                        lab.secondUrl()));
        Map<String, String> settings = lab.settings();
        settings.keySet().removeIf(key -> key.endsWith("url"));
        settings.put("spring.config.additional-location", "file:" + file);
        return settings;
    }

    @Test
    void twoActiveMastersAsInTheGuide() throws IOException {
        try (Lab lab = pair(SimulatedMaster.Layout.ACTIVE, LabOptions.Front.ENGINE)) {
            undrainDespiteAKill(lab, true);
            loseTheFirstPeerForGood(lab, asInTheGuide(lab));
        }
    }

    @Tag("matrix")
    @ParameterizedTest
    @CsvSource({"ACTIVE, OWN_TLS", "ACTIVE, ENGINE", "FAILOVER, OWN_TLS", "FAILOVER, ENGINE"})
    void everyBatchGoesOnWithoutTheFirstPeer(SimulatedMaster.Layout layout, LabOptions.Front front) {
        try (Lab lab = pair(layout, front)) {
            loseTheFirstPeerForGood(lab, lab.settings());
        }
    }

    /** web-00 is at work through the first master, by the gateway, when that is killed. Its salt-api lives on. */
    private void loseTheFirstPeerForGood(Lab lab, Map<String, String> settings) {
        int port = Scratch.port();
        settings.put("saltbatch.gateway.port", Integer.toString(port));
        var gateway = new Http("http://127.0.0.1:" + port);
        try (var service = new ServiceInJvm(TestDatabase.create(), settings);
                var caller = new Bus(lab, gateway.url());
                var second = new Bus(lab, lab.secondUrl())) {
            Api api = service.api();
            awaitPeers(api, "true true");
            var call = Json.merged(
                    Lab.credentials("admin"),
                    Json.fields(
                            "client: 'local_async', tgt: ['web-00', 'db-01', 'web-02'], tgt_type: 'list', order: 'given', batch: 1, "
                                    + ledger.work("median: 0, gated: ['web-00']")));
            JsonNode reply = gateway.post("/run", List.of(call)).expect(200).at("/return/0");
            String jid = reply.get("jid").asString();
            assertThat(reply.get("minions")).hasSize(3);
            ledger.awaitStarts(1);
            Patience.until(() -> !caller.tagged("salt/batch/" + jid + "/start").isEmpty());

            lab.kill("master");
            ledger.openGate();

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).containsExactly("web-00", "db-01", "web-02");
            assertThat(ledger.peak()).isOne();
            assertThat(api.minion(jid, "web-00").get("return").asString()).isEqualTo("xx");
            System.out.printf(
                    "Peers: the next minion started %.1f s after the job that was at work had ended.%n",
                    ledger.lines().get(2).time() - ledger.lines().get(1).time());
            Patience.until(() -> caller.hasEnded()
                    && !second.tagged("salt/batch/" + jid + "/done").isEmpty());
            assertThat(second.tagged("salt/batch/" + jid + "/start")).isEmpty();

            awaitPeers(api, "false true");
            String first = lab.url().replace("https://", "");
            Patience.until(() -> Metrics.of(api).sum("peer_up.*" + first) == 0);
            assertThat(Metrics.of(api).sum("peer_up")).isOne();
            assertThat(api.signedIn(Api.OPERATOR).get("/").body()).containsSubsequence(first, "✕ away", "✓ connected");
            var waits = Json.merged(
                    Lab.credentials("admin"),
                    Json.fields("client: 'local_batch', tgt: '[wd][eb]*', batch: '2', fun: 'test.ping'"));
            assertThat(gateway.post("/run", List.of(waits)).expect(200).get("return"))
                    .hasSize(3);
        }
    }

    private static void awaitPeers(Api api, String connected) {
        Patience.until(
                () -> api.get("/api/v1/masters")
                        .expect(200)
                        .at("/items/0/peers")
                        .valueStream()
                        .map(peer -> peer.get("connected").asString())
                        .collect(Collectors.joining(" ")),
                connected::equals);
    }

    /** The lab's cluster has no balancer, so db-01 alone is left when the first master is. */
    @Tag("matrix")
    @ParameterizedTest
    @EnumSource(names = {"OWN_TLS", "ENGINE"})
    void minionsThatOnlyTheLostPeerOfAClusterReachesAreWaitedFor(LabOptions.Front front) {
        try (Lab lab = pair(SimulatedMaster.Layout.CLUSTER, front);
                var service = new ServiceInJvm(TestDatabase.create(), lab.settings())) {
            Api api = service.api();
            String jid = api.submit("tgt: ['web-00', 'web-02', 'db-01'], batch: 2, order: 'name', lost_after: 10, "
                    + ledger.work("median: 0, gated: ['web-00', 'db-01']"));
            ledger.awaitStarts(2);
            lab.kill("master");
            ledger.openGate();

            api.awaitOutcome(jid, "db-01", "succeeded");
            api.awaitValue(jid, "/reason_code", "peer_away");
            double probes = Metrics.of(api).sum("publishes_total.*probe");
            Patience.until(() -> Metrics.of(api).sum("publishes_total.*probe") > probes + 10);
            assertThat(api.states(jid))
                    .isEqualTo(Map.of("db-01", "succeeded", "web-00", "running", "web-02", "queued"));

            lab.start("master");
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @Tag("matrix")
    @Test
    void anUndrainThatAKillHasLostOnItsWayToSaltApiIsSentAgain() throws IOException {
        try (Lab lab = LabOptions.minions(3).set("minions", "cache_jobs: true").start()) {
            undrainDespiteAKill(lab, false);
        }
    }

    /** The service is killed when it has stored an undrain as sent, which never arrives. The engine needs none of the grace. */
    private static void undrainDespiteAKill(Lab lab, boolean throughEngine) throws IOException {
        Map<String, String> settings =
                Json.merged(lab.settings(), TestDatabase.create().settings());
        settings.keySet().removeIf(key -> key.startsWith(KEY) && key.endsWith("url"));
        try (var link = new TcpProxy(throughEngine ? lab.enginePort() : lab.port());
                var work = new Ledger()) {
            settings.put(KEY + (throughEngine ? "engine-url" : "url"), lab.urlVia(link.port()));
            settings.put(KEY + "delivery-grace", throughEngine ? "3600" : "20");
            try (var service = new ServiceProcess(settings).start()) {
                Api api = service.api();
                String jid = api.submit("tgt: " + Json.write(SERVERS) + ", batch: 2, timeout: 60, "
                        + work.drainedWork(BALANCER, "median: 0, gated: " + Json.write(SERVERS)));
                work.awaitStarts(4);
                link.swallowRequests();
                work.openGate();
                Patience.until(link::hasDropped);
                service.kill();
                link.unblock();
                link.cut();
                service.start();

                assertThat(Api.outcome(api.ended(jid))).isEqualTo("succeeded");
                assertThat(SERVERS)
                        .allSatisfy(
                                server -> assertThat(work.jobsOf(server)).containsExactly("drain", "work", "undrain"));
            }
        }
    }

    @Tag("matrix")
    @ParameterizedTest
    @EnumSource
    void doctorTellsPeersFromOtherFleets(SimulatedMaster.Layout layout) {
        try (Lab lab = pair(layout, LabOptions.Front.OWN_TLS);
                Lab namesakes = LabOptions.minions(1).start()) {
            Map<String, String> database = TestDatabase.create().settings();
            List<String> sound = Checkup.run(0, "[wd][eb]*", Json.merged(asInTheGuide(lab), database));
            assertFound(
                    sound,
                    "master default ok fleet",
                    layout == SimulatedMaster.Layout.FAILOVER ? "fail over" : "reach the same minions");
            assertFound(
                    sound,
                    "master default, peer " + lab.secondUrl().replace("https://", "") + " ok job cache",
                    "job cache");

            Map<String, String> mixedUp = Json.merged(lab.settings(), database);
            mixedUp.put(KEY + "peers[0].url", namesakes.url());
            mixedUp.putAll(lab.settings("spare", "saltbatch"));
            mixedUp.put("saltbatch.masters.spare.url", mixedUp.remove("saltbatch.masters.spare.peers[0].url"));
            List<String> faults = Checkup.run(1, "[wd][eb]*", mixedUp);
            assertFound(faults, "master default fault fleet", "serve different fleets");
            assertFound(faults, "master spare fault fleet", "default and spare", "under its peers");
        }
    }
}
