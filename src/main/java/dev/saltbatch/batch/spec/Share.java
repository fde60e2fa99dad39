package dev.saltbatch.batch.spec;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of minions: a count, or a percentage of those that answered the ping. */
public record Share(BigDecimal amount, boolean percent) {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final Pattern COUNT = Pattern.compile("\\+?(\\d{1,9})(?:\\.0{1,9})?");
    private static final String DECIMAL = "(\\d{1,9}(?:\\.\\d{1,9})?|\\.\\d{1,9})";
    private static final Pattern PERCENT = Pattern.compile(DECIMAL + " *%|% *" + DECIMAL);

    public Share {
        if (amount.signum() < 0 || (percent && amount.compareTo(HUNDRED) > 0)) {
            throw new IllegalArgumentException("A share is 0 or more, and at most 100%.");
        }
    }

    public static Share of(int count) {
        return new Share(BigDecimal.valueOf(count), false);
    }

    /** Reads {@code 3}, {@code 10%}, {@code %10} or {@code 2.5%}. */
    public static Optional<Share> parse(String text) {
        Matcher count = COUNT.matcher(text.strip());
        if (count.matches()) {
            return Optional.of(new Share(new BigDecimal(count.group(1)), false));
        }
        Matcher share = PERCENT.matcher(text.strip());
        if (!share.matches()) {
            return Optional.empty();
        }
        var amount = new BigDecimal(requireNonNullElse(share.group(1), share.group(2)));
        return amount.compareTo(HUNDRED) > 0 ? Optional.empty() : Optional.of(new Share(amount, true));
    }

    /** Exact and rounded down: 29% of 100 is 29. */
    public int outOf(int minions) {
        return outOf(minions, RoundingMode.DOWN);
    }

    public int roundedUpOutOf(int minions) {
        return outOf(minions, RoundingMode.UP);
    }

    private int outOf(int minions, RoundingMode rounding) {
        return percent
                ? amount.multiply(BigDecimal.valueOf(minions))
                        .divide(HUNDRED, 0, rounding)
                        .intValue()
                : amount.intValue();
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}
