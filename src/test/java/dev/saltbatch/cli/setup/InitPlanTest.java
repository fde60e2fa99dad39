package dev.saltbatch.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What init makes of the settings that masters have. {@code InitIT} holds its reading of them against real Salt. */
class InitPlanTest {
    private final Path salt = Scratch.folder();

    private InitPlan plan(String host) {
        return new InitPlan(salt, salt.resolve("service"), host, null);
    }

    private Map<Object, Object> after(InitPlan plan) {
        plan.drafts.forEach(draft -> Scratch.write(draft.path(), draft.text()));
        return new MasterConfig(plan.main, Map.of()).effective();
    }

    private void given(String file, String text) {
        Scratch.write(
                salt.resolve(file),
                text.replace("\\n", "\n").replace("\\r", "\r").replace("SALT", salt.toString()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "external_auth:\\n  pam:\\n# on leave:\\n    ada:\\n    - .*\\n\\nengines:\\n- other\\ntimeout: 7",
                "\uFEFFexternal_auth:\\r\\n  pam: {ada: [.*]}\\r\\ntimeout: 7\\r\\nengines: [other]",
                "{\"external_auth\": {\"pam\": {\"ada\": [\".*\"]}}, \"engines\": [\"other\"], \"timeout\": 7}",
                "external_auth: {pam: {ada: &all [.*]}}\\npublisher_acl: {bob: *all}\\nengines: [other]\\ntimeout: 7"
            })
    void theMainFilesKeysStayInEffectAndASecondRunWritesNothing(String main) {
        given("master", main);

        Map<Object, Object> settings = after(plan(null));

        assertThat(MasterConfig.at(settings, "external_auth", "pam", "ada")).isEqualTo(List.of(".*"));
        assertThat(MasterConfig.listOf(settings.get("engines")))
                .hasSize(2)
                .first()
                .isEqualTo("other");
        assertThat(settings).containsEntry("timeout", 7);
        assertThat(plan(null).drafts).isEmpty();
        assertThatThrownBy(() -> plan("salt.example.com")).hasMessageContaining("another host or port");
    }

    @Test
    void aKeyThatIsNotInEffectIsNotBroughtBack() {
        given("master", "external_auth: {pam: {former: [.*]}}");
        given("master.d/auth.conf", "external_auth: {pam: {ada: [.*]}}");

        assertThat(MasterConfig.at(after(plan(null)), "external_auth", "pam")).isEqualTo(Map.of("ada", List.of(".*")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        users: {pam: [saltbatch]}         |                  | does not admit the account
        users: [saltbatch]                | salt.example.com | listens on 127.0.0.1
        users: [saltbatch], host: 0.0.0.0 | salt.example.com | certificate is for 127.0.0.1
        """)
    void anEngineThatTheServiceCouldNotUseIsNamed(String settings, String host, String message) {
        given(
                "master",
                "engines: [{saltbatch: {ssl_crt: " + Certificate.loopback().pem() + ", " + settings + "}}]");

        assertThatThrownBy(() -> plan(host)).hasMessageContaining(message);
    }

    @Test
    void anEngineThatItCanUseIsKept() {
        given(
                "master",
                "engines: [{saltbatch: {port: 8001, users: {file: [saltbatch]}, ssl_crt: "
                        + Certificate.loopback().pem() + "}}]");

        assertThat(MasterConfig.listOf(after(plan(null)).get("engines"))).hasSize(1);
        assertThat(salt.resolve("service/master.yaml")).content().contains("https://127.0.0.1:8001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            include: late.conf                                                  | late.conf                | engines: [other]  | include or default_include
            external_auth: {file: {^filename: SALT/users, ^filetype: htpasswd}} | users                    | ada:x             | a form that init cannot write
            external_auth: {file: {^filename: SALT/users}}                      | users                    | saltbatch:theirs  | already has the account
            external_auth: {file: {^filename: SALT/susemanager-users.txt}}      | users                    | none              | Uyuni
            timeout: 7                                                          | master.d/a.conf          | a: 1\\nsecret: [b | a.conf, line 2, cannot be read
            timeout: 7                                                          | master.d/saltbatch-engine.conf | timeout: 8  | is there, but
            timeout: 7                                                          | service/application.yaml | saltbatch.masters: {default: {url: x}} | already has the master
            engines: {other: {}}                                                | users                    | none              | would not stay as it is
            """)
    void whatItCannotKeepItRefuses(String main, String file, String text, String message) {
        given("master", main);
        given(file, text);

        assertThatThrownBy(() -> plan(null))
                .hasMessageContaining(message)
                .message()
                .doesNotContain("secret", "theirs");
    }
}
