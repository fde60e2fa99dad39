package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.MinionId;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Readers as lenient as what Salt writes. */
public final class SaltJson {
    /** Salt's own transport stops at a depth of 1024. */
    private static final StreamReadConstraints ANYTHING = StreamReadConstraints.builder()
            .maxNestingDepth(2000)
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    public static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES) // minions choose the keys
            .streamReadConstraints(ANYTHING)
            .build());

    static final YAMLMapper YAML = new YAMLMapper(YAMLFactory.builder()
            .loadSettings(
                    LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build())
            .streamReadConstraints(ANYTHING)
            .build());

    private SaltJson() {}

    /** The answer to the one call of a request. */
    public static Optional<JsonNode> firstReturn(InputStream body) {
        return Optional.of(JSON.readTree(body).at("/return/0"));
    }

    /**
     * With the parser at the start of an object, calls {@code field} with each name, the parser at its value. A value
     * that it leaves unread is skipped.
     */
    public static void eachField(JsonParser parser, Consumer<String> field) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return;
        }
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            parser.nextToken();
            field.accept(name);
            parser.skipChildren();
        }
    }

    public static List<MinionId> names(JsonNode list) {
        return list.valueStream()
                .map(name -> name.asString(""))
                .filter(MinionId::isValid)
                .map(MinionId::new)
                .toList();
    }

    /** The minions in the list that the parser is at; null if it is at something else. */
    public static @Nullable List<MinionId> names(JsonParser parser) {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            return null;
        }
        var names = new ArrayList<MinionId>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            String name = parser.getValueAsString();
            if (name != null && MinionId.isValid(name)) {
                names.add(new MinionId(name));
            }
            parser.skipChildren();
        }
        return names;
    }
}
