package dev.saltbatch.cli.setup;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.representer.Representer;

/**
 * A master's settings as Salt reads them. The files of an include merge with each other in the order of their names, and then
 * replace whole keys of the file that includes them.
 *
 * @param drafts texts that stand in for what is on the disk
 */
record MasterConfig(Path main, Map<Path, String> drafts) {
    private static final int DEEPEST_INCLUDE = 20;

    static Yaml yaml() {
        var block = new DumperOptions();
        block.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        return new Yaml(new SafeConstructor(new LoaderOptions()), new Representer(block), block);
    }

    /** The value at that path of keys, or null. */
    static @Nullable Object at(@Nullable Object value, String... keys) {
        Object found = value;
        for (String key : keys) {
            found = found instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return found;
    }

    static List<?> listOf(@Nullable Object value) {
        return value instanceof List<?> list ? list : Stream.ofNullable(value).toList();
    }

    Map<Object, Object> effective() {
        Map<Object, Object> settings = read(main);
        Object further = settings.get("include");
        settings.putAll(included(settings.getOrDefault("default_include", "master.d/*.conf"), main, 0));
        settings.putAll(included(further, main, 0));
        return settings;
    }

    /** Whether the main file's value of that key counts, so that a file in master.d would replace it. */
    boolean countsInMain(String key) {
        Map<Object, Object> own = read(main);
        return own.get(key) != null
                && !included(own.getOrDefault("default_include", "master.d/*.conf"), main, 0)
                        .containsKey(key)
                && !included(own.get("include"), main, 0).containsKey(key);
    }

    private Map<Object, Object> included(@Nullable Object patterns, Path by, int depth) {
        if (depth > DEEPEST_INCLUDE) {
            throw Exit.badInput(by + " includes itself.");
        }

        var merged = new LinkedHashMap<Object, Object>();
        for (Object pattern : listOf(patterns)) {
            for (Path file : matching(by.resolveSibling(String.valueOf(pattern)).normalize())) {
                Map<Object, Object> settings = read(file);
                settings.putAll(included(settings.get("include"), file, depth + 1));
                settings.forEach((key, value) -> merged.put(key, merge(merged.get(key), value)));
            }
        }
        return merged;
    }

    private List<Path> matching(Path pattern) {
        Path folder = requireNonNull(pattern.getParent());
        if (!new Glob(folder.toString()).isLiteral()) {
            throw Exit.badInput("The include " + pattern
                    + " has a wildcard in a folder's name, which init cannot follow. Set this master up by hand.");
        }

        Predicate<String> matches = new Glob(String.valueOf(pattern.getFileName())).matcher(false);
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return Stream.concat(
                            files.filter(Files::isRegularFile),
                            drafts.keySet().stream().filter(draft -> folder.equals(draft.getParent())))
                    .filter(file -> !file.getFileName().toString().startsWith(".")
                            && matches.test(file.getFileName().toString()))
                    .distinct()
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Exit.badInput(folder + " cannot be read (" + e.getClass().getSimpleName() + "). Run this with sudo.");
        }
    }

    /** Maps and lists grow, and any other value is replaced. */
    static Object merge(@Nullable Object earlier, Object later) {
        if (earlier instanceof Map<?, ?> old && later instanceof Map<?, ?> more) {
            var both = new LinkedHashMap<Object, Object>(old);
            more.forEach((key, value) -> both.put(key, merge(both.get(key), value)));
            return both;
        }
        return earlier instanceof List<?> old && later instanceof List<?> more
                ? Stream.concat(old.stream(), more.stream().filter(item -> !old.contains(item)))
                        .toList()
                : later;
    }

    Map<Object, Object> read(Path file) {
        try {
            Object settings =
                    yaml().load(drafts.containsKey(file) ? drafts.get(file) : TextFiles.read(file.toString()));
            if (settings != null && !(settings instanceof Map)) {
                throw Exit.badInput(file + " is not a map of settings. Mend it first.");
            }
            return settings == null ? new LinkedHashMap<>() : new LinkedHashMap<>((Map<?, ?>) settings);
        } catch (YAMLException e) { // its message would quote the file
            String line = e instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? ", line " + (marked.getProblemMark().getLine() + 1) + ","
                    : "";
            throw Exit.badInput(file + line + " cannot be read as YAML. Mend it first.");
        }
    }
}
