package dev.saltbatch.salt.format;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Gives YAML's nodes the values that Salt gives them, unless a {@link Shape} wants the text. A date stays a text, and a leading zero does not mean octal. */
final class YamlValues {
    /** Well-formed YAML that Salt would refuse. */
    static final class Unreadable extends MarkedYAMLException {
        private static final long serialVersionUID = 1;

        Unreadable(String problem, Mark at) {
            super(null, null, problem, at);
        }
    }

    /** Stands for a value of Python's that is neither a map, a list nor a scalar. */
    enum Other {
        VALUE
    }

    private static final Tag EQUALS_SIGN = new Tag(Tag.PREFIX + "value");
    private static final Pattern TRUE = Pattern.compile("yes|Yes|YES|true|True|TRUE|on|On|ON");
    private static final Pattern FALSE = Pattern.compile("no|No|NO|false|False|FALSE|off|Off|OFF");
    private static final Pattern NULL_TEXT = Pattern.compile("|~|null|Null|NULL");
    private static final Pattern INT_TEXT =
            Pattern.compile("[-+]?(?:0b[01_]+|0[0-7_]*|0x[\\da-fA-F_]+|[1-9][\\d_]*(?::[0-5]?\\d)*+)");

    /** A float has a dot, and its exponent a sign: {@code 1234e56} is a commit's hash. */
    private static final Pattern FLOAT_TEXT =
            Pattern.compile("(?:[-+]?\\d[\\d_]*\\.[\\d_]*|\\.\\d[\\d_]*)(?:[eE][-+]\\d+)?"
                    + "|[-+]?\\d[\\d_]*(?::[0-5]?\\d)++\\.[\\d_]*|[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)");

    private static final Pattern JSON_FLOAT = Pattern.compile("-?\\d+(?:\\.\\d+)?[eE][-+]?\\d+");

    /** Python reads a number with any of these around it. */
    private static final Pattern SPACE = Pattern.compile("(?U)^\\s++|(?<!\\s)\\s++$");
    /** Python refuses to read a longer integer. */
    private static final int MOST_DIGITS = 4300;

    private final boolean json;

    YamlValues(boolean json) {
        this.json = json;
    }

    /** Says which type a scalar without quotes or a tag has. In JSON, {@code 1e3} is a number too. */
    static Resolver resolver(boolean json) {
        return new Resolver() {
            @Override
            public Tag resolve(NodeId kind, String text, boolean plain) {
                if (kind != NodeId.scalar || !plain) {
                    return super.resolve(kind, text, false);
                }
                if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
                    return Tag.BOOL;
                }
                if (FLOAT_TEXT.matcher(text).matches()
                        || (json && JSON_FLOAT.matcher(text).matches())) {
                    return Tag.FLOAT;
                }
                if (INT_TEXT.matcher(text).matches()) {
                    return Tag.INT;
                }
                return NULL_TEXT.matcher(text).matches()
                        ? Tag.NULL
                        : text.equals("<<") ? Tag.MERGE : text.equals("=") ? EQUALS_SIGN : Tag.STR;
            }
        };
    }

    @Nullable
    Object of(Node node, Shape shape) {
        Tag tag = node.getTag();
        if (node instanceof MappingNode map && tag.equals(Tag.MAP)) {
            return mapOf(map, shape);
        }
        if (node instanceof SequenceNode list && tag.equals(Tag.SEQ)) {
            Shape item = shape.item();
            return list.getValue().stream().map(one -> of(one, item)).toList();
        }
        if (Set.of(Tag.BINARY, Tag.SET, Tag.OMAP, Tag.PAIRS).contains(tag)) {
            return Other.VALUE;
        }
        if (node instanceof ScalarNode scalar) {
            try {
                Object value = scalarOf(tag, scalar.getValue(), node);
                return value == null || value instanceof String ? value : shape.choose(scalar.getValue(), value, json);
            } catch (NumberFormatException e) {
                throw new Unreadable("this is not a number", node.getStartMark());
            }
        }
        throw new Unreadable("Salt does not know this tag", node.getStartMark());
    }

    private static @Nullable Object scalarOf(Tag tag, String text, Node node) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (tag.equals(Tag.STR) || tag.equals(Tag.TIMESTAMP)) {
            return text;
        }
        if (tag.equals(Tag.NULL)) {
            return null;
        }
        if (tag.equals(Tag.BOOL)
                && (TRUE.matcher(lower).matches() || FALSE.matcher(lower).matches())) {
            return TRUE.matcher(lower).matches();
        }
        if (tag.equals(Tag.INT)) {
            return integer(SPACE.matcher(text).replaceAll(""));
        }
        if (tag.equals(Tag.FLOAT)) {
            return decimal(SPACE.matcher(lower).replaceAll("").replace("_", ""));
        }
        throw new Unreadable("Salt cannot read this value", node.getStartMark());
    }

    private static Number integer(String typed) {
        String text = (typed.matches("0[bx].*") ? typed : typed.replaceFirst("^0+(?=.)", "")).replace("_", "");
        String digits = text.replaceFirst("^[-+]", "");
        if (digits.length() > MOST_DIGITS) {
            throw new NumberFormatException();
        }
        BigInteger size = BigInteger.ZERO;
        int radix = digits.startsWith("0b") ? 2 : digits.startsWith("0x") ? 16 : digits.startsWith("0") ? 8 : 10;
        for (String part : radix == 10 ? digits.split(":", -1) : new String[] {digits.replaceFirst("^0[bx]", "")}) {
            size = size.multiply(BigInteger.valueOf(60)).add(new BigInteger(part, radix));
        }
        BigInteger number = text.startsWith("-") ? size.negate() : size;
        if (number.bitLength() < Integer.SIZE) {
            return number.intValue();
        }
        return number.bitLength() < Long.SIZE ? (Number) number.longValue() : number;
    }

    private static double decimal(String text) {
        String digits = text.replaceFirst("^[-+]", "");
        double size = 0;
        double unit = 1;
        String[] parts = digits.replaceFirst("^\\.inf$", "Infinity")
                .replaceFirst("^\\.nan$", "NaN")
                .split(":", -1);
        for (int place = parts.length - 1; place >= 0; place--, unit *= 60) {
            size += Double.parseDouble(parts[place]) * unit;
        }
        return text.startsWith("-") ? -size : size;
    }

    Map<@Nullable Object, @Nullable Object> mapOf(MappingNode node, Shape shape) {
        Object schema = shape.isSchema() ? mapOf(node, Shape.SALT) : null;
        var merged = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        var own = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        for (NodeTuple entry : node.getValue()) {
            Node keyNode = entry.getKeyNode();
            if (keyNode.getTag().equals(Tag.MERGE)) {
                Node source = entry.getValueNode();
                for (Node other : source instanceof SequenceNode list ? list.getValue() : List.of(source)) {
                    if (!(other instanceof MappingNode map)) {
                        throw new Unreadable("only a map can be merged", other.getStartMark());
                    }
                    mapOf(map, shape).forEach(merged::putIfAbsent);
                }
                continue;
            }
            if (!(keyNode instanceof ScalarNode name)) {
                throw new Unreadable(
                        "a map or a list cannot be a key, as it would be in {{ x }}", keyNode.getStartMark());
            }
            Object key =
                    keyNode.getTag().equals(EQUALS_SIGN) || !shape.isSalts() ? name.getValue() : of(keyNode, shape);
            if (own.containsKey(key)) {
                throw new Unreadable("found duplicate key " + key, keyNode.getStartMark());
            }
            Shape inner = schema == null ? shape.field(name.getValue()) : shape.keyword(name.getValue(), schema);
            own.put(key, of(entry.getValueNode(), inner));
        }
        merged.putAll(own);
        return merged;
    }
}
