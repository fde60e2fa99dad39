package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionId;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A condition on an alert's label, as Alertmanager has them. The operator is {@code =}, {@code !=}, {@code =~} or {@code !~}. */
public record LabelMatcher(String name, String operator, String value) {
    private static final Pattern ONE = Pattern.compile(
            "(?s)\\G\\s*+([A-Za-z_]\\w*+)\\s*+(=~|!~|!=|=)\\s*+(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|([^\"'\\p{Pi}\\p{Pf}„,{}=~\\s]++))\\s*+(?:,\\s*+|\\z)");

    /** The minion's id, or a grain that no two machines share. */
    private static final String OWN_NAME =
            "\\$\\{minion\\.(?:id|grains\\.(?:id|fqdn|host|nodename|localhost|machine_id|fqdn_ip4:\\d++))}";

    /** In a pattern: a domain, a port or a path, which cannot lengthen the name before it. */
    private static final String ADDRESS_PART = "(?:[:/]|\\\\\\.|\\[[.:]++]|\\.(?=[a-z]{2}))(?![*?{])[^|()]*+";

    private static final Pattern VALUE_OF_ONE = Pattern.compile("(?:\\w++://)?" + OWN_NAME + "(?:[.:/].*+)?");
    private static final Pattern PATTERN_OF_ONE = Pattern.compile("\\^?(?:\\w++\\??://|\\(\\w++\\??://\\)\\??)?"
            + OWN_NAME + "(?:\\((?:\\?:)?" + ADDRESS_PART + "\\)\\??)*+(?:" + ADDRESS_PART + "|\\$)?");

    /** Reads {@code severity="critical"}, or several with commas, with or without braces. A plain value needs no quotes. Empty if any is broken. */
    public static List<LabelMatcher> parse(String text) {
        String inner = text.strip().replaceFirst("(?s)^\\{(.*)}$", "$1");
        List<MatchResult> found = ONE.matcher(inner).results().toList();
        return found.isEmpty() || found.get(found.size() - 1).end() < inner.length()
                ? List.of()
                : found.stream()
                        .map(parts -> new LabelMatcher(
                                parts.group(1),
                                parts.group(2),
                                parts.group(3) == null
                                        ? parts.group(4)
                                        : parts.group(3).replaceAll("\\\\([\"\\\\])", "$1")))
                        .toList();
    }

    public boolean isRegex() {
        return operator.endsWith("~");
    }

    public boolean isEqual() {
        return operator.startsWith("=");
    }

    /** Whether it can match only the minion's own name or address. {@code web1.*} would match web10 too. */
    public boolean namesOneMinion() {
        return isEqual()
                && (isRegex() ? PATTERN_OF_ONE : VALUE_OF_ONE).matcher(value).matches();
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
