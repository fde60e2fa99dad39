package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** Takes set-ups and recipes out of the manual, so that tests run them as they are written there. */
public final class Manual {
    private Manual() {}

    /** The first code block of that language on the page that holds {@code part}. */
    public static String block(String page, String language, String part) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Scratch.read(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(part))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " has no " + language + " block with " + part));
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
