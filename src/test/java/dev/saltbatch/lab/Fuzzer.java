package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Damages valid samples, from a seed. */
public final class Fuzzer {
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            "\"",
            "\\",
            "null",
            "true",
            "NaN",
            "-Infinity",
            "1e999999999999",
            "-0",
            "0.0",
            "\"\"",
            "{}",
            "[]",
            "\\u0000",
            "\\ud800",
            "%",
            "99999999999999999999",
            "\n",
            "&a ",
            "*a",
            "? ",
            "!!int ",
            "<<: ",
            "\\U",
            "\uFEFF",
            "[".repeat(3000));
    private static final Pattern VALUE = Pattern.compile("(?<=: )(\"[^\"]*\"|[\\d.]+|true|\\[[^\\[\\]]*]|\\{[^{}]*})");

    private Fuzzer() {}

    /** Gives {@code target} many damaged samples, and names the seed of one that makes it throw. With
     * {@code -Dfuzz.minutes=N} it goes on for that long. */
    public static void run(List<String> samples, Consumer<byte[]> target) {
        Instant end = Instant.now().plus(Duration.ofMinutes(Long.getLong("fuzz.minutes", 0)));
        int seed = 1;
        for (; seed <= 30_000 || Instant.now().isBefore(end); seed++) {
            var random = new Random(seed);
            String text = samples.get(seed % samples.size());
            for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
                text = damage(text, random);
            }
            byte[] bytes = text.getBytes(UTF_8);
            if (bytes.length > 0 && random.nextInt(10) == 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            try {
                target.accept(bytes);
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw new AssertionError("Seed " + seed + ": " + text, e);
            }
        }
        System.out.println("Fuzzed with " + (seed - 1) + " seeds.");
    }

    private static String damage(String text, Random random) {
        String piece = PIECES.get(random.nextInt(PIECES.size()));
        var values = VALUE.matcher(text).results().toList();
        if (!values.isEmpty() && random.nextBoolean()) { // keeps it well-formed more often than not
            var value = values.get(random.nextInt(values.size()));
            return text.substring(0, value.start())
                    + (random.nextBoolean() ? piece : '"' + piece + '"')
                    + text.substring(value.end());
        }
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + random.nextInt(8));
        return random.nextInt(10) == 0 ? text.substring(0, from) : text.substring(0, from) + piece + text.substring(to);
    }
}
