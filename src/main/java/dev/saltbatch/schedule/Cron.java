package dev.saltbatch.schedule;

import dev.saltbatch.request.BadRequest;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.scheduling.support.CronExpression;

/**
 * The times of a crontab's line. Spring finds them, but reads some ranges and steps otherwise than cron does, so it is given
 * each field as a list of numbers.
 */
public final class Cron {
    private static final String EXAMPLE = "such as \"30 2 * * mon-fri\" or \"@daily\".";
    private static final Pattern RANGE = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/0*([1-9]\\d{0,3}))?");
    private static final Pattern NTH_WEEKDAY = Pattern.compile("(\\w+)#([1-5])|(\\w+?)#?L|L(\\d)");

    private static final Map<String, String> WORDS = Map.of(
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *",
            "@MONTHLY", "0 0 1 * *",
            "@WEEKLY", "0 0 * * 0",
            "@DAILY", "0 0 * * *",
            "@MIDNIGHT", "0 0 * * *",
            "@HOURLY", "0 * * * *");

    private enum Field {
        MINUTE("minute", 0, 59, ""),
        HOUR("hour", 0, 23, ""),
        DAY("day of the month", 1, 31, ""),
        MONTH("month", 1, 12, "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"),
        WEEKDAY("day of the week", 0, 7, "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY");

        final String title;
        final int least;
        final int most;
        final String names;

        Field(String title, int least, int most, String names) {
            this.title = title;
            this.least = least;
            this.most = most;
            this.names = names;
        }

        /** Sunday has two numbers. */
        int cycle() {
            return this == WEEKDAY ? 7 : most - least + 1;
        }
    }

    private final List<CronExpression> expressions;
    private final boolean onceADay;

    /** Throws {@link BadRequest}. */
    Cron(String typed) {
        String[] parts = partsOf(typed);
        List<String> lists = IntStream.range(0, parts.length)
                .mapToObj(at -> listOf(parts[at], Field.values()[at]))
                .toList();
        BinaryOperator<String> on =
                (day, weekday) -> String.join(" ", "0", lists.get(0), lists.get(1), day, lists.get(3), weekday);
        // If both kinds of day are given, cron fires on either. Spring wants both.
        boolean either = parts[2].matches("[^*?].*") && parts[4].matches("[^*?].*");
        expressions = (either
                        ? Stream.of(on.apply(lists.get(2), "*"), on.apply("*", lists.get(4)))
                        : Stream.of(on.apply(lists.get(2), lists.get(4))))
                .map(CronExpression::parse)
                .toList();
        onceADay = !(lists.get(0) + lists.get(1)).contains(",");
    }

    private static String[] partsOf(String typed) {
        String line = typed.toUpperCase(Locale.ROOT).replaceFirst("\\h#.*", "").strip();
        String[] parts = WORDS.getOrDefault(line, line).split("[\\h\\s]+", -1);
        if (parts[0].equals("@REBOOT")) {
            throw bad("@reboot is no time. Give one " + EXAMPLE);
        }
        if (parts[0].matches("(CRON_)?TZ=.*")) {
            throw bad("it begins with a time zone. Give that in zone.");
        }
        if (parts.length > 5 || (parts.length > 1 && WORDS.containsKey(parts[0]))) { // a command may hold a secret
            throw bad("it has more than the five fields of a time. Leave out the seconds, the year or the command.");
        }
        if (parts.length < 5) {
            throw bad(BadRequest.show(typed)
                    + " cannot be read. Give minute, hour, day of the month, month and day of the week, " + EXAMPLE);
        }
        return parts;
    }

    private static String listOf(String part, Field field) {
        return Stream.of(part.split(",", -1))
                .flatMap(item -> valuesOf(item, field))
                .distinct()
                .collect(Collectors.joining(","));
    }

    private static Stream<String> valuesOf(String item, Field field) {
        if (field == Field.DAY && item.matches("LW?|L-([1-9]|[12]\\d|30)|([1-9]|[12]\\d|3[01])W")) {
            return Stream.of(item);
        }
        Matcher nth = NTH_WEEKDAY.matcher(item);
        if (field == Field.WEEKDAY && nth.matches()) {
            String day = nth.group(nth.group(1) != null ? 1 : nth.group(3) != null ? 3 : 4);
            int number = numberOf(day, item, field);
            return Stream.of((number == 0 ? 7 : number) + (nth.group(2) == null ? "L" : "#" + nth.group(2)));
        }
        Matcher range = RANGE.matcher(item);
        if (!range.matches()) {
            throw unreadable(item, field);
        }
        int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
        int first = range.group(1) == null ? field.least : numberOf(range.group(1), item, field);
        int given = range.group(2) != null
                ? numberOf(range.group(2), item, field)
                : range.group(1) == null || range.group(3) != null ? field.most : first;
        int last = given < first ? given + field.cycle() : given;
        return IntStream.iterate(first, value -> value <= last, value -> value + step)
                .mapToObj(value -> String.valueOf((value - field.least) % field.cycle() + field.least));
    }

    private static int numberOf(String word, String item, Field field) {
        String[] names = field.names.split(" ", -1);
        int number = word.matches("\\d{1,4}")
                ? Integer.parseInt(word)
                : IntStream.range(0, names.length)
                        .filter(at -> word.length() >= 3 && names[at].startsWith(word))
                        .map(at -> at + field.least)
                        .findFirst()
                        .orElse(-1);
        if (number < field.least || number > field.most) {
            throw unreadable(item, field);
        }
        return number;
    }

    private static BadRequest unreadable(String item, Field field) {
        return bad(
                item.matches("H(\\W.*)?|.*~.*")
                        ? BadRequest.show(item) + " leaves the " + field.title + " to chance. Choose one."
                        : BadRequest.show(item) + " cannot be read as the " + field.title + ". Give values from "
                                + field.least + " to " + field.most + ", as in 1,3 or 1-5 or */2.");
    }

    private static BadRequest bad(String problem) {
        return new BadRequest("cron", problem);
    }

    boolean isOnceADay() {
        return onceADay;
    }

    Optional<LocalDateTime> after(LocalDateTime time) {
        return expressions.stream()
                .map(expression -> expression.next(time))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }
}
