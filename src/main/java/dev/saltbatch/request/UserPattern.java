package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;

/** Compiles users' patterns with RE2, which never backtracks. It writes counted repeats out, so their total is limited first. */
public final class UserPattern {
    private static final int LONGEST = 500;
    private static final int LARGEST = 3000;
    /** A class that is never closed is one part too: RE2/J works on its ranges before it finds the mistake. */
    private static final Pattern PART = Pattern.compile(
            "(?s)\\(\\?[imsU-]*\\)|\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?]?(?:\\[:\\^?[a-z]+:]|\\\\.|[^]])*(?:]|$)|\\{(?:\\d+,)?(\\d{1,9}),?}|.");

    /** A repeat after one of these applies to what came before it. */
    private static final Pattern NO_OPERAND = Pattern.compile("[*+?]|\\(\\?[imsU-]*\\)|\\\\Q\\\\E");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i[imsU-]*([:)])");
    private static final java.util.regex.Pattern CODE =
            java.util.regex.Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}");

    /** Old Cyrillic letters, alone or within a range. RE2/J looks for their other cases without end. */
    private static final Pattern WITHOUT_CASES =
            Pattern.compile("(?s)[\\x{1C80}-\\x{1C88}]|^\\[.*[\\x00-\\x{1C7F}]-\\\\?[\\x{1C80}-\\x{10FFFF}]");

    private UserPattern() {}

    /** Throws {@link IllegalArgumentException}, with a message for the author. */
    public static Pattern compile(String pattern) {
        if (pattern.length() > LONGEST || sizeOf(pattern) > LARGEST) {
            throw new IllegalArgumentException(
                    "it is too long, or repeats too much. Use + or *, and limit the length with maxLength.");
        }
        if (ignoresCase(pattern) && hasLetterWithoutCases(pattern)) {
            throw new IllegalArgumentException(
                    "it ignores case, and holds a letter from U+1C80 to U+1C88 or a range over those. Leave out (?i), or those letters.");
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

    public static boolean ignoresCase(String pattern) {
        return IGNORES_CASE.matcher(pattern).find();
    }

    /** A pattern that is as well or as badly formed, and in which no part ignores case. */
    public static String heedingCase(String pattern) {
        return IGNORES_CASE.matcher(pattern).replaceAll("(?s$1");
    }

    private static boolean hasLetterWithoutCases(String pattern) {
        String written = CODE.matcher(pattern).replaceAll(code -> {
            int letter = Integer.parseInt(code.group(1), 16);
            return letter > 0x7f && Character.isValidCodePoint(letter) ? Character.toString(letter) : "a";
        });
        for (var part = PART.matcher(written); part.find(); ) {
            if (WITHOUT_CASES.matcher(part.group()).find()) {
                return true;
            }
        }
        return false;
    }

    /** About the steps that matching can take for each character. */
    public static long sizeOf(String pattern) {
        var groupStarts = new ArrayDeque<Long>();
        long size = 0;
        long last = 0;
        for (var part = PART.matcher(pattern); size <= LARGEST && part.find(); ) {
            if (part.group(1) != null) {
                long more = last * Math.max(0, Long.parseLong(part.group(1)) - 1);
                size += more;
                last += more;
            } else if (NO_OPERAND.matches(part.group())) {
                size++;
            } else if (part.group().equals("(")) {
                groupStarts.push(size);
            } else if (part.group().equals(")")) {
                last = ++size - requireNonNullElse(groupStarts.poll(), 0L);
            } else {
                last = part.group().startsWith("\\Q") ? part.group().length() : 1;
                size += last;
            }
        }
        return size;
    }
}
