package dev.saltbatch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** YAML as Salt reads it: version 1.1, but a date stays a text and a leading zero does not mean octal. */
public final class SaltYaml {
    private static final class SaltConstructor extends SafeConstructor {
        SaltConstructor(LoaderOptions options) {
            super(options);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
            yamlConstructors.put(Tag.INT, new ConstructYamlInt() {
                @Override
                public Object construct(Node node) {
                    String digits = ((ScalarNode) node).getValue();
                    return digits.matches("0\\d{1,9}") ? (Object) Integer.valueOf(digits) : super.construct(node);
                }
            });
        }
    }

    private SaltYaml() {}

    /** Throws {@link YAMLException}, whose message quotes the text. */
    public static @Nullable Object load(String text) {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        options.setCodePointLimit(Integer.MAX_VALUE); // callers limit the text
        options.setMaxAliasesForCollections(10); // each can double the size of what it is written out to
        return new Yaml(new SaltConstructor(options)).load(text);
    }

    /** One argument from a command line or a form: {@code 3}, {@code True} and {@code [a, b]} get their types. */
    public static @Nullable Object argument(String text) {
        if (text.strip().matches("|---|\\.\\.\\.|[\\d_]*_[\\d_]*|[|!]") || text.matches("(?s).*[\\t\\r\\n].*")) {
            return text;
        }
        Object value;
        try {
            value = text.equals("None") ? null : load(text);
        } catch (YAMLException notYaml) {
            return text;
        }
        if (text.contains("#")) { // it may be a comment's start to YAML, and is not to the person
            return value == null || value instanceof String ? text : value;
        }
        boolean unintended =
                (value instanceof Map && !text.startsWith("{")) || (value instanceof List && !text.startsWith("["));
        return unintended ? text : value;
    }
}
