package dev.saltbatch.salt.format;

import java.util.function.LongConsumer;

/** Counts what a parser builds from one text, so that a small text cannot make it use much memory. */
public final class ParseLimit {
    private static final int VALUES_AT_A_TIME = 1024;

    private final int mostValues;
    private final int deepest;
    private final long mostCharacters;
    private final LongConsumer onValues;
    private long values;
    private long reported;
    private long characters;

    /** {@code onValues} is told of further values now and then, and may throw. */
    public ParseLimit(int mostValues, int deepest, long mostCharacters, LongConsumer onValues) {
        this.mostValues = mostValues;
        this.deepest = deepest;
        this.mostCharacters = mostCharacters;
        this.onValues = onValues;
    }

    /** For what a person has typed or saved. */
    public static ParseLimit usual() {
        return new ParseLimit(1_000_000, 200, 64 << 20, more -> {});
    }

    void count(long moreValues, long moreCharacters, int depth) {
        values += moreValues;
        characters += moreCharacters;
        if (depth > deepest) {
            throw new TooMuch(
                    "it is nested deeper than " + deepest + " levels. Simplify it, or raise saltbatch.limits.nesting.");
        }
        if (values > mostValues) {
            throw new TooMuch(
                    "it holds more than " + mostValues + " values. Send less, or raise saltbatch.limits.values.");
        }
        if (characters > mostCharacters) {
            throw new TooMuch(
                    "with its aliases written out it is longer than " + mostCharacters + " characters. Send less.");
        }
        if (values - reported >= VALUES_AT_A_TIME) {
            onValues.accept(values - reported);
            reported = values;
        }
    }
}
