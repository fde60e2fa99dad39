package dev.saltbatch.salt.format;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.composer.ComposerException;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.scanner.ScannerException;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** YAML as Salt reads it, which is version 1.1 through libyaml. SnakeYAML scans it, and {@link YamlValues} gives the values. */
public final class SaltYaml {
    /** The time that SnakeYAML takes for one long text grows with the square of its length. */
    public static final int LONGEST = 2 << 20;

    private SaltYaml() {}

    /** Throws {@link TooMuch}, or a {@link YAMLException}, whose message quotes the text. */
    public static @Nullable Object load(String text, ParseLimit limit) {
        return load(text, limit, false);
    }

    private static @Nullable Object load(String text, ParseLimit limit, boolean json) {
        Node node = compose(text, limit, json);
        if (node == null && text.lines().anyMatch(line -> line.startsWith("%"))) {
            throw new YAMLException("A directive has no document.");
        }
        return node == null ? null : YamlValues.of(node);
    }

    private static @Nullable Node compose(String text, ParseLimit limit, boolean json) {
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE); // the ParseLimit stands in for these three
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(Integer.MAX_VALUE);
        var parser = new CountingParser(new ParserImpl(new LibyamlScanner(text, options)), limit);
        try {
            return new Composer(parser, YamlValues.resolver(json), options).getSingleNode();
        } catch (NumberFormatException e) {
            throw new YAMLException("An escape is out of range.", e);
        }
    }

    /** A request that a person wrote, as YAML or JSON. An {@link IllegalArgumentException} names the line. */
    public static Map<String, Object> fields(String text) {
        Object value;
        try {
            value = load(asYaml(text), ParseLimit.usual(), isJson(text));
        } catch (MarkedYAMLException e) {
            if (e instanceof ComposerException && e.getProblem().contains("another document")) {
                throw new IllegalArgumentException(
                        "line " + (e.getProblemMark().getLine() + 1)
                                + ": a second document begins, and a request is only one. A file of templates, calendars and schedules goes to saltbatch apply.",
                        e);
            }
            boolean unfinished = e.getContextMark() != null && e instanceof ScannerException;
            int line = (unfinished ? e.getContextMark() : e.getProblemMark()).getLine() + 1;
            String problem = e.getProblem().replaceFirst("(?s) found .\\(\\d+\\)$", ""); // a line break, and its code
            String advice = "Check the indentation, use plain spaces, and put quotes around values such as '*'.";
            throw new IllegalArgumentException("line " + line + ": " + problem + ". " + advice, e);
        } catch (YAMLException e) {
            throw new IllegalArgumentException("line 1 or later: it is not YAML or JSON text. Save it as UTF-8.", e);
        }
        if (value != null && !(value instanceof Map)) {
            throw new IllegalArgumentException("line 1: it is not a set of fields. Give lines such as \"batch: 10%\".");
        }
        var fields = new LinkedHashMap<String, Object>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, field) -> fields.put(String.valueOf(name), field));
        }
        return fields;
    }

    private static boolean isJson(String text) {
        return text.stripLeading().startsWith("{");
    }

    /** JSON is YAML, but for tabs between its tokens. */
    private static String asYaml(String text) {
        return isJson(text) ? text.replace('\t', ' ') : text;
    }

    /** The line of a field such as {@code steps[1].fun}, or of the nearest thing around it, in a text that {@link #fields} reads. */
    public static OptionalInt lineOf(String text, String field) {
        Node node = compose(asYaml(text), ParseLimit.usual(), isJson(text));
        OptionalInt line = OptionalInt.empty();
        for (String part : field.replace("]", "").split("[.\\[]", -1)) {
            Node named = null;
            if (node instanceof MappingNode map) {
                var entry = map.getValue().stream()
                        .filter(one -> one.getKeyNode() instanceof ScalarNode key
                                && key.getValue().equals(part))
                        .findFirst();
                named = entry.map(one -> one.getKeyNode()).orElse(null);
                node = entry.map(one -> one.getValueNode()).orElse(null);
            } else if (node instanceof SequenceNode list
                    && part.matches("\\d{1,9}")
                    && Integer.parseInt(part) < list.getValue().size()) {
                named = list.getValue().get(Integer.parseInt(part));
                node = named;
            }
            if (named == null) {
                break;
            }
            line = OptionalInt.of(named.getStartMark().getLine() + 1);
        }
        return line;
    }

    /** Every text is quoted, so that it reads back as one. */
    public static String write(Object value) {
        return YAMLMapper.builder()
                .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
                .build()
                .writeValueAsString(value);
    }
}
