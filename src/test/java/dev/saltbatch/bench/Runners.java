package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Venv;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;

/** Starts the same rollout of {@code lab.work} with Saltbatch or with one of Salt's own runners, and waits for its end. */
final class Runners implements AutoCloseable {
    /** Salt's runners call a minion failed after this long and start the next, so it must exceed the longest job. */
    private static final int SALT_TIMEOUT = 120;

    /** The clock starts once Python has loaded the command. */
    private static final String SALT_COMMAND = """
            import time, salt.cli.batch, salt.cli.salt, salt.client, salt.scripts
            print("requested", time.time(), flush=True)
            salt.scripts.salt_main()
            """;

    /** {@code shape} is the job's keyword arguments, as fields. */
    record Work(String target, int minions, int window, String shape) {
        Map<String, Object> kwarg(Ledger ledger) {
            return Json.merged(Json.fields(shape), Map.of("ledger", ledger.path()));
        }
    }

    private final Lab lab;
    private ServiceProcess service;
    private String stream;

    Runners(int minions, int ghosts, LabOptions.Front front) {
        this(LabOptions.minions(minions).ghosts(ghosts).front(front));
    }

    Runners(LabOptions options) {
        lab = options.start();
    }

    /** The seconds of a batch over the roster's sound hosts after its ping, and of salt-ssh itself. */
    double[] overSsh(int window) {
        Api api = serviceWith("auto");
        JsonNode batch = api.get(Api.BATCHES + "/"
                        + api.submit(
                                "transport: 'ssh', tgt: 'ssh-*', fun: 'test.sleep', arg: [2], batch_delay: 0, batch: "
                                        + window)
                        + "?wait=finished&wait_timeout=800")
                .expect(200);
        assertThat(Api.outcome(batch)).as(batch.toString()).isEqualTo("succeeded");
        double start = Report.now();
        Shell.check(
                Venv.salt().resolve("salt-ssh"),
                "-c",
                lab.root().resolve("master/etc"),
                "--max-procs",
                window,
                "ssh-*",
                "test.sleep",
                2);
        double own = Report.now() - start;
        return new double[] {
            Duration.between(
                                    Instant.parse(batch.get("started_at").asString()),
                                    Instant.parse(batch.get("finished_at").asString()))
                            .toMillis()
                    / 1e3,
            own
        };
    }

    /** The jar with no JVM options, on its embedded PostgreSQL. Its first run after a start is as cold as a user's. */
    private Api serviceWith(String stream) {
        if (!stream.equals(this.stream)) {
            stopService();
            this.stream = stream;
            service = new ServiceProcess(
                            Json.merged(lab.settings(), Map.of("saltbatch.masters.default.stream", stream)), List.of())
                    .start();
            Patience.until(() -> Metrics.of(service.api()).sum("master_up") == 1);
        }
        return service.api();
    }

    /** Returns the seconds that it took. */
    double withExecutor(String target, String executor, int limit) {
        Api api = serviceWith("auto");
        var ledger = new Ledger();
        String elsewhere = "{run_on: '" + executor + "', " + ledger.work("median: 0") + "}";
        double start = Report.now();
        String jid = api.submit("tgt: '%s', batch: 100, batch_delay: 0, run_on_limit: %d, steps: [%s, {%s}, %3$s]"
                .formatted(target, limit, elsewhere, ledger.work("median: 0")));
        JsonNode batch = api.get(Api.BATCHES + "/" + jid + "?wait=finished&wait_timeout=800")
                .expect(200);
        assertThat(Api.outcome(batch)).as(batch.toString()).isEqualTo("succeeded");
        assertThat(ledger.started()).hasSize(3 * batch.at("/counts/targeted").asInt());
        return Report.now() - start;
    }

    Runners inNewProcess() {
        stopService();
        return this;
    }

    /** {@code took} is told the seconds of each small batch. */
    Run besideSmallBatches(Work work, int count, double withinSeconds, Consumer<Double> took) {
        Api api = serviceWith("auto");
        var ledger = new Ledger();
        List<CompletableFuture<String>> small = IntStream.range(0, count)
                .mapToObj(number -> CompletableFuture.supplyAsync(
                        () -> api.submit("tgt: ['ghost-%05d'], batch: 1, exclusive: false, %s"
                                .formatted(number, ledger.work("median: 0"))),
                        CompletableFuture.delayedExecutor(
                                Math.round(1000 * withinSeconds * number / count), TimeUnit.MILLISECONDS)))
                .toList();
        Run run = saltbatch("auto", work, "");
        small.forEach(jid -> took.accept(Load.secondsOf(api.finished(jid.join()))));
        assertThat(ledger.started()).hasSize(count).doesNotHaveDuplicates();
        Patience.until(() -> Metrics.of(api).sum("outbox_age") == 0);
        return run;
    }

    /** The seconds that an otherwise idle salt-api needs for that many publishes to one minion. */
    double barePublishes(int count) {
        stopService();
        Http session = new Http(lab.url());
        session = session.with(
                "X-Auth-Token",
                session.post("/login", Lab.credentials("admin"))
                        .expect(200)
                        .at("/return/0/token")
                        .asString());
        double start = Report.now();
        for (int call = 0; call < count; call++) {
            JsonNode reply = session.post(
                            "/",
                            List.of(Json.fields(
                                    "client: 'local_async', tgt: ['ghost-00001'], tgt_type: 'list', fun: 'test.ping'")))
                    .expect(200);
            assertThat(reply.at("/return/0/minions")).hasSize(1);
        }
        return Report.now() - start;
    }

    Run saltbatch(String stream, Work work, String fields) {
        return withDefaults(stream, work, "batch_delay: 0" + (fields.isEmpty() ? "" : ", " + fields));
    }

    Run withDefaults(String stream, Work work, String fields) {
        Api api = serviceWith(stream);
        var ledger = new Ledger();
        Metrics before = Metrics.of(api);
        double start = Report.now();
        String jid = api.submit(Json.merged(
                Json.fields(fields),
                Map.of("tgt", work.target(), "fun", "lab.work", "kwarg", work.kwarg(ledger), "batch", work.window())));
        JsonNode batch = api.get(Api.BATCHES + "/" + jid + "?wait=finished&wait_timeout=800")
                .expect(200);
        assertThat(batch.at("/counts/succeeded").asInt()).as(batch.toString()).isEqualTo(work.minions());
        Metrics after =
                Patience.until(() -> Metrics.of(api), now -> now.sum("batches\\{") + now.sum("outbox_age") == 0);
        return new Run(start, ledger.lines(), work.minions(), work.window(), Run.Calls.between(before, after));
    }

    Run inPools(Work work) {
        Api api = serviceWith("auto");
        JsonNode pool = api.send(
                        "PUT",
                        "/api/v1/pools/tens",
                        Json.fields("tgt: 'ghost-*', group_by: 'ten', max_unavailable: 1, healthy: 'true'"))
                .expect(200);
        assertThat(pool.get("groups")).as(pool.path("warning").toString()).hasSize(100);
        Run run = saltbatch("auto", work, "").inPoolsOf(minion -> minion.substring(0, minion.length() - 1));
        api.send("DELETE", "/api/v1/pools/tens", null);
        return run;
    }

    /** Its event stream costs the master time, which Salt's own runners must not pay for. */
    private void stopService() {
        if (service != null) {
            service.close();
            service = null;
            stream = null;
        }
    }

    Run localBatch(Work work) {
        stopService();
        var ledger = new Ledger();
        double start = Report.now();
        lab.call(Map.of(
                "client",
                "local_batch",
                "tgt",
                work.target(),
                "fun",
                "lab.work",
                "kwarg",
                work.kwarg(ledger),
                "batch",
                Integer.toString(work.window()),
                "timeout",
                SALT_TIMEOUT));
        return new Run(start, ledger.lines(), work.minions(), work.window(), null);
    }

    Run saltAsync(Work work) {
        stopService();
        var ledger = new Ledger();
        var command = new ArrayList<Object>(List.of(
                Venv.salt().resolve("python"),
                "-c",
                SALT_COMMAND,
                "-c",
                lab.root().resolve("master/etc"),
                "--async",
                "-b",
                work.window(),
                "-t",
                SALT_TIMEOUT,
                work.target(),
                "lab.work"));
        work.kwarg(ledger).forEach((name, value) -> command.add(name + "=" + value));
        String output = Shell.check(command.toArray());
        awaitEnd(ledger, work);
        return new Run(
                Double.parseDouble(output.replaceFirst("(?s).*?requested (\\S+).*", "$1")),
                ledger.lines(),
                work.minions(),
                work.window(),
                null);
    }

    /** Looks seldom, to leave the cores to the runner. */
    private static void awaitEnd(Ledger ledger, Work work) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> ledger.ended().size() >= work.minions());
    }

    @Override
    public void close() {
        stopService();
        lab.close();
    }
}
