package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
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
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.query.StoredBatches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The engine, set up as its page says, on a real master. The service has no address of salt-api. */
class EngineIT {
    private static final String KEY = "saltbatch.masters.default.";
    private static final String NOBODY = "client: 'local_async', tgt: ['nobody'], tgt_type: 'list', fun: 'test.ping'";
    private static Lab lab;
    private static Http engine;
    private static int port;

    @AutoClose
    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void start() {
        Path folder = Scratch.folder();
        port = Scratch.port();
        Shell.check(
                "sh",
                "-c",
                "bin/"
                        + Manual.filledIn(
                                Manual.block("docs/guides/install-the-engine.md", "sh", "engine"),
                                "/srv/salt-engines",
                                folder));
        lab = LabOptions.minions(2)
                .set("minions", Json.yaml(Manual.block("docs/guides/install-the-engine.md", "yaml", "max_event_size")))
                .set(
                        "master",
                        Json.yaml(Manual.filledIn(
                                Manual.block("docs/guides/install-the-engine.md", "yaml", "engines_dirs"),
                                "/srv/salt-engines",
                                folder,
                                "0.0.0.0",
                                "127.0.0.1",
                                "8010",
                                port,
                                "/etc/salt/saltbatch/api.crt",
                                Certificate.loopback().pem(),
                                "/etc/salt/saltbatch/api.key",
                                Certificate.loopback().keyFile(),
                                "{file: [saltbatch]}",
                                "{sharedsecret: [norunner, pinger]}")))
                .start();
        engine = new Http("https://127.0.0.1:" + port);
        Patience.until(() -> logIn("pinger", Lab.PASSWORD, 1).status() == 200);
    }

    @AfterAll
    static void stop() {
        if (lab != null) {
            lab.close();
        }
    }

    private static Map<String, String> settingsVia(int enginePort) {
        Map<String, String> settings = lab.settings("default", "norunner");
        settings.remove(KEY + "url");
        settings.put(KEY + "engine-url", "https://127.0.0.1:" + enginePort);
        return settings;
    }

    private static Http.Answer logIn(String user, String password, int protocol) {
        return engine.post(
                "/login",
                List.of(Map.of("username", user, "password", password, "eauth", "sharedsecret", "protocol", protocol)));
    }

    private static Http as(String user) {
        return engine.with(
                "X-Auth-Token",
                logIn(user, Lab.PASSWORD, 1).expect(200).at("/return/0/token").asString());
    }

    private static Http.Answer call(Http caller, String fields) {
        return caller.post("/", List.of(Json.fields(fields)));
    }

    @Test
    void largeAndBinaryReturnsThatCameWhileTheServiceWasAwayAreReplayedWhole() {
        TestDatabase database = TestDatabase.create();
        int size = Integer.getInteger("return.size", 5_000_000);
        String jid;
        try (var service = new ServiceInJvm(database, settingsVia(port))) {
            jid = service.api()
                    .submit("tgt: ['web-00', 'db-01'], batch: 2, steps: [{"
                            + ledger.work("median: 0, gated: ['web-00', 'db-01'], size: " + size)
                            + "}, {fun: 'lab.odd', arg: ['binary']}]");
            ledger.awaitStarts(2);
        }
        ledger.openGate();
        Patience.until(() -> lab.call(Map.of("client", "runner", "fun", "jobs.list_job", "jid", jid))
                        .path("Result")
                        .size()
                == 2);

        try (var service = new ServiceInJvm(database, settingsVia(port))) {
            assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
            String minion = service.api()
                    .get(Api.BATCHES + "/" + jid + "/minions/web-00")
                    .body();
            assertThat(minion.contains('"' + "x".repeat(size) + '"'))
                    .as("the whole return")
                    .isTrue();
            assertThat(minion.contains("{\"base64\":\"//4AAQ==\"}"))
                    .as("the binary return")
                    .isTrue();
            assertThat(Metrics.of(service.api()).sum("cache_reads_total")).isZero();
            assertThat(ledger.started()).hasSize(2);
        }
    }

    @Test
    @Tag("matrix")
    void aBatchOutlivesTheMasterAndWhatTheNewJournalLacksComesFromTheJobCache() {
        TestDatabase database = TestDatabase.create();
        String jid;
        try (var service = new ServiceInJvm(database, settingsVia(port))) {
            jid = service.api()
                    .submit("tgt: ['web-00', 'db-01'], batch: 1, "
                            + ledger.work("median: 0, gated: ['db-01'], size: 2000000"));
            ledger.awaitStarts(1);
        }
        ledger.openGate();
        Patience.until(() -> lab.call(Map.of("client", "runner", "fun", "jobs.list_job", "jid", jid))
                        .path("Result")
                        .size()
                == 1);
        lab.kill("master");
        lab.start("master");
        List.of("web-00", "db-01").forEach(lab::awaitAnswer);

        try (var service = new ServiceInJvm(database, settingsVia(port))) {
            assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
            assertThat(service.api().minion(jid, "db-01").get("return").asString())
                    .hasSize(2_000_000);
            assertThat(ledger.started()).containsExactly("db-01", "web-00");
        }
    }

    @Test
    void nobodyGetsInWithoutAValidCredentialOfAListedUser() throws IOException {
        assertThat(Stream.of(
                                logIn("admin", Lab.PASSWORD, 1),
                                logIn("pinger", "wrong", 1),
                                logIn("pinger", "", 1),
                                call(engine, NOBODY),
                                call(engine, NOBODY + ", token: '', eauth: ''"),
                                call(engine.with("X-Auth-Token", ""), NOBODY),
                                call(engine.with("X-Auth-Token", "../../x"), NOBODY),
                                engine.get("/events"))
                        .map(Http.Answer::status))
                .containsOnly(401);
        assertThat(logIn("pinger", Lab.PASSWORD, 2).status()).isEqualTo(426);
        assertThat(logIn("pinger", "x".repeat(9000), 1).status()).isEqualTo(413);
        assertThatThrownBy(() -> new Http("http://127.0.0.1:" + port).get("/events"))
                .isInstanceOf(UncheckedIOException.class);
    }

    /** Closing a connection with unread bytes resets it, and the reset can overtake the reply. */
    @Test
    void aRefusalArrivesThoughTheCallWasNeverRead() {
        String large = "x".repeat(4_000_000);
        for (int round = 0; round < 10; round++) {
            assertThat(engine.post("/", large).status()).isEqualTo(401);
            assertThat(engine.post("/login", large).status()).isEqualTo(413);
        }
    }

    @Test
    void theMastersAclDecidesAndNoNameBecomesAPathOrATag() {
        Http pinger = as("pinger");
        assertThat(call(pinger, NOBODY).status()).isEqualTo(200);
        assertThat(call(
                                pinger,
                                "client: 'local_async', tgt: 'web-00', tgt_type: 'glob', token: '', auth_list: ['.*'], user: 'root', "
                                        + ledger.work("median: 0"))
                        .status())
                .isEqualTo(401);
        assertThat(Stream.of(
                                NOBODY + ", jid: '../../x'",
                                "client: 'runner', fun: 'jobs.list_job', jid: '../..'",
                                "client: 'runner', fun: 'salt.cmd'",
                                "client: 'wheel', fun: 'key.list_all'",
                                "client: 'runner', fun: 'event.send', tag: 'salt/batch/20260101000000000000/stop', data: {}")
                        .map(fields -> call(pinger, fields).status()))
                .containsOnly(400);
        assertThat(ledger.started()).isEmpty();
    }

    @Test
    void theJournalHoldsNoArgumentsAndNoRefusals() {
        Http reader = as("norunner");
        try (Stream<String> lines = reader.lines("/events")) {
            call(
                    as("pinger"),
                    "client: 'local_async', tgt: 'web-00', tgt_type: 'glob', fun: 'test.echo', arg: ['top-secret']");
            String jid = call(
                            reader,
                            "client: 'local_async', tgt: 'web-00', tgt_type: 'glob', "
                                    + ledger.work("median: 0, gated: ['web-00'], label: 'top-secret'"))
                    .expect(200)
                    .at("/return/0/jid")
                    .asString();
            ledger.awaitStarts(1);
            call(
                    reader,
                    "client: 'local_async', tgt: 'web-00', tgt_type: 'glob', fun: 'saltutil.find_job', arg: ['" + jid
                            + "']");
            var seen = new ArrayList<String>();
            assertThat(lines.anyMatch(
                            line -> seen.add(line) && line.contains("/ret/") && line.contains("\"jid\":\"" + jid)))
                    .isTrue();
            assertThat(seen + Scratch.read(lab.root().resolve("master.log")))
                    .doesNotContain("top-secret", "token\":", Lab.PASSWORD);
        } finally {
            ledger.openGate();
        }
    }

    @Test
    void aPublishIsSettledFromTheRecordAndOneThatHasNotComeIsRefusedAfterwards() {
        Http caller = as("pinger");
        String ping = "client: 'local_async', tgt: ['web-00'], tgt_type: 'list', fun: 'test.ping', ";
        String run = call(caller, ping + "id: 'first'").header("Server").replaceFirst(".* ", "");

        assertThat(Stream.of("first", "late")
                        .map(id -> call(caller, "client: 'settle', run: '" + run + "', id: '" + id + "'")
                                .expect(200)
                                .at("/return/0")
                                .asString()))
                .containsExactly("sent_to_all", "not_sent");
        assertThat(call(caller, ping + "id: 'late'").status()).isEqualTo(409);
        assertThat(call(caller, "client: 'settle', run: 'earlier', id: 'other'").status())
                .isEqualTo(400);
    }

    @Test
    void aPingsAnswersStayOutOfTheJobCacheAndItsRecordStillShowsThatTheCacheWasNotWiped() {
        TestDatabase database = TestDatabase.create();
        try (var service = new ServiceInJvm(database, settingsVia(port))) {
            String jid = service.api().submit("tgt: ['web-00', 'db-01'], batch: 1, " + ledger.work("median: 0"));
            assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
            StoredBatch stored = service.bean(StoredBatches.class).load(new Jid(jid));
            var ping = new Jid(stored.status().checkpoint().pingJid());
            JobCache cache = service.bean(Masters.class)
                    .named("default")
                    .orElseThrow()
                    .peers()
                    .get(0)
                    .cache();
            Supplier<CacheResult> ofUnsentJob = () -> {
                var result = new CompletableFuture<CacheResult>();
                cache.readCache(new CacheRead(new Jid("20200101000000000000"), Set.of(), ping, null), result::complete);
                return result.join();
            };

            assertThat(stored.spec().pacing().delay()).isZero();
            assertThat(lab.call(Map.of("client", "runner", "fun", "jobs.list_job", "jid", ping.value()))
                            .get("Result"))
                    .isEmpty();
            assertThat(ofUnsentJob.get())
                    .isEqualTo(new CacheResult.NeverPublished(new CacheResult.Witness(true, false)));

            Shell.check("find", lab.root().resolve("master"), "-name", "nocache", "-delete");
            assertThat(ofUnsentJob.get()).isEqualTo(new CacheResult.NeverPublished(CacheResult.Witness.NONE));
        }
    }

    @Test
    void doctorFindsNoFaultAndTellsSaltApiFromTheEngine() {
        Function<Map<String, String>, String> doctor = settings -> {
            var findings = new StringBuilder();
            Doctor.examine(
                    Json.merged(settings, TestDatabase.create().settings()).entrySet().stream()
                            .map(one -> "--" + one.getKey() + "=" + one.getValue())
                            .toList(),
                    "web-00",
                    (subject, finding) -> findings.append(finding));
            return findings.toString();
        };

        assertThat(doctor.apply(settingsVia(port)))
                .contains("The engine, with protocol 1.", "stored whole")
                .doesNotContain("FAULT");
        assertThat(doctor.apply(settingsVia(lab.port()))).contains("is not the engine");
    }

    @Test
    void aCrowdThatStallsInTheHandshakeKeepsNobodyOut() throws IOException {
        var strangers = new ArrayList<Socket>();
        try {
            while (strangers.size() < 300) {
                var stranger = new Socket(InetAddress.getLoopbackAddress(), port);
                strangers.add(stranger);
                stranger.getOutputStream().write(new byte[] {22, 3, 1}); // the first bytes of a TLS record
            }

            assertThat(Shell.check(
                            "curl",
                            "--silent",
                            "--noproxy",
                            "*",
                            "--cacert",
                            Certificate.loopback().pem(),
                            engine.url() + "/login",
                            "--data",
                            Json.write(List.of(Json.merged(Lab.credentials("pinger"), Map.of("protocol", 1))))))
                    .contains("token");
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }
}
