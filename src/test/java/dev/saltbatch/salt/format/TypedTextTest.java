package dev.saltbatch.salt.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Which words of a file stay as they were typed, and that what is written reads back. */
class TypedTextTest {
    private static final Map<String, Object> PARAMETERS =
            Json.fields("version: {type: 'string'}, share: {type: 'number'}, force: {type: 'boolean'}");

    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            request  | job_timeout: 1:30, retries: 1:30, timeout: 5, batch_delay: 0.5 | job_timeout: '1:30', retries: '1:30', timeout: 5, batch_delay: 0.5
            request  | name: 1.10, tgt: 010, calendar: 2027, limit_to: [007, on]   | name: '1.10', tgt: '010', calendar: '2027', limit_to: ['007', 'on']
            request  | group_order: [no, 1.10], approval: yes, restarts: yes       | group_order: ['no', '1.10'], approval: true, restarts: true
            request  | metadata: {version: 1.10, build: 7, 80: x}                  | metadata: {version: '1.10', build: 7, '80': 'x'}
            request  | arg: [1:30, 1.10, no], kwarg: {name: 010, a: [{b: 1:30}]}   | arg: [90, 1.1, false], kwarg: {name: 10, a: [{b: 90}]}
            request  | steps: [{name: 1, arg: 1.10, onlyif: true, unless: {fun: a.b, arg: [1.10]}}] | steps: [{name: '1', arg: 1.1, onlyif: 'true', unless: {fun: 'a.b', arg: [1.1]}}]
            template | request: {steps: [{job_timeout: 1:30, arg: [1:30]}]}        | request: {steps: [{job_timeout: '1:30', arg: [90]}]}
            template | parameters: {v: {enum: [8.10, 9.2, no], type: string, default: 8.10}} | parameters: {v: {enum: ['8.10', '9.2', 'no'], type: 'string', default: '8.10'}}
            template | parameters: {v: {type: array, items: {type: string, const: 7}, default: [7]}} | parameters: {v: {type: 'array', items: {type: 'string', const: '7'}, default: ['7']}}
            template | parameters: {v: {enum: [8.10, 9, yes]}}                     | parameters: {v: {enum: ['8.10', 9, true]}}
            template | parameters: {c: {enum: [NO, SE], default: NO}}              | parameters: {c: {enum: ['NO', 'SE'], default: 'NO'}}
            template | parameters: {n: {type: number, enum: [0.50], maximum: 1.0, secret: no}} | parameters: {n: {type: 'number', enum: [0.5], maximum: 1.0, secret: false}}
            schedule | template: t, parameters: {version: 9.2, share: 0.50, force: no} | template: 't', parameters: {version: '9.2', share: 0.5, force: false}
            schedule | name: 2027, catch_up: 15:00, enabled: off                   | name: '2027', catch_up: '15:00', enabled: false
            """)
    void aWordIsWhatItsSchemaWants(String schema, String typed, String meant) {
        YamlDocument document = YamlDocument.only("--- {" + typed + "}");

        assertThat(json(FileSchemas.definition(document, schema, template -> PARAMETERS)))
                .isEqualTo(json(Json.fields(meant)));
    }

    @Test
    void aParameterOnTheCommandLineIsToo() {
        assertThat(TypedValue.of(Map.of("type", "integer"), "1:30")).isEqualTo("1:30");
        assertThat(TypedValue.of(Map.of("type", "array", "items", Map.of("type", "string")), "[8.10, no]"))
                .isEqualTo(List.of("8.10", "no"));
    }

    @Test
    void eachDocumentHasItsOwnAnchorsAndKnowsItsLine() {
        List<YamlDocument> documents = YamlDocument.all("a: &x 1\n---\n# nothing\n---\nb: &x 2\nc: *x\n...\n");

        assertThat(documents).extracting(YamlDocument::firstLine).containsExactly(1, 5);
        assertThat(documents.get(1).fields(Shape.ANY)).isEqualTo(Map.of("b", 2, "c", 2));
    }

    @Test
    void whatIsWrittenReadsBack() {
        var random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            Object value = valueOf(random, 3);
            Map<String, Object> fields = Map.of("kwarg", Map.of("a", value), "metadata", Map.of("a", value));
            String text = YamlWriter.write(fields) + "\n";

            assertThat(text).doesNotContain("\u202e", "\033", "\r");
            assertThat(Json.yaml(text)).as(text).isEqualTo(fields);
        }
    }

    private static Object valueOf(Random random, int depth) {
        List<Object> numbers = List.of(0, -7, 5_000_000_000L, 1.5, 1.0, 1e10, 1e-7, true);
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> numbers.get(random.nextInt(numbers.size()));
            case 1, 2 -> textOf(random);
            case 3 -> {
                var list = new ArrayList<Object>();
                random.ints(random.nextInt(3)).forEach(unused -> list.add(valueOf(random, depth - 1)));
                yield list;
            }
            default -> {
                var map = new LinkedHashMap<String, Object>();
                random.ints(random.nextInt(3)).forEach(unused -> map.put(textOf(random), valueOf(random, depth - 1)));
                yield map;
            }
        };
    }

    private static String textOf(Random random) {
        String[] pieces =
                ("a|no|null|80|1:30|1.10|<<|=|\n|\n|\n|\r| |\t|---|...|#|?|!|: |- |'|\"|\\|%|é|😀|\u0085|\u00a0|\u2028|\u202e|\033|\uFEFF|"
                                + "k".repeat(130))
                        .split("\\|", -1);
        var text = new StringBuilder();
        random.ints(random.nextInt(6), 0, pieces.length).forEach(at -> text.append(pieces[at]));
        return text.toString();
    }
}
