package dev.saltbatch.monitor;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.GateReading.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Says what to ask a monitor about a gate, and what its answer means. */
record GateJudge(Gate gate, Instant askedAt) {
    private static final int MOST_ALERTS = 10;

    static final String NO_START =
            "Its status does not say when it started, so it may lack alerts. If it cannot lose them, set its warm-up to 0.";

    private record Series(String labels, double value) {}

    /** An inhibited alert is not active, in Alertmanager's words. One that it has not yet processed may be. */
    static String pathOf(Gate gate) {
        return gate.query() != null
                ? "/api/v1/query?query=" + MonitorClient.encode(gate.query())
                : gate.matchers().stream()
                        .map(matcher -> "&filter=" + MonitorClient.encode(matcher.toString()))
                        .collect(Collectors.joining(
                                "", "/api/v2/alerts?active=true&silenced=false&inhibited=false", ""));
    }

    /**
     * A monitor's answer.
     *
     * @param doubt why it may lack alerts that are firing
     */
    record Answer(JsonNode body, @Nullable Doubt doubt) {}

    record Doubt(String text, boolean warmingUp) {}

    GateReading of(Answer answer) {
        GateReading reading = gate.query() != null ? ofSeries(answer.body()) : ofAlerts(answer.body());
        Doubt doubt = answer.doubt();
        if (doubt == null || !reading.passes() || !gate.needsWholeAnswer()) {
            return reading;
        }
        String why = doubt.text();
        return new GateReading(
                gate.monitor(), gate.question(), Outcome.UNKNOWN, null, List.of(), why, askedAt, doubt.warmingUp());
    }

    /** Alertmanager keeps alerts in memory alone. What it calls its uptime is the time of its start. */
    static Optional<Doubt> doubtAfterStart(JsonNode status, Duration warmUp, Instant askedAt) {
        try {
            Instant warm = OffsetDateTime.parse(status.path("uptime").asString(""))
                    .toInstant()
                    .plus(warmUp);
            String text =
                    "Alertmanager has just started, and may lack alerts until Prometheus has sent them again. It counts from "
                            + warm.truncatedTo(ChronoUnit.SECONDS) + " on.";
            return askedAt.isBefore(warm) ? Optional.of(new Doubt(text, true)) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.of(new Doubt(NO_START, false));
        }
    }

    GateReading unknown(String why) {
        return reading(Outcome.UNKNOWN, null, List.of(), why);
    }

    private GateReading reading(Outcome outcome, @Nullable Double value, List<String> alerts, String text) {
        return new GateReading(gate.monitor(), gate.question(), outcome, value, alerts, text, askedAt, false);
    }

    private GateReading ofAlerts(JsonNode answer) {
        if (!answer.isArray()) {
            return unknown("The answer is no list of alerts. Check the monitor's url.");
        }
        List<String> alerts = answer.valueStream()
                .map(alert -> labelsOf(alert.path("labels"), "alertname"))
                .sorted()
                .limit(MOST_ALERTS)
                .toList();
        String count = answer.size() == 1 ? "1 alert matches: " : answer.size() + " alerts match, such as ";
        return alerts.isEmpty()
                ? reading(Outcome.PASS, null, alerts, "No alert matches.")
                : reading(Outcome.FAIL, null, alerts, count + alerts.get(0) + ".");
    }

    private GateReading ofSeries(JsonNode answer) {
        JsonNode result = answer.at("/data/result");
        String type = answer.at("/data/resultType").asString("");
        if (!answer.path("status").asString("").equals("success")
                || !result.isArray()
                || !type.matches("vector|scalar")) {
            return unknown(
                    "The answer is no instant vector and no scalar. Give a query with one value for each series.");
        }
        boolean partial =
                !answer.path("warnings").isEmpty() || answer.path("isPartial").asBoolean(false);
        if (gate.needsWholeAnswer() && partial) {
            return unknown("The answer may be incomplete. "
                    + Text.clip(answer.at("/warnings/0").asString("It is marked as partial."), 200));
        }
        if (gate.empty()) {
            return ofEmptiness(type, result);
        }
        List<Series> all = type.equals("scalar")
                ? List.of(new Series("", number(result)))
                : result.valueStream()
                        .map(series ->
                                new Series(labelsOf(series.path("metric"), "__name__"), number(series.path("value"))))
                        .toList();
        if (all.isEmpty()) {
            return gate.passesWithoutData()
                    ? reading(Outcome.PASS, null, List.of(), "The query has no data.")
                    : unknown("The query has no data. If that is good, set no_data to pass.");
        }
        Series worst = all.stream()
                .filter(series -> !Double.isNaN(series.value()))
                .max(Comparator.comparingDouble(this::excess))
                .orElse(null);
        if (worst == null || (excess(worst) <= 0 && all.stream().anyMatch(series -> Double.isNaN(series.value())))) {
            return unknown("A value is NaN, as that of 0 / 0 is.");
        }
        String bounds = (gate.min() == null ? "" : "; min is " + shown(gate.min()))
                + (gate.max() == null ? "" : "; max is " + shown(gate.max()));
        String text =
                "The value is " + shown(worst.value()) + (worst.labels().isEmpty() ? "" : " for " + worst.labels());
        Double value = Double.isFinite(worst.value()) ? worst.value() : null;
        return reading(excess(worst) > 0 ? Outcome.FAIL : Outcome.PASS, value, List.of(), text + bounds + ".");
    }

    private GateReading ofEmptiness(String type, JsonNode result) {
        if (type.equals("scalar")) {
            return unknown("The answer is a scalar, which is never empty. Give max or min in place of empty.");
        }
        if (result.isEmpty()) {
            return reading(Outcome.PASS, null, List.of(), "The query gives no series.");
        }
        String first = labelsOf(result.at("/0/metric"), "__name__");
        String example = first.isEmpty() ? "." : ", such as " + first + ".";
        return reading(Outcome.FAIL, null, List.of(), "The query gives " + result.size() + " series" + example);
    }

    /** How far beyond its bounds it is. */
    private double excess(Series series) {
        return Math.max(
                gate.max() == null ? Double.NEGATIVE_INFINITY : series.value() - gate.max(),
                gate.min() == null ? Double.NEGATIVE_INFINITY : gate.min() - series.value());
    }

    private static double number(JsonNode sample) {
        String text = sample.path(1).asString("").replace("Inf", "Infinity");
        return text.matches("[+-]?(Infinity|\\d+(\\.\\d+)?([eE][+-]?\\d+)?)") ? Double.parseDouble(text) : Double.NaN;
    }

    private static String shown(double value) {
        return Double.isFinite(value)
                ? new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }

    private static String labelsOf(JsonNode labels, String nameLabel) {
        String others = labels.properties().stream()
                .filter(label -> !label.getKey().equals(nameLabel))
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(", "));
        return Text.clip(labels.path(nameLabel).asString("") + (others.isEmpty() ? "" : "{" + others + "}"), 200);
    }
}
