package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;

/** Compiles users' patterns with RE2, which never backtracks. It writes counted repeats out, so their total is limited first. */
public final class UserPattern {
    private static final int LONGEST = 500;
    private static final int LARGEST = 3000;
    private static final Pattern PART = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?]?(?:\\[:\\^?[a-z]+:]|\\\\.|[^]])*]|\\{(?:\\d+,)?(\\d{1,9}),?}|.");

    private UserPattern() {}

    /** Throws {@link IllegalArgumentException}, with a message for the author. */
    public static Pattern compile(String pattern) {
        if (pattern.length() > LONGEST || isTooLarge(pattern)) {
            throw new IllegalArgumentException(
                    "it is too long, or repeats too much. Use + or *, and limit the length with maxLength.");
        }
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "it is no RE2 pattern (" + e.getDescription()
                            + "). Lookarounds and back references are not supported.",
                    e);
        }
    }

    private static boolean isTooLarge(String pattern) {
        var groupStarts = new ArrayDeque<Long>();
        long size = 0;
        long last = 0;
        for (var part = PART.matcher(pattern); size <= LARGEST && part.find(); ) {
            if (part.group(1) != null) {
                long more = last * Math.max(0, Long.parseLong(part.group(1)) - 1);
                size += more;
                last += more;
            } else if (part.group().equals("(")) {
                groupStarts.push(size);
            } else if (part.group().equals(")")) {
                last = ++size - requireNonNullElse(groupStarts.poll(), 0L);
            } else {
                last = part.group().startsWith("\\Q") ? part.group().length() : 1;
                size += last;
            }
        }
        return size > LARGEST;
    }
}
