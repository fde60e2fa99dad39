package dev.saltbatch.lab;

import java.util.regex.Pattern;

/** One scrape of the service. */
public record Metrics(String text) {

    public static Metrics of(Api api) {
        return new Metrics(api.get("/actuator/prometheus").body());
    }

    /** The sum of the series whose line begins with the regular expression, after {@code saltbatch_}. There must be one. */
    public double sum(String series) {
        Pattern start = Pattern.compile("(saltbatch_)?" + series);
        return text.lines()
                .filter(line -> start.matcher(line).lookingAt())
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("There is no series " + series));
    }
}
