package dev.saltbatch.calendar.ical;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.dmfs.rfc5545.DateTime;
import org.dmfs.rfc5545.recur.InvalidRecurrenceRuleException;
import org.dmfs.rfc5545.recur.RecurrenceRule;
import org.dmfs.rfc5545.recur.RecurrenceRuleIterator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** An {@code RRULE}. lib-recur follows it on a wall clock without a zone, so it needs none of the file's zones. */
final class Rule {
    private static final int LONGEST = 2000;
    private static final int STEPS_TO_BEGIN = 50;

    private final Line line;
    private final Time first;
    private final Map<String, String> parts = new LinkedHashMap<>();
    private final @Nullable Time until;

    Rule(Line line, Time first) {
        this.line = line;
        this.first = first;
        refuseIf(line.value().length() > LONGEST, "it is longer than " + LONGEST + " characters.");
        for (String part :
                line.value().toUpperCase(Locale.ROOT).replace(" ", "").split(";", -1)) {
            String[] pair = part.split("=", 2);
            if (!part.isEmpty() && !part.startsWith("X-")) {
                refuseIf(pair.length < 2, BadRequest.show(part) + " has no value.");
                refuseIf(parts.put(pair[0], pair[1]) != null, BadRequest.show(pair[0]) + " is given twice.");
            }
        }
        if (first.isDate()) { // as the standard says
            parts.keySet().removeAll(List.of("BYHOUR", "BYMINUTE", "BYSECOND"));
        }
        if (parts.containsKey("UNTIL")) {
            parts.remove("COUNT", "-1"); // some programs' word for no count
        }
        check();
        for (RulePart list : RulePart.values()) {
            try {
                parts.computeIfPresent(list.name(), (name, values) -> list.distinctValues(values));
            } catch (IllegalArgumentException e) {
                throw bad(String.valueOf(e.getMessage()));
            }
        }
        String last = parts.remove("UNTIL");
        until = last == null ? null : Time.read(line, last, isDate -> first.zone());
    }

    private void check() {
        refuseIf(
                !part("FREQ")
                                .matches(
                                        first.isDate()
                                                ? "DAILY|WEEKLY|MONTHLY|YEARLY"
                                                : "HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY")
                        || (part("BYMINUTE") + part("BYSECOND")).contains(","),
                "it must repeat hourly, daily, weekly, monthly or yearly, and at most once an hour.");
        for (String number : List.of("INTERVAL", "COUNT")) {
            refuseIf(
                    !parts.getOrDefault(number, "1").matches("0*[1-9]\\d{0,5}"),
                    number + " must be a whole number from 1 to 999999.");
        }
        refuseIf(!parts.getOrDefault("WKST", "MO").matches(RulePart.WEEKDAY), "WKST must be a day such as MO or SU.");
        refuseIf(!part("RSCALE").matches("|GREGORIAN"), "only the Gregorian calendar is supported.");
        refuseIf(
                part("FREQ").equals("YEARLY") && parts.containsKey("BYMONTHDAY") && !parts.containsKey("BYMONTH"),
                "some programs read it as once a year, and others as every month. Add BYMONTH.");
        // lib-recur would take the first week of the next year for it.
        refuseIf(part("BYWEEKNO").contains("53"), "week 53 is not supported. For the last week, give -1.");
    }

    private String part(String name) {
        return parts.getOrDefault(name, "");
    }

    private void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw bad(why);
        }
    }

    private BadRequest bad(String why) {
        return line.bad("the RRULE cannot be followed: " + why);
    }

    /** Outlook ends a series of whole days with a time in UTC. That never counts for a later day than it names. */
    boolean hasEndedBy(Time start) {
        if (until == null) {
            return false;
        }
        boolean onLaterDay = start.local().toLocalDate().isAfter(until.local().toLocalDate());
        if (until.isDate() || (start.isDate() && until.isAtMidnight())) {
            return onLaterDay;
        }
        return start.instant().isAfter(until.instant()) || (start.isDate() && onLaterDay);
    }

    /** Gives each start from the first up to {@code end}, in order. */
    void follow(Instant end, Allowance allowance, Consumer<Time> starts) {
        try {
            allowance.use(
                    STEPS_TO_BEGIN + (part("FREQ").equals("YEARLY") ? 366L : 31L) * (valuesIn("BYHOUR") - 1), line);
            RecurrenceRuleIterator dates = parsed().iterator(floating(first.local()));
            LocalDateTime before = first.local();
            while (dates.hasNext()) {
                Time next = first.at(LocalDateTime.ofEpochSecond(dates.nextMillis() / 1000, 0, ZoneOffset.UTC));
                allowance.use(Math.max(1, stepsBetween(before, next.local())), line);
                if (next.instant().isAfter(end) || hasEndedBy(next)) {
                    return;
                }
                starts.accept(next);
                before = next.local();
            }
        } catch (InvalidRecurrenceRuleException e) {
            throw bad(Text.clip(String.valueOf(e.getMessage()), 200) + ".");
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw bad("the dates that it names never come, or too seldom.");
        }
    }

    /** A lax reading would leave out the parts that are wrong, and so repeat more often. */
    private RecurrenceRule parsed() throws InvalidRecurrenceRuleException {
        return new RecurrenceRule(
                parts.entrySet().stream().map(Object::toString).collect(Collectors.joining(";")),
                RecurrenceRule.RfcMode.RFC5545_STRICT);
    }

    private static DateTime floating(LocalDateTime local) {
        return new DateTime(
                local.getYear(),
                local.getMonthValue() - 1,
                local.getDayOfMonth(),
                local.getHour(),
                local.getMinute(),
                local.getSecond());
    }

    /** About how many candidates were looked at. */
    private long stepsBetween(LocalDateTime one, LocalDateTime next) {
        boolean choosesAmongAll = parts.containsKey("BYSETPOS");
        ChronoUnit step = part("FREQ").equals("HOURLY") || (choosesAmongAll && parts.containsKey("BYHOUR"))
                ? ChronoUnit.HOURS
                : part("FREQ").equals("DAILY") || choosesAmongAll ? ChronoUnit.DAYS : ChronoUnit.MONTHS;
        int days = valuesIn("BYDAY") + valuesIn("BYMONTHDAY") + valuesIn("BYYEARDAY") + valuesIn("BYWEEKNO");
        return step.between(one, next) * (1 + days / 20);
    }

    /** A part that is absent has the one value of the first date. */
    private int valuesIn(String name) {
        return 1 + StringUtils.countOccurrencesOf(part(name), ",");
    }
}
