package dev.saltbatch.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Checkup;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.PackagedMachine;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The guide's settings on a master that is set up as Uyuni's is, with SUSE's versions of Salt and Python. Uyuni itself does not run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UyuniIT {
    private static final String GUIDE = "docs/guides/run-beside-uyuni.md";
    private static final String SECRET_KEY = "5f1e7c0ffee";

    private final Path folder = Scratch.folder();
    private final int gatewayPort = Scratch.port();

    @AutoClose
    private PackagedMachine machine;

    @AutoClose
    private ServiceProcess service;

    @BeforeAll
    void setUp() {
        machine = new PackagedMachine(Tools.orSkip(Tools::suseSalt));
        machine.run("""
                cd /etc/salt; install -d -o salt pki/api
                openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out pki/api/salt-api.crt -keyout pki/api/salt-api.key
                printf admin:%%s "$(printf %1$s | sha512sum | cut -d ' ' -f 1)" > master.d/susemanager-users.txt
                chown salt pki/api/* master.d/*.txt; cp pki/api/* %2$s; mkdir engines; cp %3$s engines
                cat > master.d/susemanager.conf <<'END'
                rest_cherrypy: {host: 127.0.0.1, port: %4$d, ssl_crt: /etc/salt/pki/api/salt-api.crt, ssl_key: /etc/salt/pki/api/salt-api.key}
                netapi_enable_clients: [local, local_async, local_batch, runner, wheel]
                external_auth: {file: {^filename: /etc/salt/master.d/susemanager-users.txt, ^hashtype: sha512, admin: ['.*', '@runner', '@wheel']}}
                engines_dirs: [/srv/engines]
                END
                echo 'rest_cherrypy: {host: 127.0.0.1, port: %5$d}' > master.d/saltbatch.conf; rm master.d/zz-lab.conf
                mkdir /srv/salt; echo 'echo patched >> /srv/patches: cmd.run' > /srv/salt/patch.sls
                """.formatted(SECRET_KEY, folder, Lab.ENGINE, machine.port(), Scratch.port()));
        int enginePort = Scratch.port();
        machine.save(Manual.block(GUIDE, "yaml", "engines_dirs") + "      port: " + enginePort + "\n");
        machine.run("systemctl restart salt-master salt-api salt-minion");
        Patience.until(() ->
                machine.run("salt --out txt -t 2 web-00 test.ping || true").contains("web-00: True")
                        && !Scratch.isFree(machine.port()));

        Path settings = Scratch.write(
                folder.resolve("application.yaml"),
                Manual.filledIn(
                        Manual.block(GUIDE, "yaml", "saltbatch.gateway"),
                        "9080",
                        machine.port(),
                        "8010",
                        enginePort,
                        "9443",
                        gatewayPort,
                        "THE-SECRET-KEY",
                        SECRET_KEY,
                        "file:salt-api",
                        "file:" + folder + "/salt-api"));
        service = new ServiceProcess(
                        Map.of("spring.config.import", "file:" + settings, "saltbatch.gateway.hold-limit", "2"))
                .start();
        Patience.until(() -> service.api()
                .get("/api/v1/masters")
                .json()
                .at("/items/0/stream")
                .asString("")
                .equals("engine"));
    }

    /** The body of the answer, and then its status. */
    private String call(String fields) {
        var call = Json.merged(
                Json.fields(
                        "username: 'admin', eauth: 'file', password: '" + SECRET_KEY
                                + "', tgt: ['web-00'], tgt_type: 'list', batch: '200',"
                                + " batch_delay: 1.0, batch_presence_ping_timeout: 4, batch_presence_ping_gather_job_timeout: 1"),
                Json.fields(fields));
        return Shell.check(
                "curl",
                "-sS",
                "--noproxy",
                "*",
                "--cacert",
                folder.resolve("salt-api.crt"),
                "-w",
                "%{http_code}",
                "-H",
                "Content-Type: application/json",
                "https://localhost:" + gatewayPort + "/run",
                "-d",
                Json.write(List.of(call)));
    }

    @Test
    void doctorFindsNoFault() {
        Checkup.assertFound(
                Checkup.run(0, "*", Map.of("spring.config.import", "file:" + folder.resolve("application.yaml"))),
                "master default ok login",
                "admin");
    }

    @Test
    void aFreezeHoldsItsActionsAndNoneOfItsQuestions() {
        Api api = service.api();
        api.send("PUT", "/api/v1/masters/default/freeze", Map.of("comment", "Audit"))
                .expect(200);

        String action = call(
                "client: 'local_async', fun: 'state.apply', kwarg: {mods: ['patch'], queue: true}, metadata: {'suma-action-id': 4711, 'batch-mode': true}");
        String jid =
                Json.strict(action.replaceFirst("200$", "")).at("/return/0/jid").asString();
        assertThat(call("client: 'local_batch', fun: 'grains.item', arg: ['saltversion', 'pythonversion']"))
                .containsPattern("\"3006.0\".*\\[3, 6,.*200$");
        assertThat(call("client: 'local_batch', fun: 'file.touch', arg: ['/srv/touched']"))
                .contains("Audit")
                .endsWith("503");
        assertThat(machine.run("ls /srv")).doesNotContain("patches");

        api.send("DELETE", "/api/v1/masters/default/freeze", null).expect(200);
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(api.batch(jid).get("stages").asInt()).isEqualTo(2);
        assertThat(machine.run("cat /srv/patches; ls /srv"))
                .containsOnlyOnce("patched")
                .doesNotContain("touched");
    }

    @Test
    void theExtensionsRunnerWorksOnThatPythonToo() {
        String runner = """
                echo %s > /srv/token
                echo "{runner_dirs: [%s/saltext/saltbatch/runners], saltbatch: {url: '%s', token_file: /srv/token}}" > /etc/salt/master.d/runner.conf
                export PYTHONPATH=%2$s PYTHONDONTWRITEBYTECODE=1
                salt-run saltbatch.run made '{tgt: web-00, batch: 1, fun: file.touch, arg: [/srv/made]}' && ls /srv/made
                salt-run saltbatch.run fails '{tgt: web-00, batch: 1, fun: cmd.run, arg: [exit 1]}' || echo "exit code $?"
                """.formatted(Api.OPERATOR, Lab.EXTENSION, service.api().url());

        assertThat(machine.run(runner))
                .containsSubsequence("ended succeeded", "/srv/made", "ended failed", "exit code 1");
    }
}
