package dev.saltbatch.demo;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Venv;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.Shape;
import dev.saltbatch.salt.format.YamlDocument;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** {@code ./mvnw spring-boot:test-run}: the service on a real Salt lab, with a sample batch. It runs until Ctrl-C. */
public final class Demo implements AutoCloseable {
    private static final String SAMPLE = """
            {"tgt": "*", "fun": "cmd.run", "arg": ["sleep $(shuf -i 1-4 -n 1) && echo hello"], "batch": "2"}""";

    final String token = UUID.randomUUID().toString();
    private final AutoCloseable fleet;
    private final ServiceInJvm service;

    /** The service takes any free port, unless {@code overrides} of its settings say otherwise. */
    public Demo(Map<String, String> overrides) {
        var settings = new HashMap<String, String>();
        if (canInstallSalt()) {
            Lab lab = startLab();
            settings.putAll(lab.settings());
            fleet = lab;
        } else {
            SimulatedSaltApi simulated = startSimulatedFleet();
            settings.putAll(simulated.settings("default"));
            fleet = simulated;
        }
        settings.put("saltbatch.data-dir", Scratch.folder().toString());
        settings.put("saltbatch.tokens.demo.secret", token);
        settings.put("saltbatch.tokens.demo.role", "operator");
        settings.put("saltbatch.masters.default.timeout", "1");
        settings.put("saltbatch.masters.default.gather-job-timeout", "3");
        settings.put("server.port", "0");
        settings.put("logging.level.dev.saltbatch", "warn");
        System.out.println("Starting PostgreSQL and Saltbatch.");
        service = new ServiceInJvm(Json.merged(settings, overrides));
    }

    public static void main(String[] args) throws InterruptedException {
        var demo = Scratch.closeAtExit(new Demo(Scratch.isFree(8080) ? Map.of("server.port", "8080") : Map.of()));
        storeSamples(demo.api());
        watchSample(demo.api());
        System.out.printf("""

                Dashboard: %1$s/
                Token:     %2$s
                API page:  %1$s/swagger-ui.html (any user name; the token is the password)

                Try:
                curl -H 'Authorization: Bearer %2$s' '%1$s/api/v1/batches?wait=finished' \\
                  -d '%3$s'

                For the command line and docs/tutorial.md, paste this into another terminal. It needs the jar: ./mvnw -q package -DskipTests
                %4$s

                The dashboard has two templates to launch, one of them with phases, a calendar and a schedule. Ctrl-C stops everything.
                """, demo.service.url(), demo.token, SAMPLE, demo.exportLine());
        Thread.currentThread().join();
    }

    public Api api() {
        return new Api(service.url(), token);
    }

    /** The shell command after which {@code saltbatch} talks to this demo. */
    public String exportLine() {
        return "export SALTBATCH_URL=%s SALTBATCH_TOKEN=%s PATH=\"%s:$PATH\""
                .formatted(service.url(), token, Path.of("bin").toAbsolutePath());
    }

    @Override
    public void close() throws Exception {
        try (fleet) {
            service.close();
        }
    }

    private static boolean canInstallSalt() {
        try {
            Venv.salt();
            return true;
        } catch (RuntimeException e) {
            System.out.println(e.getMessage());
            return false;
        }
    }

    private static SimulatedSaltApi startSimulatedFleet() {
        System.out.println("Salt could not be installed, so this demo uses a SIMULATED fleet: no job really runs.");
        var simulated = new SimulatedSaltApi(Lab.SIX);
        var random = new Random();
        simulated.with(master -> master.work =
                (job, minion) -> SimulatedMaster.Work.taking(1000 + random.nextInt(3000), "simulated", 0));
        return simulated;
    }

    private static Lab startLab() {
        System.out.println("Starting a real Salt " + Venv.SALT_VERSION
                + " master with the engine, salt-api and six minions. A seventh, gone-00, is down.");
        Lab lab = LabOptions.minions(6)
                .front(LabOptions.Front.ENGINE)
                .withStandInMachines()
                .set("minions", "lab_unattended: true")
                .start();
        requireStandIns(lab);
        Scratch.write(lab.root().resolve("db-05/old-kernels"), ""); // the tutorial's failure
        return lab;
    }

    /** The minions run on the reader's own machine, which the tutorial must not upgrade or reboot. */
    private static void requireStandIns(Lab lab) {
        JsonNode docs = lab.call(Json.merged(
                Json.fields("client: 'local', timeout: 60, fun: 'sys.doc', arg: ['system.reboot', 'pkg.upgrade']"),
                Map.of("tgt", Lab.SIX, "tgt_type", "list")));
        for (String minion : Lab.SIX) {
            for (String function : List.of("system.reboot", "pkg.upgrade")) {
                if (!docs.path(minion).path(function).asString("").contains("in the lab")) {
                    throw new IllegalStateException(minion + " has not loaded the lab's own " + function + ".");
                }
            }
        }
    }

    private static void watchSample(Api api) {
        System.out.println("\nSample batch: " + SAMPLE);
        String jid = api.submit(Json.toMap(Json.strict(SAMPLE)));
        var shown = new HashMap<String, String>();
        Patience.until(() -> {
            boolean finished = !api.batch(jid).get("finished_at").isNull();
            Map<String, String> states = api.states(jid);
            if (!states.equals(shown) && !states.containsValue("pinging")) {
                shown.putAll(states);
                var line = new StringBuilder();
                states.forEach((minion, state) -> line.append("  %s %-9s".formatted(minion, state)));
                System.out.println(line);
            }
            return finished;
        });
        JsonNode batch = api.batch(jid);
        System.out.println("Batch " + jid + " ended " + batch.get("state").asString() + ". "
                + batch.get("reason").asString(""));
    }

    /** Stores a calendar, two templates and a schedule to try. */
    public static JsonNode storeSamples(Api api) {
        List<?> documents = YamlDocument.all(Scratch.read(Path.of("src/test/resources/demo.yaml"))).stream()
                .map(document -> document.fields(
                        FileSchemas.shape((String) document.fields(Shape.ANY).get("kind"))))
                .toList();
        return api.post("/api/v1/apply", Map.of("documents", documents)).expect(200);
    }
}
