package dev.saltbatch.monitor;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.UserPattern;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refuses the matchers of a gate that Alertmanager would refuse, and those that no alert can match: such a gate could never fail. */
final class MatcherCheck {

    private static final Pattern CHOICE_OF_WORDS = Pattern.compile("\\^?(?:([\\w:/@ |-]*)|\\(([\\w:/@ |-]*)\\))\\$?");

    /** The last letter does not count if it may be left out or repeated. */
    private static final Pattern FIXED_START = Pattern.compile("^\\^?([\\w:/@ -]*)(?![*?{])");

    /** The values of these labels are plain names, so one with such signs is a pattern whose ~ was forgotten. */
    private static final List<String> NAMES = List.of("alertname", "severity");

    private static final Pattern PATTERN_SIGNS = Pattern.compile("\\||\\.[*+]");

    private MatcherCheck() {}

    static void requireSound(String field, List<LabelMatcher> matchers) {
        for (LabelMatcher matcher : matchers) {
            try {
                if (matcher.isRegex()) { // Alertmanager can ignore the case of all letters, and RE2/J cannot
                    UserPattern.compile(UserPattern.heedingCase(matcher.value()));
                }
            } catch (IllegalArgumentException e) {
                throw new BadRequest(field, BadRequest.show(matcher.toString()) + " is broken: " + e.getMessage());
            }
        }
    }

    static void requireSatisfiable(String field, List<LabelMatcher> matchers) {
        matchers.stream()
                .filter(matcher -> !(matcher.isRegex() && UserPattern.ignoresCase(matcher.value())))
                .collect(Collectors.groupingBy(LabelMatcher::name))
                .forEach((label, ofLabel) -> {
                    if (!mayMatch(label, ofLabel)) {
                        String all =
                                ofLabel.stream().map(LabelMatcher::toString).collect(Collectors.joining(" and "));
                        throw new BadRequest(
                                field,
                                "no alert can match " + Text.clip(all, 300)
                                        + ", so the gate could never fail. An alert must match all matchers; for one of several values, write "
                                        + label + "=~\"A|B\".");
                    }
                });
    }

    /** True where it is not known. Every alert has a name, and a label that it lacks counts as empty. */
    private static boolean mayMatch(String label, List<LabelMatcher> matchers) {
        List<Predicate<String>> tests =
                matchers.stream().map(MatcherCheck::testOf).toList();
        return matchers.stream()
                .flatMap(matcher -> allValuesOf(matcher).stream())
                .findFirst()
                .map(values -> values.stream()
                        .filter(value -> !(label.equals("alertname") && value.isEmpty()))
                        .filter(value -> !(NAMES.contains(label)
                                && PATTERN_SIGNS.matcher(value).find()))
                        .anyMatch(value -> tests.stream().allMatch(test -> test.test(value))))
                .orElseGet(() ->
                        matchers.stream().noneMatch(one -> matchers.stream().anyMatch(other -> exclude(one, other))));
    }

    private static Predicate<String> testOf(LabelMatcher matcher) {
        Predicate<String> fits =
                matcher.isRegex() ? UserPattern.compile(matcher.value())::matches : matcher.value()::equals;
        return matcher.isEqual() ? fits : fits.negate();
    }

    /** The values that it lets through, if they are few. */
    private static Optional<List<String>> allValuesOf(LabelMatcher matcher) {
        Matcher words = CHOICE_OF_WORDS.matcher(matcher.value());
        return Optional.ofNullable(
                switch (matcher.operator()) {
                    case "=" -> List.of(matcher.value());
                    case "=~" ->
                        words.matches()
                                ? List.of(requireNonNullElse(words.group(1), words.group(2))
                                        .split("\\|", -1))
                                : null;
                    case "!~" -> matcher.value().equals(".+") || matcher.value().equals(".*") ? List.of("") : null;
                    default -> null;
                });
    }

    /** A pattern and its negation, or two patterns that begin differently. */
    private static boolean exclude(LabelMatcher one, LabelMatcher other) {
        if (!one.operator().equals("=~") || !other.isRegex()) {
            return false;
        }
        return other.isEqual()
                ? !startOf(one).startsWith(startOf(other)) && !startOf(other).startsWith(startOf(one))
                : one.value().equals(other.value());
    }

    private static String startOf(LabelMatcher pattern) {
        Matcher start = FIXED_START.matcher(pattern.value());
        return !pattern.value().contains("|") && start.find() ? start.group(1) : "";
    }
}
