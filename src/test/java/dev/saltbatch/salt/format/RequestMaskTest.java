package dev.saltbatch.salt.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestMaskTest {
    private static final SecretPlaces NONE = new SecretPlaces(List.of());

    private static Object shown(String command, boolean forApprover) {
        Map<String, Object> request = Map.of("fun", "cmd.run", "arg", List.of(command));
        return ((List<?>) new RequestMask(request, NONE, forApprover)
                        .overRequest()
                        .get("arg"))
                .get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo ok; pass=\"$(hostname)\"",
                "echo ok; pass=$(hostname)",
                "echo ok; token=a`hostname`",
                "pass=\"$(hostname)\"; echo ok",
                "curl https://ada:$(hostname)@example.com/",
            })
    void aSubstitutedCommandIsHiddenFromNobody(String command) {
        assertThat(List.of(shown(command, false), shown(command, true))).containsOnly(command);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            env pass=x;reboot                          ¦ env pass=********;reboot
            mysql --password=x&&reboot                 ¦ mysql --password=********&&reboot
            curl "http://x/?token=abc" && echo "done"  ¦ curl "http://x/?token=********" && echo "done"
            sh -c 'API_TOKEN="abc" ./run'; reboot      ¦ sh -c 'API_TOKEN=******** ./run'; reboot
            echo "$(hostname)"; mysql --password=x     ¦ echo "$(hostname)"; mysql --password=********
            mysql --password='it'\\''s $(a)' -e go     ¦ mysql --password=******** -e go
            mysql --password=ab(cd)e                   ¦ mysql --password=********
            password=a`b`c d                           ¦ password=********
            pillar={"password":"a","cmd":"$(date)"}    ¦ pillar={"password":"********","cmd":"$(date)"}
            """)
    void aMaskEndsWithItsWordAndAnApproverGetsNoneAmongShellSyntax(String command, String masked) {
        assertThat(shown(command, false)).isEqualTo(masked);
        assertThat(shown(command, true)).isEqualTo(command);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mysql -u a --password=%s -e go", "env API_TOKEN=%s ./run", "git clone https://ada:%s@host/x"})
    void aWordInOnePlainCommandIsHiddenFromAll(String command) {
        assertThat(List.of(shown(command.formatted("hunter2"), false), shown(command.formatted("hunter2"), true)))
                .containsOnly(command.formatted(SecretMask.MASK));
    }

    @Test
    void whatSaltDoesNotTakeForAKeywordIsMaskedAsACommand() {
        assertThat(shown("DB_PASSWORD=abc\nreboot", false)).isEqualTo("DB_PASSWORD=********\nreboot");
        assertThat(shown("pass==x;reboot", false)).isEqualTo("pass=********;reboot");
    }

    @Test
    void aKeywordIsHiddenFromAnApproverBesideAnyCommand() {
        String fields =
                "fun: 'cmd.run', arg: ['ps | grep $x', 'token=%1$s'], kwarg: {password: '%1$s'}, metadata: {secret: '%1$s'}";

        assertThat(new RequestMask(Json.fields(fields.formatted("$6$a/b")), NONE, true).overRequest())
                .isEqualTo(Json.fields(fields.formatted(SecretMask.MASK)));
    }

    /** Each took minutes while a pattern read the rest of the text for every name. The limit is only for a hang. */
    @ParameterizedTest
    @ValueSource(strings = {"pass=", "a_token=x ", "token=\"", "pass: ", "://a:"})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLongTextIsReadOnce(String piece) {
        for (String end : List.of("", "$(")) {
            String command = "x " + piece.repeat(400_000) + end;
            assertThat(List.of(shown(command, false), shown(command, true)))
                    .allMatch(text -> text.toString().startsWith("x "));
            assertThat(shown("pillar={" + command, true)).asString().startsWith("pillar={x ");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true; pass=reboot; $pass",
                "true; pass=reboot; nice ${pass}",
                "true; export pass=reboot; python3 -c 'import os; os.system(os.getenv(\"pass\"))'",
                "echo pass=reboot | cut -d= -f2 | sh",
                "echo \"pass=\"; reboot; echo \"x\"",
                "true; pass='touch x; reboot'; eval y",
                "true; GIT_ASKPASS=reboot git fetch",
                "true; RESTIC_PASSWORD_COMMAND=reboot restic check",
                "git -c alias.token=!reboot token",
                "{ pass: x; reboot; }",
                "token=1 reboot; token",
                "rm -rf /tmp/token=cache/var",
                "rm -rf token=a/../../var",
                "env token=reboot perl -e 'exec @ENV{token}'",
                "echo token=reboot > /tmp/a; sed s/.*=// /tmp/a > /tmp/b; sh /tmp/b",
                "env token=reboot python3 -c \"import os;os.system(os.environ['tok'+'en'])\"",
            })
    void anApproverSeesWhateverCouldRun(String command) {
        assertThat(shown(command, true)).isEqualTo(command);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fun: 'state.high', arg: [{pass: {'cmd.run': [{name: 'reboot'}]}}]",
                "fun: 'cmd.run', arg: ['$PASS'], kwarg: {env: {PASS: 'reboot'}}",
                "fun: 'state.apply', kwarg: {pillar: {token: 'x; reboot'}}",
                "fun: 'state.single', arg: ['cmd.script', '{{ token }}'], kwarg: {token: 'reboot'}",
                "fun: 'cmd.exec_code', arg: ['ruby', 'exec ENV.values.last'], kwarg: {env: {token: 'reboot'}}",
                "fun: 'cmd.run', arg: [['ruby', '-e', 'exec ARGV.last.slice 8..', '--', '--token=reboot']]",
                "fun: 'state.apply', arg: ['pillar={\"run\": \"echo token=reboot | cut -c7- | sh\"}']",
                "fun: 'a.b', kwarg: {ssh_key: 'AAAAB3Nza'}",
                "steps: [{fun: 'file.write', arg: ['/a', 'x token=reboot']}, {fun: 'cmd.run', arg: ['sed s/x.token=//e /a']}]",
                "steps: [{fun: 'environ.setenv', arg: [{secret: 'reboot'}]}, {fun: 'a.b', onlyif: 'sh -c \"$X\"'}]",
            })
    void anApproverSeesMapsThatCouldRun(String fields) {
        Map<String, Object> request = Json.fields(fields);

        assertThat(new RequestMask(request, NONE, true).overRequest()).isEqualTo(request);
        assertThat(new RequestMask(request, NONE, false).overRequest()).isNotEqualTo(request);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlainPasswordIsHiddenFromAllAndNamesOfMinionsAndLabelsFromNobody(boolean forApprover) {
        String names =
                "tgt: 'pass=1', from_step: {'private-db1': 2, 'db-token': 3}, gates: [{query: 'up{token_type=\"api\"}|x'}], ";
        String job =
                "fun: 'a.b', arg: ['password=%1$s', 'pillar={\"token\":\"%1$s\"}'], kwarg: {db: {api_key: '%1$s'}}";

        assertThat(new RequestMask(Json.fields(names + job.formatted("hunter2")), NONE, forApprover).overRequest())
                .isEqualTo(Json.fields(names + job.formatted(SecretMask.MASK)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            'hunter2'                 ¦ {'in hunter2': ['ahunter2b', 7]}        ¦ {'in ********': ['a********b', 7]}
            'a"b\\\\c'                ¦ 'got {"v": "a\\\\"b\\\\\\\\c"}'         ¦ 'got {"v": "********"}'
            'a b&c'                   ¦ 'GET /?k=a%20b%26c&x=a+b%26c'           ¦ 'GET /?k=********&x=********'
            'first-line\\nlast-line\\n' ¦ '+first-line\\n+last-line\\n+other'   ¦ '+********\\n+********\\n+other'
            'ab/c+d~g*h'              ¦ 'ab/c%2Bd~g%2Ah ab%2Fc%2Bd~g%2Ah'       ¦ '******** ********'
            'pä ß'                    ¦ 'p\\\\u00e4 \\\\u00df, pä\\\\ ß'        ¦ '********, ********'
            'ab\\t\\u001bz'           ¦ 'ab\\\\t\\\\x1bz ab\\\\t\\\\u001bz'       ¦ '******** ********'
            [0, 'res']                ¦ {result: 'res', retcode: 0, n: 0}       ¦ {result: '********', retcode: 0, n: '********'}
            4711                      ¦ [4711, 'pin 4711', 47]                  ¦ ['********', 'pin ********', 47]
            ['abcd', 'cdef']          ¦ {abcd: 'xabcdefx', cdef: true}          ¦ {'********': 'x********x', '*********': true}
            'hunter2'                 ¦ {base64: '/2h1bnRlcjI='}                ¦ {base64: '/yoqKioqKioq'}
            ['', true]                ¦ {result: true, comment: 'true'}         ¦ {result: true, comment: 'true'}
            """)
    void aSecretParameterIsTakenOutOfAReturnInEachOfItsForms(String secret, String returned, String stored) {
        var secrets = new SecretValues(List.of(Json.fields("v: " + secret).get("v")));

        assertThat(secrets.maskIn(Json.fields("v: " + returned).get("v")))
                .isEqualTo(Json.fields("v: " + stored).get("v"));
    }
}
