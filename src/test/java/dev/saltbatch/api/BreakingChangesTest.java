package dev.saltbatch.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class BreakingChangesTest {
    private static JsonNode released(String version) {
        return Json.strict(Scratch.read(Path.of("src/test/resources/releases", version + "-openapi.json")));
    }

    /** {@code ApiTest} holds that file to the controllers and the records. */
    @ParameterizedTest
    @ValueSource(strings = {"0.2", "0.3"})
    void theApiBreaksNoClientOfARelease(String version) {
        JsonNode today = Json.strict(Scratch.read(Path.of("src/main/resources/openapi.json")));

        assertThat(BreakingChanges.between(released(version), today)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    /paths                         | /api/v1/apply |                   | /api/v1/apply is gone
    BATCHES                        | get         |                     | /api/v1/batches get is gone
    BATCHES/get                    | operationId | "all"               | get has another operationId
    BATCHES/get                    | tags        | ["Others"]          | get has another tags
    BATCHES/get/parameters/0       | name        | "status"            | get query state is gone
    BATCHES/get/parameters/0       | required    | true                | get query state is newly required
    BATCHES/get/parameters/0       | schema      | {"type": "integer"} | get query state is no longer string
    BATCHES/post                   | requestBody |                     | post body application/json is gone
    BATCHES/post/responses         | 202         |                     | post answer 202 is gone
    /components/requestBodies/retry | required   | true                | retry post body is newly required
    /components/requestBodies/putSchedule/content/application~1json/schema | additionalProperties | false | takes no further fields any more
    SCHEMAS                        | Window      |                     | schema Window is gone
    SCHEMAS/BatchRequest/properties/steps | items | {"type": "object"} | body.steps[] has another schema name
    SCHEMAS/BatchRequest/properties | waves      |                     | body.waves is gone
    SCHEMAS/Step/properties        | run_on      | {"type": "string"}  | body.steps[].run_on is no longer array
    SCHEMAS/BatchRequest           | required    | ["tgt", "fun"]      | body.fun is newly required
    SCHEMAS/BatchRequest/properties/order | enum | ["name", "given"]   | body.order value shuffle is gone
    SCHEMAS/BatchRequest/properties/tgt_type | enum | ["glob"]         | body.tgt_type is newly limited to certain values
    SCHEMAS/BatchRequest/properties/not_after | format | "date"        | body.not_after has another format
    SCHEMAS/Batch/properties       | jid         |                     | answer 202.jid is gone
    SCHEMAS/Batch/properties/jid   | type        | ["string", "null"]  | answer 202.jid may now be null
    SCHEMAS/Batch/properties/jid   | type        | "integer"           | answer 202.jid is no longer string
    SCHEMAS/Batch                  | required    | []                  | answer 202.jid may now be absent
    """)
    void eachKindOfBreakIsFound(String place, String key, String value, String change) {
        assertThat(changing(place, key, value)).anyMatch(found -> found.endsWith(change));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    /paths                                | /api/v1/pools | {"get": {}}
    SCHEMAS/BatchRequest/properties       | pool     | {"type": "string"}
    SCHEMAS/BatchRequest/properties/waves | type     | ["boolean", "string"]
    SCHEMAS/BatchRequest/properties/judge | enum     | ["auto", "retcode", "never"]
    SCHEMAS/BatchRequest                  | required | ["tgt"]
    SCHEMAS/Batch/properties              | pool     | {"type": "string"}
    """)
    void anAdditionBreaksNothing(String place, String key, String value) {
        assertThat(changing(place, key, value)).isEmpty();
    }

    /** Without a value, the key is taken out. */
    private static List<String> changing(String place, String key, String value) {
        JsonNode changed = released("0.2");
        ObjectNode parent = changed.at(
                        place.replace("BATCHES", "/paths/~1api~1v1~1batches").replace("SCHEMAS", "/components/schemas"))
                .require()
                .asObject();
        if (value == null) {
            parent.remove(key);
        } else {
            parent.set(key, Json.strict(value));
        }
        return BreakingChanges.between(released("0.2"), changed);
    }
}
