package dev.saltbatch.salt.format;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/** YAML as Salt reads it: version 1.1, but a date stays a text and a leading zero does not mean octal. */
public final class SaltYaml {
    private static final Pattern KEYWORD =
            Pattern.compile("([^\\d\\W][\\w.-]*)=(?!=)(.*)", Pattern.UNICODE_CHARACTER_CLASS);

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

    /** To Salt a float has a dot, and its exponent a sign: {@code 1234e56} is a commit's hash. */
    private static final class SaltResolver extends Resolver {
        private static final Pattern PYTHON_FLOAT = Pattern.compile(
                "(?:[-+]?\\d[\\d_]*\\.[\\d_]*|\\.\\d[\\d_]*)(?:[eE][-+]\\d+)?|[-+]?\\d[\\d_]*(?::[0-5]?\\d)+\\.[\\d_]*|[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)");

        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            Tag tag = super.resolve(kind, value, implicit);
            return tag.equals(Tag.FLOAT) && !PYTHON_FLOAT.matcher(value).matches() ? Tag.STR : tag;
        }
    }

    private SaltYaml() {}

    /** Throws {@link YAMLException}, whose message quotes the text. */
    public static @Nullable Object load(String text) {
        return load(text, new SaltResolver());
    }

    private static @Nullable Object load(String text, Resolver resolver) {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        options.setCodePointLimit(Integer.MAX_VALUE); // callers limit the text
        options.setMaxAliasesForCollections(10); // each can double the size of what it is written out to
        var unused = new DumperOptions();
        return new Yaml(new SaltConstructor(options), new Representer(unused), unused, options, resolver).load(text);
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

    /** Words as {@code salt} reads them, as a request's {@code arg} and {@code kwarg}. Either is left out if empty. */
    public static Map<String, Object> arguments(List<String> words) {
        var arg = new ArrayList<@Nullable Object>();
        var kwarg = new LinkedHashMap<String, @Nullable Object>();
        for (String word : words) {
            Matcher keyword = KEYWORD.matcher(word);
            if (keyword.matches()) {
                kwarg.put(keyword.group(1), argument(keyword.group(2)));
            } else {
                arg.add(argument(word));
            }
        }
        var fields = new HashMap<String, Object>(Map.of("arg", arg, "kwarg", kwarg));
        fields.values().removeIf(value -> value.equals(List.of()) || value.equals(Map.of()));
        return fields;
    }

    /** A request that a person wrote, as YAML or JSON. An {@link IllegalArgumentException} names the line. */
    public static Map<String, Object> fields(String text) {
        Object value;
        try {
            value = isJson(text) ? load(asYaml(text), new Resolver()) : load(text);
        } catch (MarkedYAMLException e) {
            boolean unfinished = e.getContextMark() != null && e instanceof ScannerException;
            int line = (unfinished ? e.getContextMark() : e.getProblemMark()).getLine() + 1;
            throw new IllegalArgumentException(
                    "line " + line + ": " + e.getProblem()
                            + ". Use plain spaces, and put quotes around values such as '*'.",
                    e);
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

    /** JSON is YAML, but for tabs between its tokens and the escape for a slash. */
    private static String asYaml(String text) {
        return isJson(text) ? text.replace('\t', ' ').replaceAll("(?<!\\\\)((?:\\\\\\\\)*)\\\\/", "$1/") : text;
    }

    /** The line of a field such as {@code steps[1].fun}, or of the nearest thing around it, in a text that {@link #fields} reads. */
    public static OptionalInt lineOf(String text, String field) {
        Node node = new Yaml(new SafeConstructor(new LoaderOptions())).compose(new StringReader(asYaml(text)));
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
}
