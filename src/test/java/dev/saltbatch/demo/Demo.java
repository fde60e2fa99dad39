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
import dev.saltbatch.salt.format.SaltYaml;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code ./mvnw spring-boot:test-run}: the service on a real Salt lab, with a sample batch. It runs until Ctrl-C. */
public final class Demo {
    private static final String SAMPLE = """
            {"tgt": "*", "fun": "cmd.run", "arg": ["sleep $(shuf -i 1-4 -n 1) && echo hello"], "batch": "2"}""";

    private Demo() {}

    public static void main(String[] args) throws InterruptedException {
        String token = UUID.randomUUID().toString();
        var settings = new HashMap<>(startFleet());
        settings.put("saltbatch.data-dir", Scratch.folder().toString());
        settings.put("saltbatch.tokens.demo.secret", token);
        settings.put("saltbatch.tokens.demo.role", "operator");
        settings.put("saltbatch.masters.default.gather-job-timeout", "3");
        settings.put("server.port", Scratch.isFree(8080) ? "8080" : "0");
        settings.put("logging.level.dev.saltbatch", "warn");
        System.out.println("Starting PostgreSQL and Saltbatch.");
        var service = Scratch.closeAtExit(new ServiceInJvm(settings));

        storeSamples(new Api(service.url(), token));
        watchSample(new Api(service.url(), token));
        System.out.printf("""

                Dashboard: %1$s/
                Token:     %2$s
                API page:  %1$s/swagger-ui.html (any user name; the token is the password)

                Try:
                curl -H 'Authorization: Bearer %2$s' '%1$s/api/v1/batches?wait=finished' \\
                  -d '%3$s'

                or, in another terminal:
                ./mvnw -q package -DskipTests
                SALTBATCH_URL=%1$s SALTBATCH_TOKEN=%2$s bin/saltbatch run -b 2 '*' test.version

                The dashboard has a template to launch, a calendar and a schedule. Ctrl-C stops everything.
                """, service.url(), token, SAMPLE);
        Thread.currentThread().join();
    }

    private static Map<String, String> startFleet() {
        try {
            Venv.salt();
        } catch (RuntimeException e) {
            System.out.println(e.getMessage());
            System.out.println("Salt could not be installed, so this demo uses a SIMULATED fleet: no job really runs.");
            var fleet = Scratch.closeAtExit(new SimulatedSaltApi(Lab.SIX));
            var random = new Random();
            fleet.with(master -> master.work =
                    (job, minion) -> SimulatedMaster.Work.taking(1000 + random.nextInt(3000), "simulated", 0));
            return fleet.settings("default");
        }
        System.out.println("Starting a real Salt " + Venv.SALT_VERSION
                + " master with the engine, salt-api and six minions. A seventh, gone-00, is down.");
        return LabOptions.minions(6).front(LabOptions.Front.ENGINE).start().settings();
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

    /** Stores a calendar, a template and a schedule to try. */
    public static JsonNode storeSamples(Api api) {
        List<?> documents = Stream.of(
                        Scratch.read(Path.of("src/test/resources/demo.yaml")).split("---\n", -1))
                .map(SaltYaml::fields)
                .toList();
        return api.post("/api/v1/apply", Map.of("documents", documents)).expect(200);
    }
}
