package dev.saltbatch.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever points into the manual finds its place. */
class LinksTest {
    /** An {@code anchor} is empty where the link is to the whole file. */
    private record Link(Path from, Path to, String anchor) {
        boolean resolves() {
            return Files.exists(to) && (anchor.isEmpty() || anchorsOf(to).contains(anchor));
        }
    }

    private static Stream<MatchResult> found(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results();
    }

    private static String withoutCode(Path page) {
        return Scratch.read(page).replaceAll("(?s)```.*?```", "");
    }

    /** As GitHub makes them from the headings. */
    private static List<String> anchorsOf(Path page) {
        return found("(?m)^#+ (.*)", withoutCode(page))
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<Link> linksOn(Path page) {
        return found("]\\((?!https?:)([^)#]*)#?([^)]*)\\)", withoutCode(page))
                .map(link -> new Link(
                        page,
                        link.group(1).isEmpty()
                                ? page
                                : page.resolveSibling(link.group(1)).normalize(),
                        link.group(2)));
    }

    @Test
    void everyRelativeLinkResolves() {
        List<Link> links = Manual.pages().stream().flatMap(LinksTest::linksOn).toList();

        assertThat(links).isNotEmpty().filteredOn(link -> !link.resolves()).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() {
        Path index = Path.of("docs/README.md");

        assertThat(linksOn(index).map(Link::to))
                .containsAll(Manual.pages().stream()
                        .filter(page -> page.startsWith("docs") && !page.equals(index))
                        .toList());
    }

    @Test
    void everyPageThatAFileNamesExists() {
        List<Link> names = Stream.of(
                        Manual.filesUnder("src", "helm", "db", "bin", ".ci", "Dockerfile", "pom.xml"), Manual.pages())
                .flatMap(List::stream)
                .flatMap(file -> found("(?<![\\w/-])(docs/[\\w/-]+\\.\\w+)#?([\\w-]*)", Scratch.read(file))
                        .map(name -> new Link(file, Path.of(name.group(1)), name.group(2))))
                .toList();

        assertThat(names).isNotEmpty().filteredOn(name -> !name.resolves()).isEmpty();
    }

    /** The tests that run these blocks are slow, and some are skipped where a tool is missing. */
    @Test
    void everyBlockThatATestTakesIsOnItsPage() {
        String call = "Manual\\s*\\.block\\(\\s*\"(.*?)\",\\s*\"(.*?)\",\\s*\"(.*?)\"\\)";

        assertThat(Manual.filesUnder("src/test/java").stream().flatMap(test -> found(call, Scratch.read(test))))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(Manual.block(block.group(1), block.group(2), block.group(3)))
                        .isNotBlank());
    }
}
