package dev.saltbatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.Finding;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A replica that is older than the schema changes nothing. */
class FenceTest {
    private static final String OWNS = "saltbatch_lease_owner\\{.*} ";

    private final TestDatabase database = TestDatabase.create();

    /** Its sessions do not say which schema they know, like those of the releases up to schema 8. */
    private DataSource sessionsOf(String application) {
        return new DriverManagerDataSource(
                database.url() + "?ApplicationName=" + application, database.username(), database.password());
    }

    @Test
    void anEarlierReleaseWritesNoTableAndPsqlAny() {
        Schema.flyway(Flyway.configure(), database.dataSource()).migrate();

        assertThat(database.jdbc().sql("""
                SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('home', 'flyway_schema_history')
                """).query(String.class).list())
                .contains("batch", "lease")
                .allSatisfy(table -> {
                    assertThatThrownBy(() -> JdbcClient.create(sessionsOf("saltbatch"))
                                    .sql("DELETE FROM " + table)
                                    .update())
                            .hasMessageContaining("A newer release of Saltbatch has migrated this database");
                    JdbcClient.create(sessionsOf("psql"))
                            .sql("DELETE FROM " + table)
                            .update();
                });
    }

    @Test
    void everyLaterMigrationInSqlRaisesTheFence() {
        assertThat(Path.of("db").toFile().list())
                .filteredOn(name -> !name.matches("V[1-8]__.*"))
                .isNotEmpty()
                .allMatch(name -> Scratch.read(Path.of("db", name))
                        .contains("SELECT raise_fence(" + name.substring(1, name.indexOf('_'))));
    }

    @Test
    void aWriteUnderWayIsMigratedAlsoIfItNeedsATableThatTheMigrationHasLocked() throws Exception {
        ReleasedData.load(ReleasedData.DUMPS.resolve("0.2.sql"), database);
        try (Connection older = sessionsOf("saltbatch").getConnection()) {
            older.setAutoCommit(false);
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(older, true));
            jdbc.sql("UPDATE schedule SET due_at = NULL").update();
            var migration = CompletableFuture.runAsync(() ->
                    Schema.flyway(Flyway.configure(), database.dataSource()).migrate());
            Patience.until(() -> database.count("pg_locks WHERE NOT granted AND relation = 'schedule'::regclass") > 0);

            jdbc.sql("SET LOCAL deadlock_timeout = '1h'").update(); // so that the migration is the one to give way
            jdbc.sql("UPDATE minion SET course = '{\"grains\":{}}'").update();
            older.commit();
            migration.get();
        }

        assertThat(database.jdbc()
                        .sql("SELECT DISTINCT course FROM minion")
                        .query(String.class)
                        .list())
                .containsExactly("{\"grains\":{},\"passed_over\":[],\"asked_again\":0}");
    }

    private List<Finding> doctor() {
        var findings = new ArrayList<Finding>();
        Doctor.examine(database.arguments(), "*", (subject, finding) -> {
            if (subject.equals("database")) {
                findings.add(finding);
            }
        });
        return findings;
    }

    @ParameterizedTest
    @MethodSource("dev.saltbatch.upgrade.ReleasesTest#dumpsUpToSchema8")
    void doctorChecksTheKeysOfAnOlderSchemaAndRaisesNoFence(Path dump) throws SQLException {
        ReleasedData.load(dump, database);

        assertThat(doctor())
                .extracting(Finding::text)
                .contains(
                        "The service migrates it at its next start.",
                        "Everything is stored under saltbatch.encryption-key.");
        assertThat(database.count("pg_trigger WHERE tgname = 'fence'")).isZero();
    }

    @Test
    void aReplicaNoticesANewerSchemaAndGoesOutOfService() {
        try (var salt = new SimulatedSaltApi(List.of("m1"));
                var service = new ServiceInJvm(database, salt.settings("default"))) {
            Api api = service.api();
            String jid = api.submit("tgt: '*', fun: 'a.b', batch: 1");
            api.finished(jid);
            assertThat(api.get("/actuator/prometheus").body()).containsPattern(OWNS + "1");

            Path later = Scratch.write(
                    Scratch.folder().resolve("V999__later.sql"),
                    "SELECT raise_fence(999); ALTER TABLE batch DROP name");
            Schema.flyway(
                            Flyway.configure()
                                    .locations("db/migration", "filesystem:" + later.getParent())
                                    .initSql("SET application_name = psql"),
                            database.dataSource())
                    .migrate();

            Patience.until(() -> api.get("/actuator/health/serving").status() == 503);
            api.get("/actuator/health/readiness").expect(503);
            api.get("/actuator/health/liveness").expect(200);
            assertThat(List.of(
                            api.get(Api.BATCHES + "/" + jid),
                            api.post(Api.BATCHES, Json.fields("tgt: '*', fun: 'a.b', batch: 1"))))
                    .allSatisfy(answer -> assertThat(
                                    answer.expect(503).get("detail").asString())
                            .contains("schema version 999", "must be replaced"));
            assertThat(api.get("/actuator/prometheus").body()).containsPattern(OWNS + "0");
            assertThat(doctor())
                    .anyMatch(finding -> finding.level() == Finding.Level.FAULT
                            && finding.text().contains("schema version 999"));
            Patience.until(() -> database.count("lease WHERE expires_at > now()") == 0);
        }
    }
}
