package dev.saltbatch.calendar.ical;

/** Bounds the work on one file's rules, which are followed from their first day on. */
final class Allowance {
    /** Enough for a thousand daily events, each since twenty-five years ago. */
    private static final long MOST_STEPS = 10_000_000;

    private long steps;

    void use(long more, Line rule) {
        steps += more;
        if (steps > MOST_STEPS) {
            throw rule.bad("the rules up to here repeat too often, or since too long ago."
                    + " Choose events with summary, or let the series begin later.");
        }
    }
}
