package dev.saltbatch.dashboard.definition;

import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.dashboard.Labels;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A calendar as the fields of its form. Each opening and each denial is a row, with fields such as {@code allow.0.from}. */
public record CalendarFields(Map<String, String> form) {
    private static final List<String> DAYS = List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
    private static final List<String> IN_ROW = List.of("from", "to", "comment");
    private static final Pattern OF_ROW = Pattern.compile("(allow|deny)\\[(\\d+)]\\.?(.*)");
    private static final int MOST_ROWS = 1100;

    /** Throws {@link BadRequest} if that calendar cannot be read. */
    static CalendarFields of(Stored stored) {
        Map<String, Object> fields = DefinitionTexts.fieldsOf(stored);
        var form = new HashMap<>(Map.of("name", stored.name(), "revision", stored.revision()));
        Stream.of("description", "zone", "summary")
                .forEach(field -> form.put(field, ParameterInput.lineOf(fields.get(field))));
        for (String list : List.of("allow", "deny")) {
            List<?> rows = new Fields(fields).get(list).list();
            form.put(list, Integer.toString(rows.size() + 1));
            for (int row = 0; row < rows.size(); row++) {
                for (String field : IN_ROW) {
                    form.put(
                            list + "." + row + "." + field,
                            ParameterInput.lineOf(((Map<?, ?>) rows.get(row)).get(field)));
                }
            }
        }
        List<CalendarDefinition.Weekly> openings =
                CalendarDefinition.read(fields).allowed();
        for (int row = 0; row < openings.size(); row++) {
            String prefix = "allow." + row + ".";
            form.put(prefix + "from", openings.get(row).from().toString());
            form.put(prefix + "to", openings.get(row).to().toString());
            openings.get(row).days().forEach(day -> form.put(prefix + DAYS.get(day.getValue() - 1), "on"));
        }
        form.put(
                fields.get("ical") != null ? "has_file" : "always",
                fields.get("ical") != null || openings.isEmpty() ? "on" : "");
        return new CalendarFields(Forms.filled(form));
    }

    public List<String> days() {
        return DAYS;
    }

    /** The numbers of the rows of {@code allow} or {@code deny}, with one more if the form's button has asked for that. */
    public List<Integer> rows(String list) {
        int count = new Fields(form).get(list).integer(1, MOST_ROWS).orElse(1);
        return IntStream.range(0, list.equals(form.get("add")) ? count + 1 : count)
                .boxed()
                .toList();
    }

    /** Those that are neither empty nor to be removed. */
    private List<Integer> filledRows(String list) {
        return rows(list).stream()
                .filter(row -> !form.containsKey(list + "." + row + ".remove")
                        && Stream.concat(IN_ROW.stream(), DAYS.stream())
                                .anyMatch(field -> form.containsKey(list + "." + row + "." + field)))
                .toList();
    }

    /** {@code file} is the text of the iCalendar file that it is to have. Throws {@link BadRequest}. */
    Map<String, Object> definition(@Nullable Object file) {
        var fields = new LinkedHashMap<>(Forms.only(form, "description", "zone"));
        for (String list : List.of("allow", "deny")) {
            List<Integer> rows = filledRows(list);
            if (!rows.isEmpty()) {
                fields.put(
                        list,
                        IntStream.range(0, rows.size())
                                .mapToObj(at -> entry(list, at, rows.get(at)))
                                .toList());
            }
        }
        if (file != null) {
            fields.putAll(Forms.only(form, "summary"));
            fields.put("ical", file);
        }
        if ((file != null || fields.containsKey("allow"))
                == form.containsKey("always")) { // a slip must not open it at all times
            throw new BadRequest(
                    "Openings",
                    "give some, or a file, or else tick “Open at all times”. It cannot have both that and openings.");
        }
        return fields;
    }

    private Map<String, Object> entry(String list, int place, int row) {
        String prefix = list + "." + row + ".";
        var entry = new LinkedHashMap<String, Object>();
        if (list.equals("allow")) {
            List<String> days =
                    DAYS.stream().filter(day -> form.containsKey(prefix + day)).toList();
            if (days.isEmpty()) {
                throw new BadRequest("allow[" + place + "].days", "tick at least one.");
            }
            entry.put("days", days);
        }
        IN_ROW.forEach(
                field -> Optional.ofNullable(form.get(prefix + field)).ifPresent(value -> entry.put(field, value)));
        return entry;
    }

    /** Names a row as the form does. */
    String message(Throwable error) {
        Matcher row = OF_ROW.matcher(error instanceof BadRequest bad ? bad.field() : "");
        return error instanceof BadRequest bad && row.matches()
                ? (row.group(1).equals("allow") ? "Opening " : "Closed days ")
                        + (filledRows(row.group(1)).get(Integer.parseInt(row.group(2))) + 1) + ", " + row.group(3)
                        + ": " + bad.problem()
                : Labels.message(error);
    }
}
