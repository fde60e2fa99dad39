package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes set-ups and recipes out of the manual, so that tests run them as they are written there. */
public final class Manual {
    private Manual() {}

    /** Every page of the manual, and the other Markdown files. */
    public static List<Path> pages() {
        return Stream.concat(
                        Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
                                .map(Path::of),
                        filesUnder("docs", "src", "helm").stream())
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    public static List<Path> filesUnder(String... folders) {
        var files = new ArrayList<Path>();
        for (String folder : folders) {
            try (var tree = Files.walk(Path.of(folder))) {
                tree.filter(Files::isRegularFile).sorted().forEach(files::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return files;
    }

    /** The page's code blocks whose language matches that pattern. */
    public static List<String> blocks(Path page, String language) {
        return Pattern.compile("(?s)```(?:" + language + ")\n(.*?)```")
                .matcher(Scratch.read(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The first code block of that language on the page that holds {@code part}. */
    public static String block(String page, String language, String part) {
        return blocks(Path.of(page), language).stream()
                .filter(block -> block.contains(part))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " has no " + language + " block with " + part));
    }

    /** The command that saves a block under the name in its first line. */
    static String saving(String block) {
        assertThat(block).startsWith("# /");
        return "cat > " + block.lines().findFirst().orElseThrow().substring("# ".length()) + " <<'END'\n" + block
                + "END";
    }

    /** Puts the test's own values where the manual has examples: each of {@code pairs} is followed by its replacement. */
    public static String filledIn(String block, Object... pairs) {
        String text = block;
        for (int i = 0; i < pairs.length; i += 2) {
            assertThat(text).contains(pairs[i].toString());
            text = text.replace(pairs[i].toString(), pairs[i + 1].toString());
        }
        return text;
    }
}
