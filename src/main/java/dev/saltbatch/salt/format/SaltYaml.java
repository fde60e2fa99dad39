package dev.saltbatch.salt.format;

import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;

/** YAML as Salt reads it, which is version 1.1 through libyaml. SnakeYAML scans it, and {@link YamlValues} gives the values. */
public final class SaltYaml {
    /** The time that SnakeYAML takes for one long word grows with the square of its length. */
    public static final int LONGEST = 2 << 20;

    private SaltYaml() {}

    /** Throws {@link TooMuch}, or a {@link YAMLException}, whose message quotes the text. */
    public static @Nullable Object load(String text, ParseLimit limit) {
        return load(text, limit, Shape.SALT);
    }

    static @Nullable Object load(String text, ParseLimit limit, Shape shape) {
        Node node;
        try {
            node = composer(text, limit, false).getSingleNode();
        } catch (NumberFormatException e) {
            throw new YAMLException("An escape is out of range.", e);
        }
        if (node == null && text.lines().anyMatch(line -> line.startsWith("%"))) {
            throw new YAMLException("A directive has no document.");
        }
        return node == null ? null : new YamlValues(false).of(node, shape);
    }

    static Composer composer(String text, ParseLimit limit, boolean json) {
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE); // the ParseLimit stands in for these three
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(Integer.MAX_VALUE);
        var parser = new CountingParser(new ParserImpl(new LibyamlScanner(text, options)), limit);
        return new Composer(parser, YamlValues.resolver(json), options);
    }
}
