package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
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
            "1e-999999999",
            "+999999999-01-01T00:00:00Z",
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

    private static final Pattern WORD = Pattern.compile("[\\w.+-]+");

    private Fuzzer() {}

    /** Gives {@code target} many damaged samples, and names the seed of one that makes it throw or breaks the {@link Caps}. With
     * {@code -Dfuzz.minutes=N} it goes on for that long. */
    public static void run(List<String> samples, Consumer<byte[]> target) {
        run(
                30_000,
                random -> {
                    String text = pick(samples, random);
                    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
                        text = damage(text, random);
                    }
                    byte[] bytes = text.getBytes(UTF_8);
                    if (bytes.length > 0 && random.nextInt(10) == 0) {
                        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                    }
                    return bytes;
                },
                target);
    }

    /** The same for input that {@code source} makes up. */
    public static <T> void run(int seeds, Function<Random, T> source, Consumer<T> target) {
        Instant end = Instant.now().plus(Duration.ofMinutes(Long.getLong("fuzz.minutes", 0)));
        Duration slowest = Duration.ZERO;
        String slowestCase = "";
        int seed = 1;
        try (var caps = new Caps()) {
            for (; seed <= seeds || Instant.now().isBefore(end); seed++) {
                T input = source.apply(new Random(new SplittableRandom(seed).nextLong()));
                try {
                    Duration used = caps.run(() -> target.accept(input));
                    if (seed > 20 && used.compareTo(slowest) > 0) { // the first load the classes
                        slowest = used;
                        slowestCase = show(seed, input);
                    }
                } catch (AssertionError e) {
                    throw new AssertionError(show(seed, input), e);
                }
            }
        }
        System.out.printf(
                "Fuzzed with %d seeds. The slowest took %d ms. %s%n", seed - 1, slowest.toMillis(), slowestCase);
    }

    private static String show(int seed, Object input) {
        String text = input instanceof byte[] bytes ? new String(bytes, UTF_8) : input.toString();
        return "Seed " + seed + ": "
                + (text.length() < 900 ? text : text.substring(0, 600) + "…" + text.substring(text.length() - 300));
    }

    public static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Puts some of {@code words} in place of some of the text's. */
    public static String reword(String text, List<String> words, Random random) {
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            var own = WORD.matcher(text).results().toList();
            if (!own.isEmpty()) {
                var word = pick(own, random);
                text = text.substring(0, word.start())
                        + pick(words, random)
                        + text.substring(random.nextInt(4) == 0 ? word.start() : word.end());
            }
        }
        return text;
    }

    /** Repeats what stands between two marks of one kind, such as some lines or items, to a length of up to {@code most}. */
    public static String grow(String text, int most, Random random) {
        var marks = Pattern.compile(pick(List.of("\n", ",", ";", " ", "[{\\[(]", "\\b"), random))
                .matcher(text)
                .results()
                .toList();
        if (marks.size() < 2) {
            return text;
        }
        int first = random.nextInt(marks.size() - 1);
        int from = marks.get(first).start();
        String part = text.substring(
                from,
                marks.get(Math.min(marks.size() - 1, first + 1 + random.nextInt(1 + random.nextInt(8))))
                        .start());
        return text.substring(0, from)
                + part.repeat((int) Math.pow(most, Math.sqrt(random.nextDouble())) / part.length())
                + text.substring(from);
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
