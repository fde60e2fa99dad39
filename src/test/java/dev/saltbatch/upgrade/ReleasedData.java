package dev.saltbatch.upgrade;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.backup.Backups;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Submission;
import dev.saltbatch.submission.BatchSubmissions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A database with batches in every kind of state, and the fleet that they ran on. Run as a test, it writes the dump and
 * the backup for a release: {@code ./mvnw test -Dtest=ReleasedData -Drelease=0.3}, with a {@code pg_dump} of version 17 on the PATH.
 */
class ReleasedData {
    static final Path DUMPS = Path.of("src/test/resources/releases");
    static final List<String> FLEET = List.of("m1", "m2", "m3", "m4");

    static SimulatedSaltApi fleet() {
        var salt = new SimulatedSaltApi(FLEET);
        salt.with(master -> master.minions
                .values()
                .forEach(minion -> minion.grains.put("rack", minion.id.equals("m4") ? "r2" : "r1")));
        return salt;
    }

    static void load(Path dump, TestDatabase database) throws SQLException {
        try (var connection = database.dataSource().getConnection();
                var statement = connection.createStatement()) {
            statement.execute(Scratch.read(dump));
        }
    }

    @Test
    void write() {
        TestDatabase database = TestDatabase.create();
        try (var salt = fleet();
                var service = new ServiceInJvm(
                        database, Json.merged(salt.settings("default"), Map.of("saltbatch.retention", "forever")))) {
            salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                    job.fun().equals("slow.job") && minion.equals("m2") ? 3_600_000 : 0,
                    "by " + minion,
                    job.fun().equals("bad.job") && minion.equals("m4") ? 1 : 0));
            Api api = service.api();
            String all = "tgt: '*', batch_delay: 0, arg: ['argument'], exclusive: false, ";
            api.finished(
                    api.submit(
                            all
                                    + "name: 'finished', fun: 'bad.job', batch: 2, retries: 1, retry_delay: 0, metadata: {ticket: 'OPS-1'}"));
            String paused = api.submit(
                    all.replace("arg: ['argument'], ", "")
                            + "name: 'paused', steps: [{fun: 'first.step'}, {fun: 'second.step'}], batch: [1, 1], approve_stages: true, group_by: 'rack', groups_in_turn: true");
            api.awaitValue(paused, "/state", "paused");
            api.send("PATCH", Api.BATCHES + "/" + paused, Json.fields("batch: '50%', batch_wait: 0.1, max_failures: 1"))
                    .expect(200);
            String running = api.submit(all + "name: 'running', fun: 'slow.job', batch: 1");
            Patience.until(() -> salt.callsOf("slow.job").size() == 2
                    && database.count("batch WHERE jid = '" + running + "' AND checkpoint LIKE '%\"open\":0%'") == 1);
            var scheduled = Json.fields(
                    all + "name: 'scheduled', fun: 'late.job', batch: 1, not_before: '2999-01-01T00:00:00Z'");
            BatchSubmissions batches = service.bean(BatchSubmissions.class);
            batches.store(
                            new Submission(
                                    BatchRequest.read(scheduled),
                                    "uyuni",
                                    null,
                                    Origin.LOCAL_ASYNC,
                                    new Credentials("session", Map.of()),
                                    null,
                                    null,
                                    null,
                                    null,
                                    null),
                            batches.check(BatchRequest.read(scheduled)))
                    .block();
            storeDelegatedWork(api);
            storeRollouts(api);
            Patience.until(() -> database.count("outbox WHERE data IS NOT NULL") == 0);
        }
        String release = requireNonNull(System.getProperty("release"), "Give -Drelease=VERSION.");
        Backups.run(
                Backups.Action.BACK_UP,
                DUMPS.resolve(release + ".zip").toAbsolutePath(),
                List.of(),
                database.arguments());

        Shell.Result dump = Shell.run(
                Map.of("PGPASSWORD", database.password()),
                "pg_dump",
                "--inserts",
                "--no-owner",
                "--no-privileges",
                "--username=" + database.username(),
                database.url().substring("jdbc:".length()));
        assertThat(dump.exitCode()).as(dump.output()).isZero();
        Scratch.write(
                DUMPS.resolve(release + ".sql"), dump.output().replaceAll("(?m)^(--.*|\\\\(un)?restrict .*)?\n", ""));
    }

    /** A pool, a freeze that has ended, a rollout that was rolled back, and one that waits between two phases. */
    private static void storeRollouts(Api api) {
        api.send("PUT", "/api/v1/pools/cluster", Json.fields("tgt: ['m3', 'm4'], max_unavailable: 2"))
                .expect(200);
        api.send("PUT", "/api/v1/masters/default/freeze", Map.of("comment", "Audit"))
                .expect(200);
        api.send("DELETE", "/api/v1/masters/default/freeze", null).expect(200);

        String undone =
                api.submit("name: 'undone', tgt: 'm1', batch: 1, fun: 'pkg.patch', rollback: [{fun: 'pkg.undo'}]");
        api.ended(undone);
        api.post(Api.ROLLOUTS + "/" + undone + "/rollback", Map.of()).expect(202);
        api.awaitRollout(undone, "/state", "rolled_back");

        String phased = api.post(
                        Api.ROLLOUTS,
                        Json.fields(
                                "name: 'phased', batch: 1, phases: [{name: 'schema', tgt: 'm1', fun: 'schema.migrate'},"
                                        + " {name: 'app', tgt: 'm1', fun: 'app.deploy', approval: true}]"))
                .expect(202)
                .get("id")
                .asString();
        api.awaitRollout(phased, "/reason_code", "awaiting_approval");
    }

    /** A calendar, a template and a schedule, and a batch that waits for each of a second person and its first night. */
    private static void storeDelegatedWork(Api api) {
        var documents = List.of(
                Json.fields(
                        "kind: 'calendar', name: 'nights', zone: 'Europe/Berlin', allow: [{from: '22:00', to: '04:00'}]"),
                Json.fields(
                        "kind: 'template', name: 'patch', parameters: {version: {type: 'integer'}}, request: {name: 'delegated', tgt: 'm1', batch: 1,"
                                + " approval: true, steps: [{fun: 'pool.drain', arg: ['${minion.id}'], run_on: 'm3'}, {fun: 'pkg.patch', arg: ['${params.version}']}],"
                                + " always: [{fun: 'pool.enable', arg: ['${minion.id}'], run_on: 'm3'}], rollback: [{fun: 'pkg.undo'}]}"),
                Json.fields(
                        "kind: 'schedule', name: 'monthly', template: 'patch', parameters: {version: 1}, cron: '0 3 1 * *', zone: 'UTC', enabled: false"));
        api.post("/api/v1/apply", Map.of("documents", documents)).expect(200);
        String delegated = api.post("/api/v1/templates/patch/launch", Json.fields("parameters: {version: 7}"))
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(delegated, "/reason_code", "awaiting_approval");
        api.submit(
                "name: 'nightly', tgt: '*', fun: 'late.job', batch: 1, transport: 'both', calendar: 'nights', not_before: '2999-01-01T00:00:00Z'");
    }
}
