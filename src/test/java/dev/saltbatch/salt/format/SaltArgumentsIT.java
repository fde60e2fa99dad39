package dev.saltbatch.salt.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Generated words, read by us and by the installed Salt. {@code -Dwords=N} and {@code -Dseed=N} choose them. */
class SaltArgumentsIT {
    private static final List<String> SCALARS = List.of(
            "a",
            "nginx",
            "x y",
            "é",
            "日本",
            "😀",
            "0",
            "7",
            "-3",
            "+5",
            "010",
            "08",
            "-010",
            "0o7",
            "0x1F",
            "0b11",
            "012345670123",
            "0_7",
            "1_000",
            "_1",
            "99999999999999999999999",
            "1.5",
            "-0.25",
            ".5",
            "5.",
            "1e3",
            "1.0e+3",
            "1.0E20",
            "1.5e+400",
            "1234e56",
            "1:30",
            "1:30.5",
            "12:60",
            "1.2.3",
            "10.0.0.1",
            ".inf",
            ".NaN",
            "yes",
            "No",
            "ON",
            "off",
            "y",
            "n",
            "True",
            "false",
            "tRue",
            "None",
            "null",
            "~",
            "2026-01-01",
            "2026-01-01T10:00:00Z",
            "%Y",
            "%abc123",
            "%wheel ALL=(ALL) ALL",
            "100%",
            "{{ x }}",
            "{% if a %}",
            "http://x/a?b=1",
            "a/b",
            "C:\\dir",
            "user@host",
            "$HOME",
            "*.conf",
            "a#b",
            "it's",
            "=",
            "<<",
            "-",
            "--flag",
            "\"a\\/b\"",
            "\"a\\tb\\u00e9\"",
            "\"\\q\"",
            "'a''b'",
            "\"7\"",
            "''",
            "!!str 7",
            "!!int '7'",
            "!!float 1",
            "&x 1",
            "*x");

    private static final List<String> SIGNS = List.of(
            " ", " ", ",", ", ", ":", ": ", "{", "}", "[", "]", "?", "? ", "- ", "#", " #", "\"", "'", "\\", "=", "==",
            "|", ">", "!", "&", "*", "%", "@", "`", "---", "...", "_", ".", "\n", "\t", "\u00a0", "\u0007");

    private final Random random = new Random(Long.getLong("seed", 1));

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String several(String between, Supplier<String> part) {
        return Stream.generate(part).limit(random.nextInt(4)).collect(Collectors.joining(between));
    }

    private String value(int depth) {
        return switch (random.nextInt(depth > 2 ? 4 : 8)) {
            case 0 -> pick(SCALARS) + several("", () -> pick(random.nextBoolean() ? SIGNS : SCALARS));
            case 4 -> pick(SIGNS) + several("", () -> pick(random.nextBoolean() ? SIGNS : SCALARS));
            case 5 -> "[" + several(pick(List.of(",", ", ")), () -> value(depth + 1)) + "]";
            case 6, 7 ->
                "{"
                        + several(
                                ", ",
                                () -> pick(random.nextInt(4) == 0 ? SCALARS : List.of("k", "url", "\"q\"", "b c"))
                                        + pick(List.of(": ", ": ", ":"))
                                        + value(depth + 1))
                        + "}";
            default -> pick(SCALARS);
        };
    }

    private static JsonNode ours(String word) {
        try {
            Map<String, Object> fields = SaltArguments.of(List.of(word));
            return Json.strict(JsonValues.whyNotCarried(fields).isEmpty() ? Json.write(fields) : "null");
        } catch (TooMuch refused) {
            return Json.strict("null");
        }
    }

    @Test
    void everyWordIsReadAsSaltReadsItOrIsRefusedBecauseJsonCannotCarryIt() {
        List<String> words = Stream.concat(
                        SCALARS.stream(),
                        Stream.generate(() -> pick(List.of("", "", "k=", "pillar=", "é.x-1=", "1k=")) + value(0))
                                .limit(Long.getLong("words", 6000)))
                .distinct()
                .toList();
        Path file = Scratch.write(Scratch.folder().resolve("words.json"), Json.write(words));
        JsonNode salts = Json.strict(Shell.check(
                Tools.orSkip(Venv::salt).resolve("python"),
                "-W",
                "ignore",
                Lab.SOURCE.resolve("parse_input.py"),
                file));

        List<String> differences = IntStream.range(0, words.size())
                .filter(place -> !ours(words.get(place)).equals(salts.get(place)))
                .boxed()
                .sorted(Comparator.comparing(place -> words.get(place).length()))
                .map(place -> Json.write(words.get(place)) + " is " + ours(words.get(place)) + ", and to Salt "
                        + salts.get(place))
                .toList();
        assertThat(differences.stream().limit(40))
                .as("the shortest of %d differences", differences.size())
                .isEmpty();
    }
}
