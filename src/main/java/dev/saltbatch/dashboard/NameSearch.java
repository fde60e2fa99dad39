package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.MinionId;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds minions by a part of their name or by a pattern, whatever the letter case, the punctuation and the leading zeros. */
final class NameSearch implements Predicate<MinionId> {
    private static final Pattern NOISE = Pattern.compile("[^\\p{L}\\p{N}]++|(?<!\\d)0+(?=\\d)");

    private final String typed;
    private final String bare;

    NameSearch(String typed) {
        this.typed = typed.strip().toLowerCase(Locale.ROOT);
        this.bare = NOISE.matcher(this.typed).replaceAll("");
    }

    @Override
    public boolean test(MinionId minion) {
        String name = minion.value().toLowerCase(Locale.ROOT);
        if (typed.contains("*")) {
            return holdsInOrder(name);
        }
        return name.contains(typed)
                || (!bare.isEmpty() && NOISE.matcher(name).replaceAll("").contains(bare));
    }

    private boolean holdsInOrder(String name) {
        int from = 0;
        for (String part : typed.split("\\*", -1)) {
            int at = name.indexOf(part, from);
            if (at < 0) {
                return false;
            }
            from = at + part.length();
        }
        return true;
    }
}
