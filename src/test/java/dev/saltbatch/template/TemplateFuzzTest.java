package dev.saltbatch.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.lab.Caps;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.Value;
import dev.saltbatch.store.format.StoredJson;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;

/** The texts are read as stored ones are, which lets through numbers that a request's body could not hold. */
class TemplateFuzzTest {
    private static final List<String> SAMPLES = List.of("""
            {"values": {"n": 2.5, "v": "1.2"}, "template": {
             "parameters": {"n": {"type": "number", "minimum": 0, "maximum": 10, "multipleOf": 0.5, "default": 1}, "v": {"type": "string", "pattern": "[0-9.]{1,20}", "maxLength": 20}},
             "request": {"tgt": "web${params.v}*", "batch": 1, "batch_wait": "${params.n}", "fun": "cmd.run", "arg": ["x", "echo '${params.v}' ${params.n} y", "z"]}}}""", """
            {"values": {"hosts": ["a", "b", "c"], "o": {"k": 1}}, "template": {
             "parameters": {"hosts": {"type": "array", "minItems": 1, "uniqueItems": false, "items": {"type": "string", "pattern": "(?i)(a|b|c)+"}},
                            "o": {"secret": true, "anyOf": [{"type": "null"}, {"enum": [1, 2, 3]}, {"properties": {"k": {"exclusiveMaximum": 5}}}]}},
             "request": {"batch": 1, "phases": [{"name": "one", "tgt": "${params.hosts}", "fun": "a.b", "kwarg": {"o": ["a", "${params.o}", "b"]}}]}}}""");
    private static final List<String> WORDS = List.of(
            "0 -1 0.0 1e-999999999 1e999999999 1e324 1e-324 99999999999999999999 1000 null true [] {} integer object items not allOf const params.n params.v ᲀ (a*)* .{999}"
                    .split(" ", -1));

    private final AtomicInteger accepted = new AtomicInteger();

    private static void launch(Map<String, ?> definition, Map<String, ?> values) {
        var template = new Template(definition);
        template.checkNew();
        template.sample();
        Request.read(template.fill(values, Set.of()).request());
    }

    private void read(String text) {
        Map<String, Object> sample;
        try {
            sample = StoredJson.readObject(text);
        } catch (JacksonException | NumberFormatException noJson) {
            return;
        }
        try {
            launch(
                    new Value("template", sample.get("template")).object(),
                    new Value("values", sample.get("values")).object());
            accepted.incrementAndGet();
        } catch (BadRequest refused) {
            assertThat(refused.getMessage()).hasSizeLessThan(1000).matches(Text::isStorable);
        }
    }

    @Test
    void aTemplateWithWrongWordsLaunchesOrIsRefusedWithAMessage() {
        Fuzzer.run(10_000, random -> Fuzzer.reword(Fuzzer.pick(SAMPLES, random), WORDS, random), this::read);

        assertThat(accepted).hasPositiveValue();
    }

    @Test
    void soDoesOneInWhichPartsAreRepeated() {
        Fuzzer.run(
                1000,
                random -> Fuzzer.grow(Fuzzer.grow(Fuzzer.pick(SAMPLES, random), 1 << 19, random), 1 << 19, random),
                this::read);

        assertThat(accepted).hasPositiveValue();
    }

    private static void assertRefused(Map<String, ?> schema, Object kwarg, String value, String cause) {
        Map<String, ?> definition = Map.of(
                "parameters",
                Map.of("v", schema),
                "request",
                Map.of("tgt", "*", "batch", 1, "fun", "a.b", "kwarg", Map.of("k", kwarg)));
        Caps.hold(() -> assertThatThrownBy(() -> launch(definition, Map.of("v", value)))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining(cause));
    }

    @Test
    void valuesAndPlaceholdersDoNotMultiply() {
        Map<String, ?> text = Map.of("type", "string", "pattern", "[a1]+");
        String longest = "a".repeat(16_000);

        assertRefused(text, Collections.nCopies(9000, "${params.v}"), longest, "more than 4 MiB");
        assertRefused(text, Collections.nCopies(50_000, "${params.v}"), "a", "more than 10000 placeholders");
        assertRefused(text, "x".repeat(900_000) + " ${params.v}".repeat(5000), "a", "too many within long texts");
        assertRefused(
                Map.of("allOf", Collections.nCopies(50, Map.of("pattern", "(.*){900}"))),
                "${params.v}",
                longest,
                "too long to check");
        assertRefused(Map.of("anyOf", Collections.nCopies(100_000, false)), "${params.v}", "a", "too long to check");
    }
}
