package dev.saltbatch.batch.model;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A name, or a pattern with {@code *}, {@code ?} and {@code [a-z]}, as Salt reads targets. */
public record Glob(String text) {
    private static final Pattern PART = Pattern.compile("(?s)\\[(!?)((?:[a-zA-Z0-9](?:-[a-zA-Z0-9])?)+)]|.");

    private static final Pattern OTHER_LETTER = Pattern.compile("[\\p{L}&&\\P{ASCII}]");
    private static final Map<String, String> IRREGULAR = Map.of("σ", "ς", "ß", "ẞ");

    public static @Nullable Glob of(@Nullable String text) {
        return text == null ? null : new Glob(text);
    }

    /** Matches whatever holds {@code part}, unless that is a pattern itself. */
    public static @Nullable Glob holding(@Nullable String part) {
        return part == null ? null : new Glob(new Glob(part).isLiteral() ? "*" + part + "*" : part);
    }

    public boolean isLiteral() {
        return text.chars().noneMatch(c -> "*?[".indexOf(c) >= 0);
    }

    /** In PostgreSQL's syntax, without anchors. {@code any} is what a wildcard may match. */
    public String regex(String any) {
        return PART.matcher(text)
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "*" -> any + "*";
                            case "?" -> any;
                            default ->
                                part.group(2) != null && isAscending(part.group(2))
                                        ? "[" + (part.group(1).isEmpty() ? "" : "^") + part.group(2) + "]"
                                        : part.group().replaceAll("\\p{Punct}", "\\\\$0");
                        }));
    }

    /** PostgreSQL's pattern for any text that holds that part, in any letter case. */
    public static String holdingInAnyCase(String part) {
        return inAnyCase(part.replaceAll("\\p{Punct}", "\\\\$0"));
    }

    /** PostgreSQL knows the letter cases of its own locale only, which may be ASCII's. So each other letter is given in all its cases. */
    public static String inAnyCase(String regex) {
        return "(?i)"
                + OTHER_LETTER.matcher(regex).replaceAll(found -> {
                    String letter = found.group();
                    String upper = Character.toString(Character.toUpperCase(letter.codePointAt(0)));
                    String lower = Character.toString(Character.toLowerCase(upper.codePointAt(0)));
                    return "[" + letter + upper + lower + IRREGULAR.getOrDefault(lower, "") + "]";
                });
    }

    /** Matches in Java. Each part between two stars takes its first place and keeps it, so no pattern takes long. */
    public Predicate<String> matcher(boolean anyCase) {
        List<String> parts = Stream.of(text.split("\\*", -1))
                .map(part -> new Glob(part).regex("."))
                .toList();
        var regex = new StringBuilder(parts.get(0));
        for (int at = 1; at < parts.size(); at++) {
            regex.append(at < parts.size() - 1 ? "(?>.*?" + parts.get(at) + ")" : ".*" + parts.get(at));
        }
        return Pattern.compile(
                        regex.toString(),
                        Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0))
                .asMatchPredicate();
    }

    private static boolean isAscending(String ranges) {
        return IntStream.range(0, ranges.length())
                .allMatch(at -> ranges.charAt(at) != '-' || ranges.charAt(at - 1) <= ranges.charAt(at + 1));
    }
}
