package dev.saltbatch.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Browser;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

/** OIDC, against a real Keycloak on loopback. */
class SingleSignOnIT {
    private static final String WELL_FORMED =
            Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"RS256\"}".getBytes(UTF_8)) + ".e30.e30";
    private static final String SECRET = "client-secret";
    private static final String JOB = "tgt: '*', fun: 'a.b', batch: 1";

    private static Daemon keycloak;
    private static String issuer;
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Http.Answer beforeTheIssuerRan;
    private static Http.Answer pageBeforeTheIssuerRan;

    @BeforeAll
    static void start() throws IOException {
        Path home = Tools.orSkip(Tools::keycloak);
        FileSystemUtils.deleteRecursively(home.resolve("data"));
        Scratch.write(
                home.resolve("data/import/ops.json"), Scratch.read(Path.of("src/test/resources/keycloak-realm.json")));
        int port = Scratch.port();
        issuer = "http://127.0.0.1:" + port + "/realms/ops";
        salt = new SimulatedSaltApi(List.of("m1"));
        service = new ServiceInJvm(
                TestDatabase.create(),
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.oidc.issuer",
                                issuer,
                                "saltbatch.oidc.client-id",
                                "saltbatch",
                                "saltbatch.oidc.client-secret",
                                SECRET,
                                "saltbatch.oidc.device-client-id",
                                "command-line",
                                "saltbatch.oidc.roles-claim",
                                "realm_access.roles",
                                "saltbatch.oidc.clock-skew",
                                "0.001")));
        beforeTheIssuerRan = as(WELL_FORMED).get(Api.BATCHES);
        pageBeforeTheIssuerRan =
                new Http(service.url()).with("Accept", "text/html").get("/oauth2/authorization/oidc");
        var command = new ProcessBuilder(
                home.resolve("bin/kc.sh").toString(),
                "start-dev",
                "--db=dev-mem",
                "--import-realm",
                "--http-host=127.0.0.1",
                "--http-port=" + port);
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "JAVA_OPTS",
                        "-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
        keycloak = new Daemon(command).await(() -> new Http(issuer).get("").status() == 200);
        Patience.until(() -> as(WELL_FORMED).get(Api.BATCHES).status() == 401);
    }

    @AfterAll
    static void stop() {
        if (keycloak != null) {
            service.close();
            keycloak.close();
            salt.close();
        }
    }

    private static Api as(String token) {
        return new Api(service.url(), token);
    }

    private static String tokenOf(String user, String client) {
        return new Http(issuer)
                .with("Content-Type", "application/x-www-form-urlencoded")
                .post(
                        "/protocol/openid-connect/token",
                        "grant_type=password&password=secret&username=" + user + "&client_id=" + client
                                + "&client_secret=" + SECRET)
                .expect(200)
                .get("access_token")
                .asString();
    }

    private static String refusal(String token, int status) {
        return as(token).get(Api.BATCHES).expect(status).get("detail").asString();
    }

    @Test
    void aGoodTokenHasTheRoleOfItsClaim() {
        Api operator = as(tokenOf("operator", "saltbatch"));
        Api viewer = as(tokenOf("viewer", "saltbatch"));

        String jid = operator.submit(JOB);

        assertThat(viewer.finished(jid).get("created_by").asString()).isEqualTo("operator");
        assertThat(operator.minion(jid, "m1").has("return")).isTrue();
        assertThat(viewer.minion(jid, "m1").has("return")).isFalse();
        viewer.post(Api.BATCHES, Json.fields(JOB)).expect(403);
        Api auditor = as(tokenOf("auditor", "saltbatch"));
        assertThat(auditor.minion(jid, "m1").has("return")).isTrue();
        auditor.post(Api.BATCHES, Json.fields(JOB)).expect(403);
        service.api().batch(jid);
    }

    @Test
    void theCommandLineLogsInByTheDeviceFlowAndRenewsItsToken() {
        Path config = Scratch.folder();
        Path file = config.resolve("saltbatch/logins.json");
        var environment = Json.merged(QuickStart.environment(), Map.of("XDG_CONFIG_HOME", config.toString()));
        var command = new ProcessBuilder("bin/saltbatch", "login", service.url());
        command.environment().putAll(environment);

        try (var browser = Tools.orSkip(() -> new Browser(issuer));
                var login = new Daemon(command)) {
            login.await(() -> login.log().contains("confirm the code"));
            browser.open(login.log().replaceFirst("(?s).*Open " + issuer + "(\\S+).*", "$1"));
            browser.type("username", "operator");
            browser.type("password", "secret");
            browser.follow("#kc-login");
            browser.follow("#kc-login");
            Patience.until(() -> login.log().contains("Commands now go to"));
        }
        String first = Json.strict(Scratch.read(file)).findValue("token").asString();
        Patience.until(() -> as(first).get(Api.BATCHES).status() == 401);

        Shell.Result run = Shell.run(environment, "bin/saltbatch", "run", "--async", "-b", "1", "*", "a.b");
        assertThat(run.exitCode()).as(run.output()).isZero();
        assertThat(service.api()
                        .finished(run.output().strip())
                        .get("created_by")
                        .asString())
                .isEqualTo("operator");

        Scratch.write(
                file,
                Scratch.read(file)
                        .replaceAll("(\"refresh_token\" : \")", "$1ended")
                        .replaceAll("(\"renew_at\" : \")\\d{4}", "$12020"));
        assertThat(Shell.run(environment, "bin/saltbatch", "list").output()).contains("Run saltbatch login again");
    }

    @Test
    void otherTokensAreRefusedWithTheCause() {
        String brief = tokenOf("operator", "brief");
        String[] operator = tokenOf("operator", "saltbatch").split("\\.", -1);
        String[] viewer = tokenOf("viewer", "saltbatch").split("\\.", -1);
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));

        assertThat(refusal(tokenOf("operator", "other"), 401)).contains("audience does not include saltbatch");
        assertThat(refusal(tokenOf("stranger", "saltbatch"), 403)).contains("realm_access.roles", "saltbatch-viewer");
        assertThat(refusal(operator[0] + "." + operator[1] + "." + viewer[2], 401))
                .contains("not signed");
        assertThat(refusal(unsigned + "." + operator[1] + ".", 401)).contains("not signed");
        Patience.until(() -> as(brief).get(Api.BATCHES).status() != 200);
        assertThat(refusal(brief, 401)).contains("expired");
        assertThat(beforeTheIssuerRan.expect(503).get("detail").asString()).contains("issuer does not answer");
        assertThat(pageBeforeTheIssuerRan.body()).contains("sign-in provider does not answer");
    }

    @ParameterizedTest
    @CsvSource({
        "operator, header, New batch",
        "viewer, header, viewer (viewer)",
        "auditor, header, auditor (auditor)",
        "stranger, main, has no role"
    })
    void theDashboardSignsInThroughTheIssuer(String user, String part, String text) {
        try (var browser = Tools.orSkip(() -> new Browser(service.url()))) {
            browser.open("/?state=failed");
            browser.follow("#sso");
            browser.type("username", user);
            browser.type("password", "secret");
            browser.follow("#kc-login");

            assertThat(browser.text(part)).contains(text);
            assertThat(browser.run("return location.search"))
                    .isEqualTo(user.equals("stranger") ? "?error=role" : "?state=failed");
            browser.open("/");
            assertThat(browser.path()).isEqualTo(user.equals("stranger") ? "/sign-in" : "/");
        }
    }

    @Test
    void aCallbackThatNoSignInLedToOpensNoSession() {
        Http.Answer answer = new Http(service.url()).get("/login/oauth2/code/oidc?code=made-up&state=made-up");

        assertThat(answer.header("Location")).isEqualTo("/sign-in?error=oidc");
        assertThat(answer.headers().allValues("Set-Cookie"))
                .noneMatch(cookie -> cookie.matches("saltbatch_session=\\w.*"));
    }

    @Test
    void aTemplatesLauncherRolesLetSomebodyWithNoOtherRoleLaunchIt() {
        Api operator = as(tokenOf("operator", "saltbatch"));
        operator.send(
                        "PUT",
                        "/api/v1/templates/books",
                        Json.fields("launcher_roles: ['accounting'], request: {tgt: '*', fun: 'a.b', batch: 1}"))
                .expect(200);
        try {
            Api accountant = as(tokenOf("stranger", "saltbatch"));
            accountant.post("/api/v1/templates/books/launch", null).expect(202);
            accountant
                    .post(Api.BATCHES, Json.fields("tgt: '*', fun: 'a.b', batch: 1"))
                    .expect(403);

            Api alsoAuditor = as(tokenOf("auditor", "saltbatch"));
            alsoAuditor.post("/api/v1/templates/books/launch", null).expect(202);
            String foreign = operator.submit(JOB + ", not_before: '2999-01-01T00:00:00Z'");
            alsoAuditor.get(Api.BATCHES + "/" + foreign + "/request").expect(200);
            alsoAuditor.steer(foreign, "cancel").expect(403);
        } finally {
            operator.send("DELETE", "/api/v1/templates/books", null);
        }
    }
}
