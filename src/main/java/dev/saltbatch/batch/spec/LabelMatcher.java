package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionId;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A condition on an alert's label, as Alertmanager has them. The operator is {@code =}, {@code !=}, {@code =~} or {@code !~}. */
public record LabelMatcher(String name, String operator, String value) {
    private static final Pattern FORM = Pattern.compile(
            "(?s)\\s*([A-Za-z_]\\w*+)\\s*+(=~|!~|!=|=)\\s*+(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|([^\"',{}=~\\s]++))\\s*");

    /** Reads {@code severity="critical"}; a plain value needs no quotes. */
    public static Optional<LabelMatcher> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return !parts.matches()
                ? Optional.empty()
                : Optional.of(new LabelMatcher(
                        parts.group(1),
                        parts.group(2),
                        parts.group(3) == null ? parts.group(4) : parts.group(3).replaceAll("\\\\([\"\\\\])", "$1")));
    }

    public boolean isRegex() {
        return operator.endsWith("~");
    }

    public boolean isEqual() {
        return operator.startsWith("=");
    }

    /** With the minion's values in it. Of the characters that those may hold, only the dot means something in a pattern. */
    public LabelMatcher about(MinionId minion, Map<String, String> grains) {
        return new LabelMatcher(name, operator, Placeholders.fill(value, placeholder -> {
            String text = Placeholders.valueOf(placeholder, minion, grains);
            return isRegex() ? text.replace(".", "\\.") : text;
        }));
    }

    @Override
    public String toString() {
        return name + operator + '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
