package dev.saltbatch.salt.format;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Changes some values in a person's YAML, and leaves its comments and its layout as they are. */
public final class YamlPatch {
    private record Replacement(int end, String text) {}

    private final String text;
    private final NavigableMap<Integer, Replacement> byStart = new TreeMap<>();

    private YamlPatch(String text) {
        this.text = text;
    }

    /** A text of which {@code read} makes just the {@code wanted} fields. It is written anew if the typed one cannot be made so, as with some anchors. */
    public static String of(String typed, Function<YamlDocument, Map<String, ?>> read, Map<String, ?> wanted) {
        try {
            YamlDocument document = YamlDocument.only(typed);
            JsonNode want = JsonValues.treeOf(wanted);
            JsonNode have = JsonValues.treeOf(read.apply(document));
            if (have.equals(want)) {
                return typed;
            }
            var patch = new YamlPatch(typed);
            Optional.ofNullable(document.node()).ifPresent(root -> patch.change(root, 0, have, want));
            String patched = patch.applied();
            if (JsonValues.treeOf(read.apply(YamlDocument.only(patched))).equals(want)) {
                return patched;
            }
        } catch (IllegalArgumentException unreadable) {
            // so it is written anew
        }
        return YamlWriter.write(wanted) + "\n";
    }

    /** {@code outer} is the column of the map or the list that holds the node. */
    private void change(Node node, int outer, JsonNode have, JsonNode want) {
        int column = node.getStartMark().getColumn();
        if (have.equals(want)) {
            return;
        }
        if (node instanceof MappingNode map
                && want.isObject()
                && !want.isEmpty()
                && (isBlock(map) || Set.copyOf(have.propertyNames()).equals(Set.copyOf(want.propertyNames())))) {
            changeEntries(map, have, want);
        } else if (node instanceof SequenceNode list && isBlock(list) && want.isArray() && !want.isEmpty()) {
            changeItems(list, have.valueStream().toList(), want.valueStream().toList());
        } else if (node instanceof SequenceNode list
                && want.isArray()
                && want.size() == list.getValue().size()) {
            for (int at = 0; at < want.size(); at++) {
                change(list.getValue().get(at), column, have.path(at), want.path(at));
            }
        } else {
            int start = offset(node.getStartMark());
            int end = endOf(node);
            String value = isBlock(node) && (want.isString() || !want.isEmpty())
                    ? indented(YamlWriter.write(want), node instanceof ScalarNode ? outer : column)
                    : YamlWriter.oneLine(want);
            replace(start, end, start == end ? " " + value : value);
        }
    }

    private void changeEntries(MappingNode map, JsonNode have, JsonNode want) {
        int column = map.getValue().get(0).getKeyNode().getStartMark().getColumn();
        for (NodeTuple entry : map.getValue()) {
            if (entry.getKeyNode() instanceof ScalarNode key && have.has(key.getValue())) {
                if (want.has(key.getValue())) {
                    change(entry.getValueNode(), column, have.path(key.getValue()), want.path(key.getValue()));
                } else {
                    int lineStart = text.lastIndexOf('\n', offset(key.getStartMark()));
                    replace(Math.max(0, lineStart), endOfLine(endOf(entry.getValueNode())), "");
                }
            }
        }
        ObjectNode added = JsonMapper.shared().createObjectNode();
        want.propertyStream()
                .filter(entry -> !have.has(entry.getKey()))
                .forEach(entry -> added.set(entry.getKey(), entry.getValue()));
        if (!added.isEmpty()) {
            addLines(endOfLine(endOf(map)), added, column);
        }
    }

    /** An item that goes takes the comments above it along, unless it is the first. */
    private void changeItems(SequenceNode list, List<JsonNode> have, List<JsonNode> want) {
        int column = list.getStartMark().getColumn();
        IntUnaryOperator before = at -> at == 0
                ? Math.max(0, text.lastIndexOf('\n', offset(list.getStartMark())))
                : endOfLine(endOf(list.getValue().get(at - 1)));
        for (AbstractDelta<JsonNode> delta : DiffUtils.diff(have, want).getDeltas()) {
            int first = delta.getSource().getPosition();
            List<JsonNode> fresh = delta.getTarget().getLines();
            int paired = Math.min(delta.getSource().size(), fresh.size());
            for (int at = 0; at < paired; at++) {
                change(list.getValue().get(first + at), column, have.get(first + at), fresh.get(at));
            }
            if (fresh.size() > paired) {
                addLines(before.applyAsInt(first + paired), fresh.subList(paired, fresh.size()), column);
            } else {
                replace(
                        before.applyAsInt(first + paired),
                        before.applyAsInt(first + delta.getSource().size()),
                        "");
            }
        }
    }

    private void addLines(int offset, Object entries, int column) {
        replace(offset, offset, indented("\n" + YamlWriter.write(entries), column));
    }

    /** What is put at one place follows in the order of the calls. */
    private void replace(int start, int end, String by) {
        byStart.merge(
                start,
                new Replacement(end, by),
                (first, next) -> new Replacement(Math.max(first.end(), next.end()), first.text() + next.text()));
    }

    private static boolean isBlock(Node node) {
        return node instanceof ScalarNode scalar
                ? scalar.getScalarStyle() == ScalarStyle.LITERAL || scalar.getScalarStyle() == ScalarStyle.FOLDED
                : ((CollectionNode<?>) node).getFlowStyle() != FlowStyle.FLOW;
    }

    /** A block's own mark is after the comments and the empty lines that follow it. */
    private int endOf(Node node) {
        if (node instanceof MappingNode map && isBlock(map)) {
            return endOf(map.getValue().get(map.getValue().size() - 1).getValueNode());
        }
        if (node instanceof SequenceNode list && isBlock(list)) {
            return endOf(list.getValue().get(list.getValue().size() - 1));
        }
        int end = offset(node.getEndMark());
        while (isBlock(node) && Character.isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    private int endOfLine(int offset) {
        int end = text.indexOf('\n', offset);
        return end < 0 ? text.length() : end;
    }

    private int offset(Mark mark) {
        return text.offsetByCodePoints(0, mark.getIndex());
    }

    private static String indented(String lines, int columns) {
        return lines.replace("\n", "\n" + " ".repeat(columns));
    }

    private String applied() {
        var patched = new StringBuilder();
        int copied = 0;
        for (var replacement : byStart.entrySet()) {
            patched.append(text, copied, Math.max(copied, replacement.getKey()))
                    .append(replacement.getValue().text());
            copied = Math.max(copied, replacement.getValue().end());
        }
        return patched.append(text, copied, text.length()).toString();
    }
}
