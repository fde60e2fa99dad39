package dev.saltbatch.batch.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small helpers for the words that a batch stores and shows. */
public final class Text {
    private static final Pattern TERMINAL_CODE =
            Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e]*+(?:\\a|\\e\\\\)|[()][0-B])");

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

    /** With a question mark for each character that cannot be stored. */
    public static String storable(String text) {
        return clip(text, Integer.MAX_VALUE);
    }

    /** Leaves out the middle of a long text. Most of what stays is its end, where a command has its error. */
    public static String ends(String text, int max) {
        return text.codePointCount(0, text.length()) <= max
                ? text
                : text.substring(0, text.offsetByCodePoints(0, max / 3)) + " … "
                        + text.substring(text.offsetByCodePoints(text.length(), max / 3 - max));
    }

    /** Without the codes that tell a terminal about colours, the cursor and links. */
    public static String plain(String text) {
        return text.indexOf('\033') < 0 ? text : TERMINAL_CODE.matcher(text).replaceAll("");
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
