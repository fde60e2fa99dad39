package dev.saltbatch.template;

import dev.saltbatch.request.BadRequest;

/** Bounds the work of checking one set of values against their schemas. A value costs its length times the size of its schema. */
final class CheckAllowance {
    /** Enough for the longest value and the largest pattern. */
    private static final long MOST_STEPS = 60_000_000;

    private long steps;

    void use(long more, String field) {
        steps += more;
        if (steps > MOST_STEPS) {
            throw new BadRequest(
                    field,
                    "the parameters up to here take too long to check. Give shorter values, or make the schemas and their patterns smaller.");
        }
    }
}
