package dev.saltbatch.batch.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Whom a publish is for: a Salt target expression, or a list of names. */
public record Target(String type, String expression, List<MinionId> names) {
    public static final String LIST = "list";
    public static final Target EVERYONE = matching("glob", "*");

    /** The master's cost grows faster than a list does, and it repeats publishes that take too long. */
    public static final int PIECE = 1000;

    public static Target matching(String type, String expression) {
        return new Target(type, expression, List.of());
    }

    public static Target listing(List<MinionId> names) {
        return new Target(LIST, "", List.copyOf(names));
    }

    public static List<Target> inPieces(List<MinionId> names) {
        var pieces = new ArrayList<Target>();
        for (int from = 0; from < names.size(); from += PIECE) {
            pieces.add(listing(names.subList(from, Math.min(names.size(), from + PIECE))));
        }
        return pieces;
    }

    /** Salt matches nobody at all if a list holds one name that no key can have, so those are left out. */
    public Target publishable() {
        List<MinionId> possible = names.stream().filter(MinionId::canHaveKey).toList();
        return possible.isEmpty() ? this : listing(possible);
    }

    public boolean isList() {
        return type.equals(LIST);
    }

    /** Whether the master can tell whom it matches from its keys alone. For other targets it goes by cached grains or pillar. */
    public boolean goesByName() {
        return isList() || type.equals("glob") || type.equals("pcre");
    }

    /** False only if it surely does not match that minion. */
    public boolean mayMatch(MinionId minion) {
        return isList() ? names.contains(minion) : beginsWith(minion.value(), prefix());
    }

    /** False only if surely no minion matches both. */
    public boolean mayOverlap(Target other) {
        if (other.isList()) {
            return other.names.stream().anyMatch(isList() ? Set.copyOf(names)::contains : this::mayMatch);
        }
        return isList()
                ? other.mayOverlap(this)
                : beginsWith(prefix(), other.prefix()) || beginsWith(other.prefix(), prefix());
    }

    /** What a glob has before its first wildcard. */
    private String prefix() {
        int end = 0;
        while (type.equals("glob") && end < expression.length() && "*?[".indexOf(expression.charAt(end)) < 0) {
            end++;
        }
        return expression.substring(0, end);
    }

    /** A minion on Windows ignores the case. */
    private static boolean beginsWith(String text, String prefix) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    /** The value of Salt's {@code tgt}. */
    public Object tgt() {
        return isList() ? names.stream().map(MinionId::value).toList() : expression;
    }
}
