package dev.saltbatch.doctor;

import static dev.saltbatch.lab.Checkup.assertFound;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Checkup;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code saltbatch doctor}, on a sound lab and on one that is broken in several ways. */
class DoctorIT {

    private static List<String> doctor(int exitCode, Map<String, String> settings) {
        return Checkup.run(exitCode, "web-00", settings);
    }

    @Test
    void aSoundSetUpHasNoFault() {
        ServiceProcess running = ServiceProcess.shared();

        List<String> findings = doctor(
                0,
                Json.merged(
                        Lab.shared().settings(),
                        Map.of("saltbatch.data-dir", running.dataFolder().toString())));

        assertFound(findings, "database ok schema", "Up to date");
        assertFound(findings, "master default ok job cache", "web-00");
        assertFound(findings, "master default warning event stream", "TLS proxy");
        assertFound(findings, "master default warning large returns", "1 MiB", "cache_jobs");
        assertFound(findings, "master default warning cache_jobs", "cache_jobs: True on web-00");
        assertThat(running.isReady()).isTrue();
    }

    @Test
    @Tag("matrix")
    void eachFaultIsNamedWithTheSettingThatMendsIt() {
        try (var lab = LabOptions.minions(1)
                .set("master", "job_cache: false")
                .set("minions", "multiprocessing: false, process_count_max: 20, grains_cache: true")
                .start()) {
            TestDatabase database = TestDatabase.create();
            var settings = Json.merged(lab.settings(), database.settings());
            Stream.of("noping", "norunner").forEach(user -> settings.putAll(lab.settings(user, user)));
            Stream.of("locked", "slow", "away").forEach(name -> settings.putAll(lab.settings(name, "saltbatch")));
            settings.put("saltbatch.masters.locked.password", "wrong-password");
            settings.put("saltbatch.masters.slow.stream", "sse");
            settings.put("saltbatch.masters.away.url", "http://127.0.0.1:" + Scratch.port());
            database.jdbc()
                    .sql("ALTER DATABASE " + database.url().replaceAll(".*/|\\?.*", "")
                            + " SET synchronous_commit = off")
                    .update();

            List<String> findings = doctor(1, settings);

            assertFound(findings, "database fault durability", "synchronous_commit = on");
            assertFound(findings, "master default fault job cache", "job_cache: true");
            assertFound(findings, "master locked fault login", "saltbatch.masters.locked.username", "external_auth");
            assertFound(
                    findings,
                    "master noping fault permission",
                    "external_auth: {sharedsecret: {noping: [..., test.ping]}}");
            assertFound(findings, "master norunner fault permission", "{'@runner': [jobs.list_job]}");
            assertFound(findings, "master default warning minions", "multiprocessing: False", "web-00");
            assertFound(findings, "master default warning minions", "process_count_max", "web-00");
            assertFound(findings, "master default warning minions", "grains_cache", "web-00");
            assertFound(findings, "master slow warning event stream", "saltbatch.masters.slow.stream=auto");
            assertFound(findings, "master away fault connection", "saltbatch.masters.away.url");

            findings = doctor(
                    1,
                    Json.merged(
                            withoutRunners(lab),
                            Json.merged(database.settings(), Map.of("spring.datasource.password", "wrong-password"))));

            assertFound(findings, "database fault connection", "spring.datasource.username and .password");
            assertFound(findings, "master untrusted fault TLS", "saltbatch.masters.untrusted.ssl-bundle=");
            assertFound(findings, "master trusted ok TLS", "trusted");
            assertFound(findings, "master trusted fault clients", "netapi_enable_clients: [local_async, runner]");
        }
    }

    private static Map<String, String> withoutRunners(Lab lab) {
        Path config = lab.root().resolve("master/etc/master");
        lab.kill("api");
        Scratch.write(config, Scratch.read(config).replace("\"runner\",", ""));
        lab.start("api");
        lab.awaitAnswer("web-00");
        var settings = Json.merged(lab.settings("trusted", "saltbatch"), lab.settings("untrusted", "saltbatch"));
        settings.remove("saltbatch.masters.untrusted.ssl-bundle");
        return settings;
    }
}
