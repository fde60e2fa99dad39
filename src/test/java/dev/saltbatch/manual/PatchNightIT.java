package dev.saltbatch.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's recipe for draining a load balancer, on real minions behind a real HAProxy, while a client sends requests without pause. */
class PatchNightIT {
    private static final List<String> WEB = List.of("web-00", "web-02", "web-04");

    private final Path folder = Scratch.folder();

    @AutoClose
    private final Ledger ledger = new Ledger();

    private final Map<String, Integer> ports =
            WEB.stream().collect(Collectors.toMap(name -> name, name -> Scratch.port()));

    private Daemon serve(String minion) {
        return new Daemon(
                        "python3",
                        "-m",
                        "http.server",
                        "--bind",
                        "127.0.0.1",
                        "--directory",
                        folder.resolve(minion),
                        ports.get(minion))
                .await(() -> !Scratch.isFree(ports.get(minion)));
    }

    /** No health check and no second try, so a request that reaches a server while it is patched fails. */
    private Daemon balance(int port) {
        Tools.orSkip(() -> Shell.check("haproxy", "-v") + Shell.check("socat", "-V"));
        String servers = WEB.stream()
                .map(name -> " server %s 127.0.0.1:%d\n".formatted(name, ports.get(name)))
                .collect(Collectors.joining());
        Path config = Scratch.write(
                folder.resolve("haproxy.cfg"),
                "global\n stats socket %s level admin\nlisten web\n mode http\n retries 0\n timeout connect 20s\n timeout client 60s\n timeout server 60s\n bind 127.0.0.1:%d\n%s"
                        .formatted(folder.resolve("admin.sock"), port, servers));
        return new Daemon("haproxy", "-db", "-f", config).await(() -> !Scratch.isFree(port));
    }

    /** The page is gone while a server is patched. On web-04 it stays gone, until the rescue. */
    private void writeStates(Lab lab) {
        String page = folder + "/{{ grains.id }}/ready";
        Scratch.write(lab.root().resolve("states/webapp/init.sls"), """
                {%% do salt['file.remove']('%1$s/' ~ grains.id ~ '/ready') %%}
                {%% do salt['lab.work']('%2$s', median=0, gated=['web-02', 'web-04']) %%}
                page:
                  cmd.run:
                    - name: test {{ grains.id }} != web-04 && echo new > %3$s
                """.formatted(folder, ledger.path(), page));
        Scratch.write(
                lab.root().resolve("states/webapp/previous.sls"),
                "page:\n  cmd.run:\n    - name: echo old > " + page + "\n");
    }

    /** Each kill comes the moment that a job has ended, so it may also catch the next one's publish. */
    @Test
    @Tag("matrix")
    void aKillAfterEachJobRunsNoneTwiceAndLeavesNoMinionWithoutItsCleanup() {
        try (Lab lab = LabOptions.minions(3).start();
                var service = new ServiceProcess(Json.merged(
                                Json.merged(
                                        lab.settings(), TestDatabase.create().settings()),
                                Map.of("saltbatch.masters.default.delivery-grace", "5")))
                        .start()) {
            Function<String, String> onBalancer = label ->
                    "{run_on: 'db-01', " + ledger.work("median: 0.5, label: '" + label + "-${minion.id}'") + "}";
            Api api = service.api();
            String jid = api.submit("tgt: 'web*', batch: 1, batch_delay: 0, timeout: 1, gather_job_timeout: 2, steps: ["
                    + onBalancer.apply("drain") + ", {onlyif: 'true', "
                    + ledger.work("median: 0.5, label: 'patch', fail: ['web-02']") + "}], rescue: [{"
                    + ledger.work("median: 0.5, label: 'rescue'") + "}], always: [" + onBalancer.apply("undrain")
                    + "]");
            int kills = 0;
            for (int ended = 0; !api.batch(jid).hasNonNull("finished_at"); kills++) {
                int before = ended;
                Patience.until(
                        () -> ledger.ended().size() > before || api.batch(jid).hasNonNull("finished_at"));
                service.kill();
                ended = ledger.ended().size();
                service.start();
            }

            List<String> jobs = ledger.lines().stream()
                    .filter(Ledger.Line::start)
                    .map(line -> line.minion() + " " + line.label())
                    .toList();
            System.out.println(kills + " kills: " + jobs + " " + api.states(jid));
            assertThat(kills).isGreaterThan(3);
            assertThat(jobs).doesNotHaveDuplicates();
            assertThat(ledger.peak()).isOne();
            for (String minion : List.of("web-00", "web-02")) {
                assertThat(jobs.contains("db-01 undrain-" + minion)
                                || Api.outcome(api.minion(jid, minion)).endsWith("cleanup_failed"))
                        .isTrue();
                assertThat(!jobs.contains(minion + " patch") || jobs.contains("db-01 drain-" + minion))
                        .isTrue();
            }
        }
    }

    @Test
    void noRequestFailsThroughARestartARescueAndAKillOfTheService() {
        var servers = new HashMap<String, Daemon>();
        for (String minion : WEB) {
            Scratch.write(folder.resolve(minion + "/ready"), "old\n");
            Scratch.write(folder.resolve(minion + "/port"), ports.get(minion).toString());
            servers.put(minion, serve(minion));
        }
        Scratch.write(folder.resolve("web-00/reboot-required"), "");
        int port = Scratch.port();
        try (Daemon unused = balance(port);
                Lab lab = LabOptions.minions(5).start();
                var service = new ServiceProcess(Json.merged(
                                lab.settings(), TestDatabase.create().settings()))
                        .start()) {
            writeStates(lab);
            var statuses = new ConcurrentHashMap<Integer, Integer>();
            var done = new AtomicBoolean();
            var client = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    statuses.merge(
                            new Http("http://127.0.0.1:" + port).get("/ready").status(), 1, Integer::sum);
                }
            });
            Api api = service.api();
            String jid = api.submit(Json.yaml(Manual.filledIn(
                    Manual.block("docs/guides/drain-a-load-balancer.md", "yaml", "patch-night"),
                    "lb-01",
                    "db-01",
                    "/run/haproxy/admin.sock",
                    folder.resolve("admin.sock"),
                    "[1, 25%]",
                    "[1, 2]",
                    "arg: [30]",
                    "arg: [1]",
                    "system.reboot",
                    "test.version",
                    "/run/reboot-required",
                    folder + "/$LAB_NAME/reboot-required",
                    "localhost:8080",
                    "127.0.0.1:$(cat " + folder + "/$LAB_NAME/port)")));

            api.awaitOutcome(jid, "web-00", "running/restarting");
            Patience.until(() -> api.minion(jid, "web-00").hasNonNull("retcode"));
            servers.get("web-00").close();
            lab.restart("web-00");
            servers.put("web-00", serve("web-00"));
            ledger.awaitStarts(3);
            service.kill();
            ledger.openGate();
            service.start();

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/minions_failed");
            done.set(true);
            client.join();
            assertThat(statuses).containsOnlyKeys(200);
            assertThat(api.states(jid))
                    .isEqualTo(Map.of("web-00", "succeeded", "web-02", "succeeded", "web-04", "failed"));
            assertThat(api.minion(jid, "web-04").get("rescued").asBoolean()).isTrue();
            assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(WEB);
            assertThat(Stream.generate(() -> new Http("http://127.0.0.1:" + port)
                                    .get("/ready")
                                    .body()
                                    .strip())
                            .limit(3))
                    .as("all three are back in the pool")
                    .containsExactlyInAnyOrder("new", "new", "old");
        } finally {
            servers.values().forEach(Daemon::close);
        }
    }
}
