package dev.saltbatch.batch.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** Small helpers for the words that a batch stores and shows. */
public final class Text {
    private Text() {}

    /** PostgreSQL's text holds neither NUL nor half a surrogate pair. */
    public static boolean isStorable(String text) {
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                return false;
            }
            at += Character.charCount(c);
        }
        return true;
    }

    /** Makes any text storable and at most {@code max} characters long. */
    public static String clip(String text, int max) {
        var clipped = new StringBuilder();
        text.codePoints().limit(max).forEach(c -> clipped.appendCodePoint(isStorable(Character.toString(c)) ? c : '?'));
        return clipped.length() < text.length() ? clipped + "…" : clipped.toString();
    }

    /** A constant as JSON and SQL spell it. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E constant(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    public static <E extends Enum<E>> List<String> words(Class<E> type) {
        return EnumSet.allOf(type).stream().map(Text::word).toList();
    }

    public static String seconds(Duration duration) {
        return inSeconds(duration) + " s";
    }

    public static String inSeconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString();
    }

    public static String minions(long count) {
        return count + (count == 1 ? " minion" : " minions");
    }
}
