package dev.saltbatch.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.demo.Demo;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.schedule.ScheduleFirings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Templates, approval, schedules and chat, on real PostgreSQL with two replicas. */
class DelegationTest {
    private static final String ROOT = "/api/v1";
    private static final String SECRET = "hunter2-xyz";
    private static final List<String> CHAT = new CopyOnWriteArrayList<>();
    private static HttpServer receiver;
    private static SimulatedSaltApi salt;
    private static TestDatabase database;
    private static List<ServiceInJvm> replicas;
    private static Api api;
    private static Api second;
    private static Api launcher;

    @BeforeAll
    static void start() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            CHAT.add(Json.strict(new String(call.getRequestBody().readAllBytes(), UTF_8))
                    .get("text")
                    .asString());
            call.sendResponseHeaders(200, -1);
            call.close();
        });
        receiver.start();
        salt = new SimulatedSaltApi(List.of("web1", "web2", "db1", "<!channel>"));
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                job.fun().equals("test.sleep") ? 3_600_000 : 0, "the-return", minion.startsWith("<") ? 1 : 0));
        Path file = Scratch.write(
                Scratch.folder().resolve("settings.yaml"),
                Manual.filledIn(
                                Manual.block("docs/guides/get-notified.md", "yaml", "slack"),
                                "https://chat.example.com",
                                "http://127.0.0.1:" + receiver.getAddress().getPort())
                        + Manual.filledIn(
                                Manual.block("docs/guides/let-others-launch.md", "yaml", "role: launcher"),
                                "...",
                                "launch")
                        + "saltbatch.tokens.bob: {secret: bob, role: operator}\nsaltbatch.tokens.states: {secret: states, role: operator, functions: 'state.*'}");
        database = TestDatabase.create();
        replicas = Stream.generate(() -> new ServiceInJvm(
                        database,
                        Json.merged(salt.settings("default"), Map.of("spring.config.import", "file:" + file))))
                .limit(2)
                .toList();
        api = replicas.get(0).api();
        second = new Api(replicas.get(1).url(), "bob");
        launcher = new Api(api.url(), "launch");
    }

    @AfterAll
    static void stop() {
        replicas.forEach(ServiceInJvm::close);
        salt.close();
        receiver.stop(0);
    }

    private static JsonNode put(String path, String fields) {
        return api.send("PUT", ROOT + path, Json.fields(fields)).expect(200);
    }

    private static Http.Answer launch(String fields) {
        return launcher.post(ROOT + "/templates/release/launch", Json.fields(fields));
    }

    @Test
    void aLaunchCanOnlyNarrowAndItsSecretShowsNowhere() {
        put(
                "/templates/release",
                "parameters: {word: {type: 'string', pattern: '[a-z0-9-]+', secret: true}}, request: {name: 'release @all', tgt: 'web*', batch: 1, approval: true,"
                        + "steps: [{fun: 'app.first', run_on: 'db1', arg: ['--with ${params.word}']}], rollback: [{fun: 'app.undo', kwarg: {with: '${params.word}'}}]}");
        assertThat(launch("parameters: {word: '" + SECRET + " '}").expect(400).toString())
                .contains("parameters.word")
                .doesNotContain(SECRET);
        launch("parameters: {word: 'a'}, tgt: '*'").expect(400);
        launch("parameters: {word: 'a', more: 1}").expect(400);
        String body = "parameters: {word: '" + SECRET + "'}, limit_to: ['web2', 'db1']";
        var shown = new StringBuilder(launcher.post(ROOT + "/templates/release/preview", Json.fields(body))
                .expect(200)
                .toString());
        String jid = launch(body).expect(202).get("jid").asString();
        String path = Api.BATCHES + "/" + jid;
        api.awaitValue(jid, "/reason_code", "awaiting_approval");
        assertThat(Json.texts(api.get(path + "/preview").expect(200).get("order")))
                .containsExactly("web2");
        assertThat(Json.texts(api.get(path + "/preview").expect(200).get("down")))
                .containsExactly("db1");
        Http.Answer review = api.signedIn(Api.OPERATOR).get("/batches/" + jid + "/confirm/approve");
        assertThat(review.body()).contains("It would run on 1 minion");
        shown.append(review.body()).append(api.get(path + "/preview").body());

        api.steer(jid, "approve").expect(200);
        assertThat(launcher.finished(jid).get("template").asString()).isEqualTo("release");
        String rollback = api.steer(jid, "rollback").expect(202).get("jid").asString();
        api.awaitValue(rollback, "/reason_code", "awaiting_approval");
        api.steer(rollback, "cancel");
        api.finished(rollback);
        String retry = api.post(path + "/retry", Json.fields("states: ['succeeded']"))
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(retry, "/reason_code", "awaiting_approval");

        Stream.of(jid, rollback, retry)
                .forEach(batch -> Stream.of("", "/request", "/history")
                        .forEach(part -> shown.append(
                                launcher.get(Api.BATCHES + "/" + batch + part).expect(200))));
        Patience.until(() -> CHAT.stream().anyMatch(text -> text.contains(jid) && text.contains("has ended")));
        assertThat(shown + CHAT.toString())
                .contains(SecretMask.MASK, "from template `release`")
                .doesNotContain(SECRET);
        assertThat(salt.callsOf("app.first")).singleElement().asString().contains("--with " + SECRET);
        assertThat(database.count("template WHERE position('app.first' IN definition) > 0"))
                .isZero();
    }

    private static Http.Answer forReal(Api caller, String id, String fields) {
        return caller.post(ROOT + "/rollouts/" + id + "/for-real", Json.fields(fields));
    }

    private static JsonNode ended(String id) {
        return Patience.until(
                () -> api.get(ROOT + "/rollouts/" + id).expect(200), rollout -> rollout.hasNonNull("finished_at"));
    }

    @Test
    void aRealRunKeepsItsTemplatesSecretsAndApprovalAndNeedsTheRightToEveryStep() {
        put(
                "/templates/release",
                "parameters: {word: {type: 'string', pattern: '[a-z0-9-]+', secret: true}}, request: {tgt: 'web1', batch: 1, approval: true, dry_run: true,"
                        + " steps: [{fun: 'state.single', arg: ['test=True', 'a.b', '${params.word}']}, {fun: 'app.restart'}]}");
        String dry = launch("parameters: {word: '" + SECRET + "'}")
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(dry, "/reason_code", "awaiting_approval");
        assertThat(forReal(api, dry, "").expect(409).toString()).contains("it has not ended; its state is paused");
        api.steer(dry, "approve").expect(200);
        ended(dry);

        forReal(launcher, dry, "").expect(403);
        assertThat(forReal(new Api(api.url(), "states"), dry, "").expect(403).toString())
                .contains("add app.restart");
        String refused = forReal(api, dry, "").expect(202).get("id").asString();
        api.awaitValue(refused, "/reason_code", "awaiting_approval");
        second.steer(refused, "refuse");
        ended(refused);
        String real = forReal(api, dry, "comment: 'Now'").expect(202).get("id").asString();
        api.awaitValue(real, "/reason_code", "awaiting_approval");
        api.steer(real, "approve").expect(403);
        assertThat(salt.callsOf("app.restart")).isEmpty();
        second.steer(real, "approve");

        assertThat(ended(real).asObject().retain("state", "dry_run", "template", "created_by", "approved_by"))
                .isEqualTo(
                        Json.tree(
                                "{state: 'succeeded', dry_run: false, template: 'release', created_by: 'portal', approved_by: ['bob']}"));
        assertThat(salt.callsOf("state.single"))
                .extracting(call -> Json.texts(call.get("arg")))
                .endsWith(List.of("a.b", SECRET));
        assertThat(salt.callsOf("app.restart")).hasSize(1);
        assertThat(Json.texts(launcher.get(Api.BATCHES + "/" + real + "/request")
                        .expect(200)
                        .at("/steps/0/arg")))
                .containsExactly("a.b", SecretMask.MASK);
        assertThat(api.get(Api.BATCHES + "/" + real + "/history").body())
                .contains("For real, after dry run " + dry + ". Now");
        assertThat(forReal(api, real, "").expect(409).toString()).contains("it is no dry run");
    }

    @Test
    void aRealRunTakesJustThoseThatTheDryRunAndItsRetryTestedHoweverManyAskForIt() {
        salt.with(master -> Stream.of("lot1", "lot2", "lot3").forEach(master::add));
        String dry = api.submit(
                "tgt: 'lot*', fun: 'state.sls_id', kwarg: {test: true}, batch: '100%', order: 'shuffle', batch_presence_ping_timeout: 1, count_as_down: ['lot2', 'lot3']");
        ended(dry);
        salt.with(master -> master.kill(master.minions.get("lot3")));
        api.steer(dry, "retry").expect(202);
        ended(dry);
        salt.with(master -> {
            master.revive(master.minions.get("lot3"));
            master.add("lot4");
        });
        assertThat(forReal(api, dry, "not_after: '2020-01-01T00:00:00Z'")
                        .expect(409)
                        .toString())
                .contains("not_after has passed");

        List<String> ids = Stream.of(api, second, api, second)
                .parallel()
                .map(caller -> forReal(caller, dry, "").json().get("id").asString())
                .distinct()
                .toList();

        assertThat(ids).hasSize(1);
        assertThat(ended(ids.get(0)).get("state").asString()).isEqualTo("partial");
        assertThat(api.states(ids.get(0))).isEqualTo(Map.of("lot1", "succeeded", "lot2", "succeeded", "lot3", "down"));
        assertThat(forReal(second, dry, "").expect(200).get("id").asString()).isEqualTo(ids.get(0));
        assertThat(forReal(api, dry, "not_before: '2999-01-01T00:00:00Z'")
                        .expect(409)
                        .toString())
                .contains(ids.get(0));
        assertThat(salt.callsOf("state.sls_id"))
                .filteredOn(call -> !call.path("kwarg").has("test"))
                .flatExtracting(call -> Json.texts(call.get("tgt")))
                .containsExactlyInAnyOrder("lot1", "lot2");
        salt.with(master -> master.minions.keySet().removeIf(id -> id.startsWith("lot")));
    }

    @Test
    void onlyASecondPersonApprovesAndOnlyWhatWasShown() {
        String jid = api.submit("tgt: 'web*', fun: 'app.guarded', batch: 1, approval: true");
        String path = Api.BATCHES + "/" + jid;
        String seen = api.awaitValue(jid, "/reason_code", "awaiting_approval")
                .get("pause_id")
                .asString();
        api.steer(jid, "approve").expect(403);
        second.steer(jid, "resume").expect(409);
        assertThat(second.signedIn("bob").get("/").body()).contains("For your approval");

        second.send("PATCH", path, Json.fields("batch: 2"));
        Patience.until(() -> !api.batch(jid).get("pause_id").asString().equals(seen));
        second.steer(jid, "approve").expect(403);
        second.post(path + "/approve", Map.of("pause_id", seen)).expect(409);
        second.post(path + "/refuse", Map.of("comment", "Not today"));

        assertThat(api.finished(jid).get("reason").asString()).isEqualTo("Refused by bob.");
        assertThat(salt.callsOf("app.guarded")).isEmpty();
    }

    @Test
    void versionsNeverChangeTwoEditorsConflictAndAMaskKeepsItsSecret() {
        JsonNode read = put(
                "/templates/edited",
                "request: {tgt: 'db1', fun: 'app.edited', batch: 1, kwarg: {password: '" + SECRET + "'}}");
        assertThat(read.toString()).doesNotContain(SECRET);
        assertThat(IntStream.range(0, 6)
                        .parallel()
                        .mapToObj(editor -> api.send(
                                        "PUT",
                                        ROOT + "/templates/edited",
                                        Json.merged(Json.toMap(read), Map.of("description", "by " + editor)))
                                .status()))
                .containsOnlyOnce(200)
                .containsOnly(200, 409);

        assertThat(api.get(ROOT + "/templates/edited?version=1").expect(200)).isEqualTo(read);
        assertThat(api.post(ROOT + "/templates/edited/launch?wait=finished", null)
                        .expect(202)
                        .get("template_version")
                        .asInt())
                .isEqualTo(2);
        assertThat(salt.callsOf("app.edited").toString()).contains(SECRET);
        assertThat(launcher.get(ROOT + "/templates/edited").expect(200).has("request"))
                .isFalse();
        api.send("DELETE", ROOT + "/templates/edited", null);
        assertThat(put("/templates/edited", "request: {tgt: 'db1', fun: 'a.b', batch: 1}")
                        .get("version")
                        .asInt())
                .isEqualTo(3);
        assertThat(api.send(
                                "PUT",
                                ROOT + "/templates/edited",
                                Json.fields("request: {tgt: 'db1', fun: 'a.b', batch: 0}"))
                        .expect(400)
                        .get("field")
                        .asString())
                .isEqualTo("request.batch");
    }

    /** Both replicas look at once, as if it were that long after the schedule's next time. Returns its latest firing. */
    private static JsonNode fire(int yearsOn, long secondsLate) {
        Instant due = Instant.parse(api.get(ROOT + "/schedules/nightly")
                .expect(200)
                .at("/next/" + yearsOn)
                .asString());
        IntStream.range(0, 4)
                .parallel()
                .forEach(at -> replicas.get(at % 2).bean(ScheduleFirings.class).fire(due.plusSeconds(secondsLate)));
        JsonNode history =
                api.get(ROOT + "/schedules/nightly/history").expect(200).get("items");
        assertThat(history).hasSize(yearsOn + 1);
        return history.get(0);
    }

    @Test
    void aScheduleFiresOnceAndEverySkipAndFailureIsOnRecordAndAnnounced() {
        put(
                "/templates/upgrade",
                "parameters: {v: {type: 'integer'}}, request: {tgt: 'db1', fun: 'test.sleep', batch: 1, exclusive: false, arg: ['${params.v}']}");
        put(
                "/schedules/nightly",
                "template: 'upgrade', parameters: {v: 1}, zone: 'UTC', cron: '0 0 1 "
                        + LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue() + " *'");

        String jid = fire(0, 899).get("batch").asString();
        assertThat(api.awaitValue(jid, "/counts/running", 1).get("schedule").asString())
                .isEqualTo("nightly");
        assertThat(fire(1, 0).get("text").asString()).contains(jid + ", had not ended");
        assertThat(fire(2, 901).get("text").asString()).contains("901 s late");
        assertThat(api.post(
                                ROOT + "/apply",
                                Json.fields(
                                        "documents: [{kind: 'template', name: 'upgrade', request: {tgt: 'db1', fun: 'test.sleep', batch: 1}}]"))
                        .expect(200)
                        .at("/items/0/warning")
                        .asString())
                .startsWith("Schedule nightly will fail")
                .isEqualTo(api.get(ROOT + "/schedules/nightly")
                        .expect(200)
                        .get("warning")
                        .asString());
        assertThat(fire(3, 0).get("outcome").asString()).isEqualTo("failed");

        assertThat(database.count("batch WHERE created_by = 'schedule nightly'"))
                .isOne();
        Patience.until(() -> CHAT.stream()
                        .filter(text -> text.startsWith("Schedule `nightly`"))
                        .count()
                == 3);
        api.send("DELETE", ROOT + "/templates/upgrade", null).expect(409);
        assertThat(api.signedIn(Api.VIEWER).get("/schedules").body()).contains("parameters.v: no such field");
    }

    @Test
    void chatSaysWhoFailedAndKeepsTheirTextPlain() {
        api.finished(api.submit("name: 'other', tgt: '<*', fun: 'a.b', batch: 1"));
        String jid = api.submit("name: 'release <@U1|`x`>', tgt: '<*', fun: 'a.b', batch: 1");

        String text = Patience.until(
                        () -> CHAT.stream()
                                .filter(one -> one.contains(jid) && one.contains("has ended"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();

        assertThat(text)
                .contains(
                        "*failed*",
                        "launched by `portal`",
                        "Failed or timed out: `&lt;!channel&gt;`",
                        "https://saltbatch.example.com/rollouts/")
                .doesNotContain("<", "@U1", "the-return");
        assertThat(CHAT).noneMatch(one -> one.contains("`other`"));
    }

    @Test
    void aFileIsStoredWholeOrNotAtAll() {
        List<?> broken = List.of(
                Json.fields("kind: 'calendar', name: 'lost', zone: 'UTC'"),
                Json.fields("kind: 'schedule', name: 's', template: 'none', cron: '0 0 1 1 *', zone: 'UTC'"));
        assertThat(api.post(ROOT + "/apply", Map.of("documents", broken))
                        .expect(400)
                        .get("field")
                        .asString())
                .isEqualTo("documents[1].template");
        api.get(ROOT + "/calendars/lost").expect(404);

        assertThat(Demo.storeSamples(api).findValuesAsString("change"))
                .containsExactly("created", "created", "created", "created");
        assertThat(Demo.storeSamples(api).findValuesAsString("change")).containsOnly("unchanged");
        api.send("DELETE", ROOT + "/schedules/greetings", null);
    }

    @Test
    void aChangeThatNobodyApprovedStartsNoRollbackAndALaterChangeDoesNotLetItsAuthorApprove() {
        String jid = api.submit(
                "tgt: ['<!channel>', 'web1'], order: 'given', fun: 'a.b', batch: [1, 1], approval: true, approve_stages: true,"
                        + "max_failures: 1, on_failure: 'rollback', rollback: [{fun: 'app.unapproved'}]");
        String path = Api.BATCHES + "/" + jid;
        api.awaitValue(jid, "/reason_code", "awaiting_approval");
        second.steer(jid, "approve").expect(200);
        api.awaitValue(jid, "/counts/failed", 1);
        second.send("PATCH", path, Json.fields("batch: 2")).expect(200);
        api.send("PATCH", path, Json.fields("batch_delay: 2")).expect(200);
        second.steer(jid, "approve").expect(403);

        api.send("PATCH", path, Json.fields("max_failures: 0"));

        Patience.until(
                () -> api.get(Api.BATCHES + "?rollback_of=" + jid)
                        .expect(200)
                        .at("/items/0/reason_code")
                        .asString(""),
                "awaiting_approval"::equals);
        String rollback = api.get(Api.BATCHES + "?rollback_of=" + jid)
                .expect(200)
                .at("/items/0/jid")
                .asString();
        second.steer(rollback, "approve").expect(403);
        api.steer(rollback, "approve").expect(403);
        assertThat(salt.callsOf("app.unapproved")).isEmpty();
    }

    @Test
    void aMaskIsNeverStoredInTheSecretsPlace() {
        JsonNode read = put(
                "/templates/original",
                "parameters: {pin: {type: 'string', secret: true, default: '" + SECRET
                        + "'}}, request: {tgt: 'db1', fun: 'a.b', batch: 1, kwarg: {a: '${params.pin}'}}");
        JsonNode schedule = put(
                "/schedules/original",
                "template: 'original', parameters: {pin: '1'}, zone: 'UTC', cron: '0 0 1 1 *', enabled: false");

        assertThat(List.of(
                        api.send(
                                "PUT",
                                ROOT + "/templates/copy",
                                Map.of("parameters", read.get("parameters"), "request", read.get("request"))),
                        api.send(
                                "PUT",
                                ROOT + "/schedules/copy",
                                Json.merged(
                                        Json.fields("template: 'original', zone: 'UTC', cron: '0 0 1 1 *'"),
                                        Map.of("parameters", schedule.get("parameters"))))))
                .allSatisfy(answer -> assertThat(answer.expect(400).toString()).contains("Put its value back"));
    }
}
