package dev.saltbatch.salt.format;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.serializer.Serializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes YAML that reads back as the same values. A text is quoted, or is a block if it has several lines, so that a diff shows each. */
public final class YamlWriter {
    private static final Resolver TYPES = YamlValues.resolver(false);
    private static final Pattern PLAIN_KEY = Pattern.compile("\\w[\\w./-]*");

    /** A terminal is not sent these, so they must be escaped, which only a quoted text can do. */
    private static final Pattern TURNS_TEXT = Pattern.compile("[\\u202a-\\u202e\\u2066-\\u2069]");

    private static final Pattern NOT_IN_BLOCK =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\u2028\\u2029&&[^\\n]]|\\A\\s|\\n\\n\\z");

    private YamlWriter() {}

    /** Without the last line break. */
    public static String write(Object value) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        var text = new StringWriter();
        var serializer = new Serializer(new Emitter(text, options), TYPES, options, null);
        try {
            serializer.open();
            serializer.serialize(nodeOf(JsonMapper.shared().valueToTree(value)));
            serializer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return TURNS_TEXT
                .matcher(text.toString().stripTrailing())
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    /** As JSON, which shows each value's type. */
    public static String oneLine(@Nullable Object value) {
        return oneLineOf(JsonMapper.shared().valueToTree(value));
    }

    private static String oneLineOf(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(entry -> oneLine(entry.getKey()) + ":" + oneLineOf(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value.isArray()) {
            return value.valueStream().map(YamlWriter::oneLineOf).collect(Collectors.joining(",", "[", "]"));
        }
        return value.isNumber() ? Shape.written(value.numberValue()) : value.toString();
    }

    private static Node nodeOf(JsonNode value) {
        if (value.isObject()) {
            var entries = value.propertyStream()
                    .map(entry -> new NodeTuple(keyOf(entry.getKey()), nodeOf(entry.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
        }
        if (value.isArray()) {
            return new SequenceNode(
                    Tag.SEQ, value.valueStream().map(YamlWriter::nodeOf).toList(), FlowStyle.BLOCK);
        }
        if (value.isString()) {
            String text = value.stringValue();
            boolean block = text.contains("\n")
                    && text.equals(text.stripTrailing() + (text.endsWith("\n") ? "\n" : ""))
                    && !NOT_IN_BLOCK.matcher(text).find();
            return scalar(Tag.STR, text, block ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
        }
        String word = value.isNumber() ? Shape.written(value.numberValue()) : value.toString();
        return scalar(typeOf(word), word, ScalarStyle.PLAIN);
    }

    private static Node keyOf(String key) {
        boolean plain = PLAIN_KEY.matcher(key).matches() && typeOf(key).equals(Tag.STR);
        return scalar(Tag.STR, key, plain ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
    }

    private static Tag typeOf(String word) {
        return TYPES.resolve(NodeId.scalar, word, true);
    }

    private static Node scalar(Tag tag, String text, ScalarStyle style) {
        return new ScalarNode(tag, text, null, null, style);
    }
}
