package dev.saltbatch.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** The guide's two recipes, on real clusters whose members the jobs of real minions stop and start. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClustersIT {

    static final String GUIDE = "docs/guides/keep-a-cluster-alive.md";
    private static final String PRIMARY = "web-00";

    @AutoClose
    private final Lab lab = LabOptions.minions(3)
            .set(PRIMARY, "grains: {role: 'primary', pg_cluster: 'main'}")
            .set("db-01", "grains: {role: 'replica', pg_cluster: 'main'}")
            .set("web-02", "grains: {role: 'replica', pg_cluster: 'main'}")
            .start();

    @AutoClose
    private final ServiceProcess service =
            new ServiceProcess(Json.merged(lab.settings(), TestDatabase.create().settings())).start();

    private final Api api = service.api();

    private String command(Object... words) {
        Shell.Result result = Shell.run(
                Map.of("SALTBATCH_URL", api.url(), "SALTBATCH_TOKEN", Api.OPERATOR),
                Stream.concat(Stream.of(Shell.java(), "-jar", ServiceProcess.JAR), Stream.of(words))
                        .toArray());
        assertThat(result.exitCode()).as(result.output()).isZero();
        return result.output();
    }

    private String apply(String pool) {
        return command("apply", "-f", Scratch.write(Scratch.folder().resolve("pool.yaml"), pool));
    }

    private JsonNode awaitHeld(String jid, String words) {
        return Patience.until(
                () -> api.batch(jid),
                batch -> Api.outcome(batch).equals("running/pool")
                        && batch.get("reason").asString().contains(words));
    }

    private List<String> patchTwice(EtcdCluster etcd, Ledger ledger, int window) {
        Map<String, Object> request = etcd.services.request(
                "patch-etcd", "etcd*", ledger.work("median: 1, gated: " + Json.write(LabServices.MEMBERS)));
        request.put("batch", window);
        return List.of(api.submit(request), api.submit(request));
    }

    @Test
    void twoBatchesAndAKillCostEtcdNoWriteAndWithoutThePoolTheyDo() {
        try (var etcd = new EtcdCluster();
                var first = new Ledger();
                var second = new Ledger();
                var third = new Ledger()) {
            assertThat(apply(Manual.filledIn(
                            Manual.block(GUIDE, "yaml", "name: etcd"),
                            "etcd*",
                            "'[wd]*'",
                            "etcdctl",
                            etcd.bin.resolve("etcdctl"),
                            "2379",
                            etcd.services.ownPort())))
                    .isEqualTo("pool etcd: created\n");

            List<String> batches = patchTwice(etcd, first, 3);
            first.awaitStarts(1);
            batches.forEach(jid -> awaitHeld(jid, "is at work in batch"));
            service.kill();
            service.start();
            Patience.until(() -> api.get("/api/v1/masters")
                    .expect(200)
                    .at("/items/0/connected")
                    .asBoolean());
            etcd.awaitWrites();
            first.openGate();
            batches.forEach(jid -> assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded"));

            assertThat(first.started()).hasSize(6);
            assertThat(first.peak()).isOne();
            assertThat(etcd.lostForWantOfQuorum).hasValue(0);

            withOneMemberDead(etcd, second);
            assertThat(etcd.lostForWantOfQuorum).hasValue(0);

            command("pool", "delete", "etcd");
            etcd.awaitAll();
            batches = patchTwice(etcd, third, 1);
            Patience.until(() -> etcd.lostForWantOfQuorum.get() > 0);
            System.out.println("etcd took " + etcd.written + " writes under the pool, and lost its quorum without it.");
            batches.forEach(jid -> api.steer(jid, "cancel"));
            third.openGate();
            batches.forEach(api::finished);
        }
    }

    private void withOneMemberDead(EtcdCluster etcd, Ledger ledger) {
        etcd.awaitAll();
        etcd.services.run("stop", "web-02");
        lab.kill("web-02");
        ledger.openGate();
        List<String> batches = patchTwice(etcd, ledger, 3);
        batches.forEach(jid -> awaitHeld(jid, "Pool etcd may have 1 of 3 unavailable: web-02 does not answer"));
        service.kill();
        service.start();
        assertThat(Patience.until(
                        () -> command("pool", "show", "etcd"),
                        shown -> shown.contains("Batch " + batches.get(0) + " waits")))
                .containsPattern("web-02 +down +since 2");

        lab.revive("web-02");
        batches.forEach(jid -> awaitHeld(jid, "web-02 is not healthy (exit code 1)"));
        etcd.awaitWrites();
        assertThat(ledger.started()).isEmpty();

        etcd.services.run("start", "web-02");
        batches.forEach(jid -> assertThat(Api.outcome(api.finished(jid))).isEqualTo("partial/minions_down"));
        assertThat(ledger.started()).hasSize(4);
        assertThat(ledger.peak()).isOne();
    }

    @Test
    void theMastersOwnGrainsPlaceAMemberThatWasDeadFromTheStartAndOneWithoutThemIsInEveryGroup() {
        lab.kill("web-02");
        try {
            JsonNode pool = api.send(
                            "PUT", "/api/v1/pools/roles", Json.fields("tgt: '*', group_by: 'role', max_unavailable: 1"))
                    .expect(200);

            assertThat(pool.get("members")
                            .valueStream()
                            .map(member -> member.get("id").asString() + " "
                                    + member.get("group").asString("?")))
                    .containsExactly("db-01 replica", "gone-00 ?", "web-00 primary", "web-02 replica");
            assertThat(pool.get("warning").asString()).contains("does not know the grain role of gone-00");
            assertThat(command("pool", "list")).contains("3 minions in 2 groups, 2 at the limit, has a warning");
            assertThat(command("pool", "forget", "roles", "gone-00", "--comment", "Scrapped & sold"))
                    .containsPattern("gone-00 +forgotten");
            assertThat(command("pool", "history", "roles"))
                    .containsPattern("forgotten gone-00 by portal +Scrapped & sold");
        } finally {
            api.send("DELETE", "/api/v1/pools/roles", null);
            lab.revive("web-02");
        }
    }

    @Test
    void aReplicaCatchesUpBeforeTheNextStopsAndThePrimaryComesLast() {
        Path bin = Tools.orSkip(Tools::postgres);
        try (var services = new LabServices();
                var ledger = new Ledger()) {
            startPostgres(bin, services);
            sql(services, PRIMARY, "CREATE TABLE orders (id int)");
            Patience.until(() -> Stream.of("db-01", "web-02")
                    .allMatch(replica -> sql(services, replica, "SELECT to_regclass('orders')")
                            .equals("orders")));
            sql(services, "db-01", "ALTER SYSTEM SET recovery_min_apply_delay = '1h'"); // from its restart on
            assertThat(apply(Manual.filledIn(
                            Manual.block(GUIDE, "yaml", "name: postgres"),
                            "db*",
                            "'[wd]*'",
                            "runuser -u postgres -- psql",
                            bin.resolve("psql") + " -h 127.0.0.1 -U postgres -p " + services.ownPort())))
                    .isEqualTo("pool postgres: created\n");

            String jid =
                    api.submit(services.request("patch-postgres", "db*", ledger.work("median: 0, gated: ['db-01']")));
            ledger.awaitStarts(1);
            sql(services, PRIMARY, "INSERT INTO orders VALUES (0)");
            sql(services, PRIMARY, "INSERT INTO orders SELECT generate_series(2, 50000)");
            ledger.openGate();
            awaitHeld(jid, "Pool postgres (group main) may have 1 of 3 unavailable: db-01 is not healthy");
            Patience.until(
                    () -> api.get(Api.BATCHES + "/" + jid + "/history").body().contains("pool_full"));
            assertThat(ledger.started()).containsExactly("db-01");

            sql(services, "db-01", "ALTER SYSTEM RESET recovery_min_apply_delay");
            sql(services, "db-01", "SELECT pg_reload_conf()");

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(ledger.started()).containsExactly("db-01", "web-02", PRIMARY);
            assertThat(ledger.peak()).isOne();
            assertThat(sql(services, "db-01", "SELECT count(*) FROM orders")).isEqualTo("50000");
        } finally {
            api.send("DELETE", "/api/v1/pools/postgres", null);
        }
    }

    private static String sql(LabServices services, String member, String statement) {
        return Shell.check(
                        Tools.postgres().resolve("psql"),
                        "-h",
                        "127.0.0.1",
                        "-p",
                        services.ports.get(member),
                        "-U",
                        "postgres",
                        "-Atc",
                        statement)
                .strip();
    }

    /** PostgreSQL refuses to run as root, and in a user namespace root is nobody. */
    private static void startPostgres(Path bin, LabServices services) {
        String prefix = (System.getProperty("user.name").equals("root") ? "unshare -U " : "") + bin;
        for (String member : LabServices.MEMBERS) {
            Path data = services.folder.resolve(member + "/data");
            String control = prefix + "/pg_ctl -D " + data;
            services.define(
                    member,
                    control + " -l " + data + ".log -o '-p " + services.ports.get(member)
                            + " -h 127.0.0.1 -k \"\" -F' start </dev/null >/dev/null",
                    control + " -m fast stop");
            Shell.check(
                    "sh",
                    "-c",
                    member.equals(PRIMARY)
                            ? prefix + "/initdb -N -U postgres -D " + data
                            : prefix + "/pg_basebackup -N -R -c fast -h 127.0.0.1 -U postgres -p "
                                    + services.ports.get(PRIMARY) + " -C -S " + member.replace('-', '_') + " -D "
                                    + data);
            services.run("start", member);
        }
    }
}
