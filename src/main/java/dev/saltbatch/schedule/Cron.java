package dev.saltbatch.schedule;

import dev.saltbatch.request.BadRequest;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAdjuster;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The times of a crontab's line. Spring's reader takes some ranges and steps otherwise than cron does, and never gets past {@code L-28}. */
public final class Cron {
    private static final String EXAMPLE = "such as \"30 2 * * mon-fri\" or \"@daily\".";
    private static final Pattern RANGE = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/([1-9]\\d{0,3}))?");
    private static final Pattern NTH_WEEKDAY = Pattern.compile("(\\w+)#([1-5])|(\\w+?)#?L|L(\\d)");

    private static final Pattern OF_MONTH = Pattern.compile("(L)(?:-([1-9]|[12]\\d|30))?|(L|[1-9]|[12]\\d|3[01])W");

    /** A leap day can take forty years to fall on one weekday again. */
    private static final int MOST_YEARS = 41;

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

    private final List<LocalTime> times;
    private final Predicate<LocalDate> days;

    /** Throws {@link BadRequest}. */
    Cron(String typed) {
        String[] parts = partsOf(typed);
        List<Integer> minutes = numbersOf(parts[0], Field.MINUTE);
        times = numbersOf(parts[1], Field.HOUR).stream()
                .flatMap(hour -> minutes.stream().map(minute -> LocalTime.of(hour, minute)))
                .toList();
        Predicate<LocalDate> ofMonth = anyOf(parts[2], Cron::daysOfMonth);
        List<Integer> months = numbersOf(parts[3], Field.MONTH);
        Predicate<LocalDate> ofWeek = anyOf(parts[4], Cron::daysOfWeek);
        boolean either = parts[2].matches("[^*?].*") && parts[4].matches("[^*?].*");
        Predicate<LocalDate> inMonth = day -> months.contains(day.getMonthValue());
        days = inMonth.and(either ? ofMonth.or(ofWeek) : ofMonth.and(ofWeek));
    }

    private static String[] partsOf(String typed) {

        String line = typed.toUpperCase(Locale.ROOT)
                .replaceFirst("\\h#(?!\\d).*", "")
                .replaceAll("\\b0+(?=\\d)", "")
                .strip();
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

    private static Stream<String> itemsOf(String part) {
        return Stream.of(part.split(",", -1)).distinct();
    }

    /** In order. */
    private static List<Integer> numbersOf(String part, Field field) {
        return itemsOf(part)
                .flatMap(item -> rangeOf(item, field))
                .distinct()
                .sorted()
                .toList();
    }

    private static Predicate<LocalDate> anyOf(String part, Function<String, Predicate<LocalDate>> read) {
        List<Predicate<LocalDate>> items = itemsOf(part).map(read).toList();
        return day -> items.stream().anyMatch(item -> item.test(day));
    }

    private static Predicate<LocalDate> daysOfMonth(String item) {
        Matcher special = OF_MONTH.matcher(item);
        if (!special.matches()) {
            List<Integer> numbers = numbersOf(item, Field.DAY);
            return day -> numbers.contains(day.getDayOfMonth());
        }
        if (special.group(1) != null) {
            int beforeLast = special.group(2) == null ? 0 : Integer.parseInt(special.group(2));
            return day -> day.getDayOfMonth() == day.lengthOfMonth() - beforeLast;
        }
        String near = special.group(3);
        return day -> isWorkdayNearest(day, near.equals("L") ? day.lengthOfMonth() : Integer.parseInt(near));
    }

    /** Within the month. */
    private static boolean isWorkdayNearest(LocalDate day, int number) {
        return number <= day.lengthOfMonth()
                && day.getDayOfMonth()
                        == number
                                + switch (day.withDayOfMonth(number).getDayOfWeek()) {
                                    case SATURDAY -> number == 1 ? 2 : -1;
                                    case SUNDAY -> number == day.lengthOfMonth() ? -2 : 1;
                                    default -> 0;
                                };
    }

    private static Predicate<LocalDate> daysOfWeek(String item) {
        Matcher nth = NTH_WEEKDAY.matcher(item);
        if (!nth.matches()) {
            List<Integer> numbers = numbersOf(item, Field.WEEKDAY);
            return day -> numbers.contains(day.getDayOfWeek().getValue() % 7);
        }
        String name = nth.group(nth.group(1) != null ? 1 : nth.group(3) != null ? 3 : 4);
        TemporalAdjuster inMonth = TemporalAdjusters.dayOfWeekInMonth(
                nth.group(2) == null ? -1 : Integer.parseInt(nth.group(2)),
                DayOfWeek.SUNDAY.plus(numberOf(name, item, Field.WEEKDAY)));
        return day -> day.equals(day.with(inMonth));
    }

    private static Stream<Integer> rangeOf(String item, Field field) {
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
                .mapToObj(value -> (value - field.least) % field.cycle() + field.least);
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
        return times.size() == 1;
    }

    Optional<LocalDateTime> after(LocalDateTime time) {
        LocalDate today = time.toLocalDate();
        return today.datesUntil(today.plusYears(MOST_YEARS))
                .filter(days)
                .flatMap(day -> times.stream().map(day::atTime))
                .filter(time::isBefore)
                .findFirst();
    }
}
