package dev.saltbatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A rolling upgrade from the last release's jar, on real Salt. {@code -Dreleased=COMMIT} begins with another. */
class UpgradeIT {
    private static final String RELEASE = System.getProperty("released", "c115e68abe1a8c84846eab90323800c37510b0d3");
    private static final String LATER = "tgt: '*', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'";

    /** Its first two minions are at work from before the upgrade until after it. */
    @AutoClose
    private final Ledger held = new Ledger();

    /** Its slots turn over while the database is migrated. */
    @AutoClose
    private final Ledger moving = new Ledger();

    @Test
    void batchesGoOnThroughTheUpgradeAndTheReleasedReplicaChangesNothingAfterIt() {
        assumeTrue(
                Shell.run(Map.of(), "sh", "-c", "git cat-file -e " + RELEASE).exitCode() == 0,
                "This copy of the source lacks commit " + RELEASE + ". Run: git fetch --unshallow");
        Path jar = Tools.release(RELEASE);
        TestDatabase database = TestDatabase.create();
        var settings = Json.merged(database.settings(), Lab.shared().settings());
        settings.put("saltbatch.masters.default.delivery-grace", "5");
        try (var released = ServiceProcess.of(jar, settings);
                var next = new ServiceProcess(settings)) {
            Api old = released.start().api();
            String ended = old.submit("tgt: 'web-06', fun: 'test.false', batch: 1");
            old.finished(ended);
            String first = old.submit("tgt: " + Json.write(Lab.SIX) + ", batch: 2, batch_delay: 0, steps: [{"
                    + held.work("median: 0, gated: " + Json.write(Lab.SIX))
                    + "}], always: [{fun: 'test.echo', arg: ['${minion.grains.id}'], run_on: 'web-06'}]");
            held.awaitStarts(2);
            Path backup = Scratch.folder().resolve("released.zip");
            saltbatch(jar, database, "backup", backup);
            String second = old.submit("tgt: 'ghost-*', batch: 2, batch_delay: 0, " + moving.work("median: 1.2"));
            moving.awaitStarts(2);

            next.launch();
            List<String> accepted = submitUntilRefused(old);
            Api api = next.awaitReady().api();

            Patience.until(() -> next.log().contains("Running the batches of master default"));
            assertThat(released.log()).contains("The leases could not be kept.", "SQL state OLDER");
            old.steer(first, "cancel").expect(503);
            old.post(Api.BATCHES + "/" + ended + "/retry", Json.fields("states: ['failed', 'succeeded']"))
                    .expect(503);
            assertThat(old.batch(first).get("state").asString()).isEqualTo("running");
            assertThat(held.started()).hasSize(2);
            held.openGate();
            assertThat(Api.outcome(api.finished(first))).isEqualTo("succeeded");
            released.stop();
            assertThat(Api.outcome(api.finished(second))).isEqualTo("succeeded");

            assertThat(held.started()).containsExactlyInAnyOrderElementsOf(Lab.SIX);
            assertThat(moving.started()).hasSize(40).doesNotHaveDuplicates();
            assertThat(List.of(held.peak(), moving.peak())).containsExactly(2, 2);
            assertThat(database.count("batch WHERE spec IS NULL")).isZero();
            assertThat(accepted)
                    .allSatisfy(jid ->
                            assertThat(api.batch(jid).get("state").asString()).isEqualTo("scheduled"));
            assertThat(saltbatch(ServiceProcess.JAR, TestDatabase.create(), "restore", backup))
                    .contains("Restored 2 batches", "1 had not ended");
        }
    }

    /** Returns the JIDs that it accepted before the migration. */
    private static List<String> submitUntilRefused(Api old) {
        var accepted = new ArrayList<String>();
        Patience.until(() -> {
            var answer = old.post(Api.BATCHES, Json.fields(LATER));
            assertThat(answer.status()).as(answer.body()).isIn(202, 429, 503);
            if (answer.status() == 202) {
                accepted.add(answer.json().get("jid").asString());
            }
            return answer.status() == 503;
        });
        return accepted;
    }

    private static String saltbatch(Path jar, TestDatabase database, String command, Path file) {
        return Shell.check(Stream.concat(
                        Stream.of(Shell.java(), "-XX:TieredStopAtLevel=1", "-jar", jar, command, file),
                        database.settings().entrySet().stream()
                                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue()))
                .toArray());
    }
}
