package dev.saltbatch.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** The service on two simulated masters, eu and us, whose minions have the same names. Each test gets machines of its own. */
abstract class TwoRegions {
    static final String ROOT = "/api/v1";
    static final List<String> MASTERS = List.of("eu", "us");
    static final Map<String, SimulatedSaltApi> SALT = new HashMap<>();
    /** Such as "eu web1 app.deploy", in the order in which they began. */
    static final List<String> RAN = new CopyOnWriteArrayList<>();

    static final Set<String> BROKEN = ConcurrentHashMap.newKeySet();
    /** These jobs go on until the test ends them. */
    static final Set<String> SLOW = ConcurrentHashMap.newKeySet();

    static final List<String> CHAT = new CopyOnWriteArrayList<>();
    /** What the monitor answers to any query. */
    static final AtomicInteger ERRORS = new AtomicInteger();

    static final String MIGRATE =
            "{name: 'migrate', master: 'eu', tgt: 'db*', subset: 1, fun: 'db.migrate', rollback: [{fun: 'db.undo'}]}";
    static final String APP = "{name: 'app', tgt: 'web*', fun: 'app.deploy', rollback: [{fun: 'app.undo'}]}";
    static final String RELOAD = "{name: 'reload', tgt: 'lb*', fun: 'lb.reload'}";
    static final String QUICK = "batch: 1, batch_delay: 0, batch_presence_ping_timeout: 2, ";
    static final String RELEASE =
            QUICK + "name: 'release', masters: ['eu', 'us'], phases: [" + MIGRATE + ", " + APP + ", " + RELOAD + "], ";
    static final List<String> ALL_OF_IT = List.of(
            "eu db1 db.migrate",
            "eu web1 app.deploy",
            "eu web2 app.deploy",
            "eu lb1 lb.reload",
            "us web1 app.deploy",
            "us web2 app.deploy",
            "us lb1 lb.reload");

    static TestDatabase database;
    static ServiceInJvm service;
    static Api api;
    static Api ada;
    private static HttpServer chat;

    @BeforeAll
    static void start() throws IOException {
        chat = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        chat.createContext("/", call -> {
            CHAT.add(Json.strict(new String(call.getRequestBody().readAllBytes(), UTF_8))
                    .get("text")
                    .asString());
            call.sendResponseHeaders(200, -1);
            call.close();
        });
        chat.createContext("/api/v1/query", call -> {
            byte[] answer =
                    "{\"status\": \"success\", \"data\": {\"resultType\": \"vector\", \"result\": [{\"metric\": {}, \"value\": [0, \"%d\"]}]}}"
                            .formatted(ERRORS.get())
                            .getBytes(UTF_8);
            call.getResponseHeaders().set("Content-Type", "application/json");
            call.sendResponseHeaders(200, answer.length);
            call.getResponseBody().write(answer);
            call.close();
        });
        chat.start();
        var settings = new HashMap<String, String>();
        for (String name : MASTERS) {
            var salt = new SimulatedSaltApi(List.of());
            salt.with(master -> master.work = (job, minion) -> {
                String run = name + " " + minion + " " + job.fun();
                RAN.add(run);
                return SimulatedMaster.Work.taking(
                        SLOW.contains(run) ? 3_600_000 : 0,
                        "did " + job.arg() + job.kwarg(),
                        BROKEN.contains(run) ? 1 : 0);
            });
            SALT.put(name, salt);
            settings.putAll(salt.settings(name));
        }
        Map.of("ada", "operator", "europe", "operator", "apps", "operator", "oncall", "launcher")
                .forEach((name, role) -> settings.putAll(Map.of(
                        "saltbatch.tokens." + name + ".secret", name, "saltbatch.tokens." + name + ".role", role)));
        settings.putAll(Map.of(
                "saltbatch.tokens.europe.masters",
                "eu",
                "saltbatch.tokens.apps.functions",
                "db.*,app.*",
                "saltbatch.tokens.oncall.templates",
                "release",
                "saltbatch.webhooks.chat.url",
                "http://127.0.0.1:" + chat.getAddress().getPort() + "/",
                "saltbatch.webhooks.chat.format",
                "slack",
                "saltbatch.webhooks.chat.names",
                "told"));
        settings.put("saltbatch.monitors.metrics.type", "prometheus");
        settings.put(
                "saltbatch.monitors.metrics.url",
                "http://127.0.0.1:" + chat.getAddress().getPort());
        database = TestDatabase.create();
        service = new ServiceInJvm(database, settings);
        api = service.api();
        ada = as("ada");
    }

    @AfterAll
    static void stop() {
        service.close();
        SALT.values().forEach(SimulatedSaltApi::close);
        chat.stop(0);
    }

    @BeforeEach
    void freshMachines() {
        RAN.clear();
        BROKEN.clear();
        SLOW.clear();
        ERRORS.set(0);
        SALT.values()
                .forEach(salt -> salt.with(master -> {
                    master.minions.clear();
                    List.of("db1", "db2", "web1", "web2", "lb1").forEach(master::add);
                }));
    }

    static Api as(String token) {
        return new Api(service.url(), token);
    }

    static String submit(String fields) {
        return api.post(Api.ROLLOUTS, Json.fields(fields.replaceFirst(", *$", "")))
                .expect(202)
                .get("id")
                .asString();
    }

    static Http.Answer tell(Api by, String id, String verb, String fields) {
        return by.post(Api.ROLLOUTS + "/" + id + "/" + verb, Json.fields(fields));
    }

    /** Asks for a retry or a rollback, and returns how the rollout ends. */
    static String after(String id, String verb, String fields) {
        RAN.clear();
        tell(api, id, verb, fields).expect(202);
        return Api.outcome(api.ended(id));
    }

    static void awaitJob(String run) {
        Patience.until(() -> RAN.contains(run));
    }

    /** Ends a job that is {@link #SLOW}. */
    static void finish(String run) {
        awaitJob(run);
        String[] words = run.split(" ", -1);
        SALT.get(words[0])
                .with(master ->
                        master.finish(words[1], new SimulatedMaster.Result("done", BROKEN.contains(run) ? 1 : 0)));
    }

    static void setUp(String master, String minion, boolean up) {
        SALT.get(master).with(salt -> {
            if (up) {
                salt.revive(salt.minions.get(minion));
            } else {
                salt.kill(salt.minions.get(minion));
            }
        });
    }

    /** Such as "app us first failed". */
    static List<String> batchesOf(JsonNode rollout) {
        return rollout.get("batches")
                .valueStream()
                .map(batch -> words(batch, "phase", "master", "kind", "state"))
                .toList();
    }

    static String words(JsonNode object, String... fields) {
        return Stream.of(fields).map(field -> object.get(field).asString("-")).collect(Collectors.joining(" "));
    }

    /** The rollout, once nothing is left for it to decide. */
    static JsonNode settled(String id) {
        Patience.until(() -> database.count("rollout_news WHERE rollout = '" + id + "'") == 0);
        return api.rollout(id);
    }
}
