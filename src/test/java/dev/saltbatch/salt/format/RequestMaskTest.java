package dev.saltbatch.salt.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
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
            sh -c 'API_TOKEN="abc" ./run'; reboot      ¦ sh -c 'API_TOKEN="********" ./run'; reboot
            git clone https://ada:pw@host/x            ¦ git clone https://ada:********@host/x
            echo "$(hostname)"; mysql --password=x     ¦ echo "$(hostname)"; mysql --password=********
            """)
    void aMaskEndsWithItsWord(String command, String forApprover) {
        assertThat(shown(command, true)).isEqualTo(forApprover);
        assertThat(shown(command, false)).isEqualTo(forApprover.replace("\"********\"", "********"));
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
                "steps: [{fun: 'environ.setval', kwarg: {secret: 'reboot'}}, {fun: 'a.b', onlyif: 'sh -c \"$X\"'}]",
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
        String job = "arg: ['password=%1$s', 'pillar={\"token\":\"%1$s\"}'], kwarg: {db: {api_key: '%1$s'}}";

        assertThat(new RequestMask(Json.fields(names + job.formatted("hunter2")), NONE, forApprover).overRequest())
                .isEqualTo(Json.fields(names + job.formatted(SecretMask.MASK)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            'hunter2'                 ¦ {'in hunter2': ['ahunter2b', 7]}        ¦ {'in ********': ['a********b', 7]}
            'a"b\\\\c'                ¦ 'got {"v": "a\\\\"b\\\\\\\\c"}'         ¦ 'got {"v": "********"}'
            'a b&c'                   ¦ 'GET /?k=a%20b%26c&x=a+b%26c'           ¦ 'GET /?k=********&x=********'
            'first-line\\nlast-line\\n' ¦ '+first-line\\n+last-line\\n+other'   ¦ '+********\\n+********\\n+other'
            4711                      ¦ [4711, 'pin 4711', 47]                  ¦ ['********', 'pin ********', 47]
            ['abcd', 'cdef']          ¦ {abcd: 'xabcdefx', cdef: true}          ¦ {'********': 'x********x', '*********': true}
            'hunter2'                 ¦ {base64: '/2h1bnRlcjI='}                ¦ {base64: '/yoqKioqKioq'}
            ['', true]                ¦ {result: true, comment: 'true'}         ¦ {result: true, comment: 'true'}
            """)
    void aSecretParameterIsTakenOutOfAReturnInEachOfItsForms(String secret, String returned, String stored) {
        SecretValues secrets = new SecretPlaces(List.of(List.of("v"))).valuesIn(Json.fields("v: " + secret));

        assertThat(secrets.maskInReturn(Json.fields("v: " + returned).get("v")))
                .isEqualTo(Json.fields("v: " + stored).get("v"));
    }
}
