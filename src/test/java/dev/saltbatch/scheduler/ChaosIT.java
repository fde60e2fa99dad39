package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Kills replicas, the master, salt-api and PostgreSQL, and cuts connections, while batches run on real Salt.
 * {@code -Dchaos.kills=N} sets how many kills, and {@code -Dchaos.seed=N} their order.
 */
class ChaosIT {
    private static final int WINDOW = 2;
    private static final boolean ENGINE = Boolean.getBoolean("engine");
    private static final List<String> MINIONS = List.of("db-01", "db-03", "web-00", "web-02");

    private enum Victim {
        OWNER,
        MASTER,
        SALT_API,
        POSTGRES,
        ANY_REPLICA
    }

    private final Random random = new Random(Long.getLong("chaos.seed", 1));
    private final Map<String, Ledger> batches = new LinkedHashMap<>();
    private final DataFolder data = new DataFolder(Scratch.folder().toString());
    private final int databasePort = Scratch.port();
    private EmbeddedDatabase postgres;
    private Lab lab;
    private Replicas replicas;

    @Test
    void nothingIsLostOrRepeatedIfTheOwnerAndThenPostgresAreKilled() throws IOException {
        lab = Lab.shared();
        runBatchesWhileKilling(List.of(Victim.OWNER, Victim.POSTGRES));
    }

    @Test
    @Tag("matrix")
    void nothingIsLostOrRepeated() throws IOException {
        var victims = new ArrayList<>(IntStream.range(0, Integer.getInteger("chaos.kills", 4))
                .mapToObj(i -> Victim.values()[i % Victim.values().length])
                .toList());
        Collections.shuffle(victims, random);
        try (Lab own = LabOptions.minions(MINIONS.size()).start()) {
            lab = own;
            runBatchesWhileKilling(victims);
        }
    }

    private void runBatchesWhileKilling(List<Victim> victims) throws IOException {
        postgres = new EmbeddedDatabase(data, databasePort);
        try (var toSalt = new TcpProxy(ENGINE ? lab.enginePort() : lab.port());
                var toDatabase = new TcpProxy(databasePort)) {
            var settings = lab.settings();
            settings.put("saltbatch.masters.default." + (ENGINE ? "engine-url" : "url"), lab.urlVia(toSalt.port()));
            settings.put("saltbatch.masters.default.delivery-grace", "20");
            replicas = new Replicas(TestDatabase.of(postgres).via(toDatabase.port()), settings);
            for (Victim victim : victims) {
                awaitWork();
                if (random.nextInt(3) == 0) {
                    (random.nextBoolean() ? toSalt : toDatabase).cut();
                }
                kill(victim);
            }
            judge(victims.size());
        } finally {
            if (replicas != null) {
                replicas.close();
            }
            postgres.close();
        }
    }

    private Api api() {
        return Patience.until(
                        () -> replicas.all.stream()
                                .filter(ServiceProcess::isReady)
                                .findFirst(),
                        Optional::isPresent)
                .get()
                .api();
    }

    /** Keeps two batches going, and returns as a job starts or ends, which is when the service has the most to lose. */
    private void awaitWork() {
        IntSupplier lines = () -> batches.values().stream()
                .mapToInt(ledger -> ledger.lines().size())
                .sum();
        int wanted = lines.getAsInt() + 1 + random.nextInt(2);
        Patience.until(() -> {
            if (lines.getAsInt() >= wanted) {
                return true;
            }
            var unfinished = api().get(Api.BATCHES + "?state=pinging,running");
            if (unfinished.status() == 200 && unfinished.json().get("items").size() < 2) {
                submit();
            }
            return false;
        });
    }

    private void submit() {
        var ledger = new Ledger();
        var request = Json.fields("tgt: " + Json.write(MINIONS) + ", batch: " + WINDOW
                + ", batch_delay: 0, timeout: 2, gather_job_timeout: 3," + "batch_presence_ping_timeout: 20,"
                + ledger.work("median: 1.5, sigma: 0.5, seed: " + batches.size()));
        var answer = Patience.until(
                () -> api().with("Idempotency-Key", ledger.path()).post(Api.BATCHES, request),
                sent -> sent.status() == 202);
        batches.put(answer.json().get("jid").asString(), ledger);
    }

    private void kill(Victim victim) throws IOException {
        switch (victim) {
            case OWNER, ANY_REPLICA -> {
                ServiceProcess replica =
                        victim == Victim.OWNER ? replicas.ownerOf("default") : replicas.all.get(random.nextInt(2));
                replica.kill();
                replica.start();
            }
            case MASTER, SALT_API -> {
                String name = victim == Victim.MASTER ? "master" : "api";
                lab.kill(name);
                lab.start(name);
            }
            case POSTGRES -> {
                replicas.all.forEach(ServiceProcess::awaitReady);
                long pid = Long.parseLong(Scratch.read(data.resolve("postgres/postmaster.pid"))
                        .lines()
                        .findFirst()
                        .orElseThrow());
                ProcessHandle postmaster = ProcessHandle.of(pid).orElseThrow();
                List<ProcessHandle> all = Stream.concat(Stream.of(postmaster), postmaster.descendants())
                        .toList();
                all.forEach(ProcessHandle::destroyForcibly);
                Patience.until(() -> all.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
                postgres.close();
                postgres = new EmbeddedDatabase(data, databasePort);
            }
        }
    }

    private void judge(int kills) {
        MINIONS.forEach(lab::awaitAnswer);
        var outcomes = new TreeMap<String, Integer>();
        batches.forEach((jid, ledger) -> {
            api().finished(jid);
            assertThat(ledger.started()).as("starts of " + jid).doesNotHaveDuplicates();
            assertThat(ledger.peak()).as("peak of " + jid).isLessThanOrEqualTo(WINDOW);
            JsonNode received = lab.call(Map.of("client", "runner", "fun", "jobs.list_job", "jid", jid))
                    .get("Result");
            for (String minion : MINIONS) {
                JsonNode stored = api().minion(jid, minion);
                outcomes.merge(Api.outcome(stored), 1, Integer::sum);
                if (received.has(minion)) {
                    assertThat(stored.get("return"))
                            .as(jid + " " + stored)
                            .isEqualTo(received.get(minion).get("return"));
                }
                // A publish that a just-restarted master takes can reach nobody, a ping as well as a job.
                assertThat(Api.outcome(stored))
                        .as(jid + " " + stored)
                        .isIn("succeeded", "down/no_answer", "timed_out/delivery_unknown", "timed_out/job_gone");
                assertThat(!stored.has("return") || ledger.ended().contains(minion))
                        .isTrue();
            }
        });
        System.out.println("Chaos: " + kills + " kills, " + batches.size() + " batches, minions " + outcomes);
        assertThat(outcomes).containsKey("succeeded");
    }
}
