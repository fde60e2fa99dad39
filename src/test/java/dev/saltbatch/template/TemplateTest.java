package dev.saltbatch.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.SaltArguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    private static final List<String> PIECES = List.of(
            "a",
            "B",
            "_",
            "web",
            "1",
            ".",
            "-",
            "=",
            " ",
            "*",
            "?",
            ",",
            ";",
            "&",
            "|",
            "$",
            "`",
            "(",
            ")",
            "{",
            "}",
            "'",
            "\"",
            "\\",
            "\n",
            "#",
            ">",
            "~",
            " or ",
            "@",
            ":",
            "é",
            "${minion.id}",
            "${params.v}",
            "test=True");

    private static Template template(String schema, String request) {
        return new Template(Json.fields("parameters: {v: {" + schema + "}}, request: {" + request + "}"));
    }

    /** What a pattern that lets everything through makes of generated values, for those that are not refused. */
    private static Map<String, Map<String, Object>> accepted(String request) {
        Template template = template("type: 'string', pattern: '(?s).*'", request);
        var random = new Random(1);
        var filled = new HashMap<String, Map<String, Object>>();
        for (int round = 0; round < 20_000; round++) {
            String value = random.ints(1 + random.nextInt(3), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            try {
                filled.put(value, template.fill(Map.of("v", value), Set.of()).request());
            } catch (BadRequest refused) {
                assertThat(refused.field()).isEqualTo("parameters.v");
            }
        }
        assertThat(filled).hasSizeGreaterThan(50);
        return filled;
    }

    @Test
    void aValueAddsNoKeyword() {
        accepted("arg: ['${params.v}']")
                .forEach((value, request) -> assertThat(
                                SaltArguments.of(List.of((String) ((List<?>) request.get("arg")).get(0))))
                        .as(value)
                        .doesNotContainKey("kwarg"));
        accepted("arg: ['pillar={v: \"${params.v}\"}']")
                .forEach((value, request) -> assertThat(
                                SaltArguments.of(List.of((String) ((List<?>) request.get("arg")).get(0))))
                        .containsEntry("kwarg", Map.of("pillar", Map.of("v", value))));
    }

    @Test
    void aValueThatSaltWouldReadAsAnotherNumberIsRefusedAfterAKeyword() {
        Template template = template("type: 'string', pattern: '.*'", "arg: ['version=${params.v}']");

        assertThat(List.of("8.10", "1:30"))
                .allSatisfy(value -> assertThatThrownBy(() -> template.fill(Map.of("v", value), Set.of()))
                        .hasMessageContaining("Use kwarg"));
        assertThat(List.of("9.2", "1.0", "1.2.10", "0644"))
                .allSatisfy(value -> assertThat(
                                template.fill(Map.of("v", value), Set.of()).request())
                        .containsEntry("arg", List.of("version=" + value)));
    }

    @Test
    void aValueKeepsATargetsMeaning() {
        accepted("tgt: 'G@role:db and ${params.v}', tgt_type: 'compound'")
                .keySet()
                .forEach(value -> assertThat(value).doesNotContainPattern("[\\s*?@:,()\\[]"));
        assertThat(template("type: 'string', pattern: '.*'", "tgt: '${params.v}', tgt_type: 'pcre'")
                        .fill(Map.of("v", "a.b"), Set.of())
                        .request())
                .containsEntry("tgt", "a\\.b");
        assertThat(template(
                                "type: 'string', pattern: '.*'",
                                "tgt: 'E@^${params.v}$ or ${params.v}', tgt_type: 'compound'")
                        .fill(Map.of("v", "a.b"), Set.of())
                        .request())
                .containsEntry("tgt", "E@^a\\.b$ or a.b");
    }

    @Test
    void aValueIsNoOptionOfACommand() {
        assertThat(accepted("arg: ['restart \"${params.v}\"']").keySet()).noneMatch(value -> value.startsWith("-"));
        assertThatThrownBy(() -> template("type: 'integer'", "arg: ['kill -9 ${params.v}']")
                        .fill(Map.of("v", -1), Set.of()))
                .hasMessageContaining("must not be negative");
        assertThat(template("type: 'integer'", "arg: ['move --by=${params.v}']")
                        .fill(Map.of("v", -1), Set.of())
                        .request())
                .containsEntry("arg", List.of("move --by=-1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x${params.v}", "\"x${params.v}\"", "\\'x${params.v}\\'"})
    void aValueIsOneWordOfARealShell(String word) {
        Map<String, Map<String, Object>> filled = accepted("kwarg: {cmd: 'printf %s! " + word + "'}");
        String script = filled.values().stream()
                .map(request -> ((Map<?, ?>) request.get("kwarg")).get("cmd") + "\n")
                .collect(Collectors.joining());

        assertThat(Shell.check("sh", Scratch.write(Scratch.folder().resolve("script"), script)))
                .isEqualTo(
                        filled.keySet().stream().map(value -> "x" + value + "!").collect(Collectors.joining()));
    }

    @Test
    void aValueIsNotReplacedASecondTime() {
        accepted("kwarg: {a: '${params.v}'}")
                .forEach((value, request) -> assertThat(request).containsEntry("kwarg", Map.of("a", value)));
        assertThat(accepted("steps: [{run_on: 'lb', kwarg: {a: '${params.v}'}}]")
                        .keySet())
                .noneMatch(value -> value.contains("${"));
    }

    @Test
    void aValueKeepsItsTypeAndAPatternMustMatchAllOfIt() {
        assertThat(template("type: 'integer', default: 3", "batch: '${params.v}', name: 'n${params.v}'")
                        .fill(Map.of(), Set.of())
                        .request())
                .isEqualTo(Map.of("batch", 3, "name", "n3"));
        Template digits = template("type: 'string', pattern: '^[0-9]+$'", "kwarg: {a: '${params.v}'}");
        assertThat(List.of("1\n", "a1", 1))
                .allSatisfy(value -> assertThatThrownBy(() -> digits.fill(Map.of("v", value), Set.of()))
                        .isInstanceOf(BadRequest.class));
        assertThatThrownBy(() -> template("type: 'string', pattern: '(a+)+(.*a){20}b'", "arg: ['${params.v}']")
                        .fill(Map.of("v", "a".repeat(16_000)), Set.of()))
                .isInstanceOf(BadRequest.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      enum: ['a.b']                                  | fun: '${params.v}'                          | cannot stand here
      enum: ['a.b']                                  | steps: [{onlyif: {fun: '${params.v}'}}]     | cannot stand here
      type: 'object'                                 | kwarg: '${params.v}'                        | cannot stand here
      type: 'boolean'                                | approval: '${params.v}'                     | cannot stand here
      type: 'string'                                 | kwarg: {'${params.v}': 1}                   | in a key
      type: 'string'                                 | arg: ['${params.v}']                        | enum or a pattern
      pattern: 'a'                                   | arg: ['${params.v}']                        | enum or a pattern
      type: 'string'                                 | tgt: '${params.v}'                          | enum or a pattern
      type: 'string'                                 | kwarg: {cmd: 'echo ${params.v}'}            | enum or a pattern
      type: 'string', secret: true                   | name: '${params.v}'                         | Viewers see
      type: 'string'                                 | name: '${params.w}'                         | not among the parameters
      '$ref': 'http://127.0.0.1:9/'                  | name: 'a'                                   | no such field
      type: 'text'                                   | name: 'a'                                   | not valid in a JSON Schema
      type: 'integer', default: 'a'                  | name: 'a'                                   | parameters.v.default
      type: 'string', pattern: '((a{999}){999}){99}' | name: 'a'                                   | repeats too much
      type: 'string', pattern: '(?=a)'               | name: 'a'                                   | no RE2 pattern
      """)
    void anUnsafeTemplateIsRefused(String schema, String request, String complaint) {
        assertThatThrownBy(() -> template(schema, request))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining(complaint);
    }
}
