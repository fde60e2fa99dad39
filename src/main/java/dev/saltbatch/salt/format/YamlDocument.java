package dev.saltbatch.salt.format;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.scanner.ScannerException;

/** A set of fields that a person wrote, as YAML or JSON. Each method throws an {@link IllegalArgumentException} that names the line. */
public final class YamlDocument {
    private final @Nullable Node node;
    private final boolean json;

    private YamlDocument(@Nullable Node node, boolean json) {
        this.node = node;
        this.json = json;
    }

    /** An empty text has no fields. */
    public static YamlDocument only(String text) {
        List<YamlDocument> documents = parse(text);
        if (documents.size() > 1) {
            throw new IllegalArgumentException(
                    "line " + documents.get(1).firstLine()
                            + ": a second document begins, and only one can be taken here. A file of templates, calendars, schedules and pools goes to saltbatch apply.");
        }
        return documents.isEmpty() ? new YamlDocument(null, false) : documents.get(0);
    }

    /** Those that are not empty. A list counts as its items, since JSON has no other way to hold several. */
    public static List<YamlDocument> all(String text) {
        var documents = new ArrayList<YamlDocument>();
        for (YamlDocument document : parse(text)) {
            if (document.node instanceof SequenceNode list) {
                list.getValue().forEach(item -> documents.add(new YamlDocument(item, document.json)));
            } else {
                documents.add(document);
            }
        }
        return documents;
    }

    /** JSON is YAML, but for tabs between its tokens. */
    private static List<YamlDocument> parse(String text) {
        boolean json =
                text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[");
        return explained(() -> {
            var documents = new ArrayList<YamlDocument>();
            Composer composer = SaltYaml.composer(json ? text.replace('\t', ' ') : text, ParseLimit.usual(), json);
            while (composer.checkNode()) {
                Node node = composer.getNode();
                if (!node.getTag().equals(Tag.NULL)) {
                    documents.add(new YamlDocument(node, json));
                }
            }
            return documents;
        });
    }

    public Map<String, Object> fields(Shape shape) {
        var fields = new LinkedHashMap<String, Object>();
        Node root = node;
        if (root == null) {
            return fields;
        }
        if (!(root instanceof MappingNode map && root.getTag().equals(Tag.MAP))) {
            throw new IllegalArgumentException(
                    "line " + firstLine() + ": it is not a set of fields. Give lines such as \"batch: 10%\".");
        }
        explained(() -> new YamlValues(json).mapOf(map, shape))
                .forEach((name, field) -> fields.put(String.valueOf(name), field));
        return fields;
    }

    private static <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (MarkedYAMLException e) {
            boolean unfinished = e.getContextMark() != null && e instanceof ScannerException;
            int line = (unfinished ? e.getContextMark() : e.getProblemMark()).getLine() + 1;
            String problem = e.getProblem().replaceFirst("(?s) found .\\(\\d+\\)$", ""); // a line break, and its code
            String advice =
                    "Check the indentation, use plain spaces, and put quotes around values such as '*' and '@daily'.";
            throw new IllegalArgumentException("line " + line + ": " + problem + ". " + advice, e);
        } catch (YAMLException | NumberFormatException e) {
            throw new IllegalArgumentException("line 1 or later: it is not YAML or JSON text. Save it as UTF-8.", e);
        }
    }

    @Nullable
    Node node() {
        return node;
    }

    public int firstLine() {
        return node == null ? 1 : node.getStartMark().getLine() + 1;
    }

    /** The line of a field such as {@code steps[1].fun}, or of the nearest thing around it. */
    public OptionalInt lineOf(String field) {
        Node inner = node;
        OptionalInt line = OptionalInt.empty();
        for (String part : field.replace("]", "").split("[.\\[]", -1)) {
            Node named = null;
            if (inner instanceof MappingNode map) {
                var entry = map.getValue().stream()
                        .filter(one -> one.getKeyNode() instanceof ScalarNode key
                                && key.getValue().equals(part))
                        .findFirst();
                named = entry.map(one -> one.getKeyNode()).orElse(null);
                inner = entry.map(one -> one.getValueNode()).orElse(null);
            } else if (inner instanceof SequenceNode list
                    && part.matches("\\d{1,9}")
                    && Integer.parseInt(part) < list.getValue().size()) {
                named = list.getValue().get(Integer.parseInt(part));
                inner = named;
            }
            if (named == null) {
                break;
            }
            line = OptionalInt.of(named.getStartMark().getLine() + 1);
        }
        return line;
    }
}
