package dev.saltbatch.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.Shape;
import dev.saltbatch.salt.format.YamlDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.json.JsonMapper;

class FileSchemasTest {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final SchemaRegistry VALIDATORS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

    private static List<String> faults(String schema, YamlDocument document) {
        Map<String, Object> fields = document.fields(Shape.ANY);
        return VALIDATORS.getSchema(JSON.readTree(FileSchemas.text(schema))).validate(JSON.valueToTree(fields)).stream()
                .map(Object::toString)
                .toList();
    }

    @ParameterizedTest
    @FieldSource("dev.saltbatch.salt.format.FileSchemas#NAMES")
    void eachIsValidAndIsWhatTheRecordsGive(String name) throws IOException {
        var lines = new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
        String text = JSON.writer().with(lines).writeValueAsString(FileSchemaWriter.schema(name)) + "\n";
        Scratch.write(Files.createDirectories(Path.of("target/schemas")).resolve(name + ".json"), text);

        assertThat(VALIDATORS
                        .getSchema(SchemaLocation.of("http://json-schema.org/draft-07/schema#"))
                        .validate(JSON.readTree(text)))
                .isEmpty();
        assertThat(text.equals(FileSchemas.text(name)))
                .as("A record has changed: cp target/schemas/* src/main/resources/schemas/")
                .isTrue();
    }

    @Test
    void everyExampleOfTheManualFitsItsSchema() throws IOException {
        var checked = new ArrayList<String>();
        try (Stream<Path> pages = Files.walk(Path.of("docs"))) {
            for (Path page :
                    pages.filter(path -> path.toString().endsWith(".md")).toList()) {
                Pattern.compile("(?s)```yaml\n(.*?)```")
                        .matcher(Files.readString(page))
                        .results()
                        .flatMap(block -> YamlDocument.all(block.group(1)).stream())
                        .forEach(document -> {
                            var keys = document.fields(Shape.ANY).keySet();
                            String schema = keys.contains("kind") && !keys.contains("apiVersion")
                                    ? "apply"
                                    : keys.contains("tgt") ? "request" : keys.contains("zone") ? "calendar" : null;
                            if (schema != null) {
                                assertThat(faults(schema, document))
                                        .as("%s", page)
                                        .isEmpty();
                                checked.add(schema);
                            }
                        });
            }
        }
        assertThat(checked).contains("apply", "request", "calendar");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            request  | tgt: a, fun: a.b, batch: [1, 10%], job_timeout: 1h30m, metadata:           |
            request  | tgt: a, fun: a.b, batch: 1, max_failure: 1                                 | max_failure
            request  | tgt: a, fun: a.b, batch: 1, job_timeout: '1:30'                            | job_timeout
            request  | tgt: a, fun: a.b, batch: 1, calendar: null                                 | calendar
            request  | tgt: a, batch: 1, steps: [{fun: a.b, onlyif: {fun: c.d, args: [1]}}]       | args
            request  | tgt: a, fun: a.b, batch: '${params.n}'                                     | batch
            template | request: {tgt: a, fun: a.b, batch: [1, '${params.n}']}, parameters: {n: {type: integer}} |
            template | request: {tgt: a, fun: a.b, batch: 1, approval: '${params.n}'}             | approval
            template | request: {tgt: a, fun: a.b, batch: 1}, parameters: {n: {typ: integer}}     | typ
            calendar | zone: UTC, allow: [{days: mon-fri, from: 22:00, to: 4am}]                  |
            calendar | zone: UTC, allow: [{from: 22:00}]                                          | 'to'
            apply    | kind: schedule, name: s, template: t, cron: '@daily', zone: UTC            |
            apply    | kind: schedule, name: s, template: t, cron: '@daily'                       | zone
            apply    | kind: pool, name: p, tgt: db*, max_unavailable: 1, healthy: {fun: a.b}      |
            apply    | kind: pool, name: p, max_unavailable: 1                                     | tgt
            apply    | kind: calender, name: c                                                    | kind
            """)
    void anEditorMarksWhatTheServiceWouldRefuse(String schema, String fields, String fault) {
        List<String> faults = faults(schema, YamlDocument.only("--- {" + fields + " }"));

        assertThat(faults)
                .satisfies(found -> assertThat(found.isEmpty()).as("%s", found).isEqualTo(fault == null));
        assertThat(faults.toString()).contains(fault == null ? "[]" : fault);
    }
}
