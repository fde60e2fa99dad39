package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of an {@code RRULE} that list values, with the bounds of the standard. lib-recur is given only values within them, each once. */
enum RulePart {
    BYSECOND(0, 60),
    BYMINUTE(0, 59),
    BYHOUR(0, 23),
    BYDAY(-53, 53),
    BYMONTHDAY(-31, 31),
    BYYEARDAY(-366, 366),
    BYWEEKNO(-53, 53),
    BYMONTH(1, 12),
    BYSETPOS(-366, 366);

    static final String WEEKDAY = "MO|TU|WE|TH|FR|SA|SU";
    private static final Pattern VALUE = Pattern.compile("([+-]?0*\\d{1,3})?(" + WEEKDAY + ")?");

    private final int least;
    private final int most;

    RulePart(int least, int most) {
        this.least = least;
        this.most = most;
    }

    /** Throws {@link IllegalArgumentException}, with a message for the author. */
    String distinctValues(String list) {
        return Stream.of(list.split(",", 0))
                .map(value -> plain(value).orElseThrow(() -> wrong(value)))
                .distinct()
                .collect(Collectors.joining(","));
    }

    private Optional<String> plain(String typed) {
        Matcher value = VALUE.matcher(typed);
        if (!value.matches() || (value.group(2) != null) != (this == BYDAY)) {
            return Optional.empty();
        }
        if (value.group(1) == null) {
            return Optional.ofNullable(value.group(2));
        }
        int number = Integer.parseInt(value.group(1));
        boolean fits = number >= least && number <= most && (number != 0 || least == 0);
        return fits ? Optional.of(number + (this == BYDAY ? value.group(2) : "")) : Optional.empty();
    }

    private IllegalArgumentException wrong(String value) {
        return new IllegalArgumentException(BadRequest.show(value) + " cannot stand in " + this + ". Give "
                + (this == BYDAY
                        ? "days such as MO, 2TU or -1FR."
                        : "numbers from " + least + " to " + most + (least < 0 ? ", without 0." : ".")));
    }
}
