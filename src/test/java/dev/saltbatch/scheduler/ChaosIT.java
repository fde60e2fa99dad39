package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Kills replicas, the masters, salt-api and PostgreSQL, and cuts connections, while minions are drained on an executor, worked on and
 * undrained on real Salt. {@code -Dchaos.kills=N} sets how many kills each set-up gets, {@code -Dchaos.seed=N} their order, and
 * {@code -Dchaos.only=REGEX} which set-ups run.
 */
class ChaosIT {
    private static final int WINDOW = 2;
    private static final List<String> MINIONS = List.of("db-01", "db-03", "web-00", "web-02");
    private static final String BALANCER = "web-04";
    private static final List<String> ALL_JOBS = List.of("drain", "work", "undrain");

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

    @AutoClose
    private EmbeddedDatabase postgres;

    @AutoClose
    private TcpProxy toSalt;

    @AutoClose
    private TcpProxy toDatabase;

    private Lab lab;
    private SimulatedMaster.Layout layout;
    private Replicas replicas;

    @AfterEach
    void stopTheReplicasFirst() {
        if (replicas != null) {
            replicas.close();
        }
    }

    @Test
    void nothingIsLostOrRepeatedIfTheOwnerAndThenPostgresAreKilled() throws IOException {
        lab = Lab.shared();
        runBatchesWhileKilling(List.of(Victim.OWNER, Victim.POSTGRES));
        assertThat(judge()).containsKey("succeeded");
    }

    static Stream<String> setUps() {
        return Stream.of("SINGLE", "ACTIVE", "FAILOVER", "CLUSTER")
                .flatMap(masters -> Stream.of(masters + " OWN_TLS", masters + " ENGINE"))
                .filter(setUp -> setUp.matches(System.getProperty("chaos.only", ".*")));
    }

    @Tag("matrix")
    @ParameterizedTest
    @MethodSource("setUps")
    void nothingIsLostOrRepeatedAndNobodyIsLeftDrainedUnsaid(String setUp) throws IOException {
        var victims = new ArrayList<>(IntStream.range(0, Integer.getInteger("chaos.kills", 5))
                .mapToObj(i -> Victim.values()[i % Victim.values().length])
                .toList());
        Collections.shuffle(victims, random);
        String[] words = setUp.split(" ", -1);
        layout = words[0].equals("SINGLE") ? null : SimulatedMaster.Layout.valueOf(words[0]);
        try (Lab own = LabOptions.minions(MINIONS.size() + 1)
                .pairThatRestarts(layout)
                .front(LabOptions.Front.valueOf(words[1]))
                .set("minions", "cache_jobs: true")
                .start()) {
            lab = own;
            runBatchesWhileKilling(victims);
            Map<String, Integer> outcomes = judge();
            System.out.println("Chaos on " + setUp + ": " + victims.size() + " kills, " + batches.size()
                    + " batches, minions " + outcomes);
            assertThat(outcomes).containsKey("succeeded");
        }
    }

    private void runBatchesWhileKilling(List<Victim> victims) throws IOException {
        postgres = new EmbeddedDatabase(data, databasePort);
        var settings = lab.settings();
        boolean hasEngine = settings.containsKey("saltbatch.masters.default.engine-url");
        toSalt = new TcpProxy(hasEngine ? lab.enginePort() : lab.port());
        toDatabase = new TcpProxy(databasePort);
        settings.put("saltbatch.masters.default." + (hasEngine ? "engine-url" : "url"), lab.urlVia(toSalt.port()));
        settings.put("saltbatch.masters.default.delivery-grace", System.getProperty("chaos.grace", "20"));
        replicas = new Replicas(TestDatabase.of(postgres).via(toDatabase.port()), settings);
        for (Victim victim : victims) {
            awaitWork();
            if (random.nextInt(3) == 0) {
                (random.nextBoolean() ? toSalt : toDatabase).cut();
            }
            kill(victim);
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
        int wanted = lines.getAsInt() + 1 + random.nextInt(16);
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
                + ", exclusive: false, batch_delay: 0, timeout: 2, gather_job_timeout: 3,"
                + "batch_presence_ping_timeout: 20,"
                + ledger.drainedWork(BALANCER, "median: 1.5, sigma: 0.5, seed: " + batches.size()));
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
                String name = (victim == Victim.MASTER ? "master" : "api")
                        + (layout != null && random.nextBoolean() ? "2" : "");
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

    /** Goes by what the machines wrote down. Returns how many minions have ended in each way. */
    private Map<String, Integer> judge() {
        var outcomes = new TreeMap<String, Integer>();
        batches.forEach((jid, ledger) -> {
            JsonNode rollout = Patience.until(
                            () -> api().get("/api/v1/rollouts/" + jid),
                            read -> read.status() == 200 && read.json().hasNonNull("finished_at"))
                    .json();
            assertThat(ledger.peakOfDrained()).as("peak of " + jid).isLessThanOrEqualTo(WINDOW);
            for (String minion : MINIONS) {
                JsonNode stored = api().minion(jid, minion);
                List<String> jobs = ledger.jobsOf(minion);
                String what = jid + " " + jobs + " " + stored;
                boolean isDrained = jobs.contains("drain") && !jobs.contains("undrain");
                outcomes.merge(Api.outcome(stored) + (isDrained ? " and left drained" : ""), 1, Integer::sum);
                if (!Api.outcome(stored).equals("succeeded")) {
                    System.out.println("Not succeeded: " + what);
                }
                assertThat(jobs).as(what).doesNotHaveDuplicates();
                assertThat(!Api.outcome(stored).equals("succeeded") || jobs.equals(ALL_JOBS))
                        .as(what)
                        .isTrue();
                assertThat(!isDrained
                                || rollout.get("may_be_drained").toString().contains(minion))
                        .as(what)
                        .isTrue();
                // A publish that a just-restarted master takes can reach nobody, a ping as well as a job.
                assertThat(Api.outcome(stored))
                        .as(what)
                        .isIn(
                                "succeeded",
                                "down/no_answer",
                                "timed_out/delivery_unknown",
                                "timed_out/job_gone",
                                "timed_out/cleanup_failed");
            }
        });
        return outcomes;
    }
}
