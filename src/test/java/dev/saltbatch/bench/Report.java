package dev.saltbatch.bench;

import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the figures, and keeps them in a file. */
final class Report {
    static final Path FOLDER = Path.of("target/benchmark");

    private final StringBuilder text = new StringBuilder();

    @SuppressWarnings("AnnotateFormatMethod")
    void line(String format, Object... values) {
        String line = String.format(Locale.ROOT, format, values);
        System.out.println(line);
        Scratch.write(
                FOLDER.resolve("report.md"), text.append(line).append('\n').toString());
    }

    void time(String what, Runnable call) {
        List<Double> millis = Stream.generate(() -> {
                    long start = System.nanoTime();
                    call.run();
                    return (System.nanoTime() - start) / 1e6;
                })
                .limit(30)
                .toList();
        line(
                "- %s, 30 times: first %.0f ms, median %.0f ms, slowest %.0f ms.",
                what, millis.get(0), Report.quantile(millis, 0.5), Collections.max(millis));
    }

    static <T> double median(List<T> runs, ToDoubleFunction<T> value) {
        return quantile(runs.stream().map(value::applyAsDouble).toList(), 0.5);
    }

    /** NaN of nothing. */
    static double quantile(Collection<Double> values, double share) {
        return values.stream()
                .sorted()
                .skip((long) (values.size() * share))
                .findFirst()
                .orElse(Double.NaN);
    }

    static String rounded(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    /** Each run's figure, in brackets. */
    static String each(List<Double> values) {
        return values.stream().map(value -> rounded(value, 1)).collect(Collectors.joining(", ", "(", ")"));
    }

    static double now() {
        Instant now = Instant.now();
        return now.toEpochMilli() / 1e3;
    }
}
