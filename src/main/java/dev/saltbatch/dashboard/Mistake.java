package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.YamlDocument;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is wrong in the text of an editor, and on which line. A {@code line} of 0 is none. */
public record Mistake(int line, String text) {
    /** The field of a {@link BadRequest} about a text that cannot be read at all. */
    private static final String UNREADABLE = "YAML";

    private static final Pattern AT_LINE = Pattern.compile("(?s)line (\\d{1,9})[^:]*: (.*)");

    /** Throws {@link BadRequest}. */
    public static <T> T read(String typed, Function<YamlDocument, T> reading) {
        if (!Text.isStorable(typed)) {
            throw new BadRequest(UNREADABLE, "It holds a NUL character, which no text file has.");
        }
        try {
            return reading.apply(YamlDocument.only(typed));
        } catch (IllegalArgumentException e) {
            throw new BadRequest(UNREADABLE, String.valueOf(e.getMessage()));
        }
    }

    /** Where that text, once it was {@link #read}, gave that error. */
    public static Mistake in(String typed, BadRequest error) {
        if (!error.field().equals(UNREADABLE)) {
            return new Mistake(
                    YamlDocument.only(typed).lineOf(error.field()).orElse(0), String.valueOf(error.getMessage()));
        }
        Matcher located = AT_LINE.matcher(error.problem());
        return located.matches()
                ? new Mistake(Integer.parseInt(located.group(1)), located.group(2))
                : new Mistake(0, error.problem());
    }

    @Override
    public String toString() {
        return line == 0 ? text : "Line " + line + ": " + text;
    }
}
