package dev.saltbatch.batch.request;

import dev.saltbatch.batch.Call;
import dev.saltbatch.batch.Step;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the job: a function, its arguments and its limits. */
final class StepReader {
    static final List<String> FIELDS = List.of("fun", "arg", "kwarg", "job_timeout");
    private static final Pattern FUNCTION = Pattern.compile("[\\w-]{1,100}(\\.[\\w-]{1,100}){1,3}");

    private StepReader() {}

    static List<Step> read(Fields fields) {
        return List.of(new Step(call(fields), fields.timeout("job_timeout").orElse(null)));
    }

    private static Call call(Fields fields) {
        Object fun = fields.required("fun", "Give a Salt function, such as \"state.apply\".");
        Object given = fields.get("arg");
        List<?> arg = given == null ? List.of() : given instanceof List<?> list ? list : List.of(given);
        Map<String, ?> kwarg = fields.object("kwarg");
        if (!(fun instanceof List<?> functions)) {
            return new Call(List.of(function(fields, fun)), false, arg, kwarg);
        }
        if (functions.isEmpty()) {
            throw fields.bad("fun", "the list names no function. Give at least one.");
        }
        if (arg.isEmpty()) {
            arg = Collections.nCopies(functions.size(), List.of());
        }
        if (!kwarg.isEmpty() || arg.size() != functions.size() || !arg.stream().allMatch(List.class::isInstance)) {
            throw fields.bad("arg", "with a list in fun, give one list of arguments for each function, and no kwarg.");
        }
        return new Call(functions.stream().map(item -> function(fields, item)).toList(), true, arg, kwarg);
    }

    /** Shows only the first word of a wrong name: people paste a whole command line here, arguments and all. */
    private static String function(Fields fields, @Nullable Object value) {
        if (value instanceof String name && FUNCTION.matcher(name.strip()).matches()) {
            return name.strip();
        }
        Object shown = value instanceof String text ? text.strip().replaceFirst("(?s)\\s.*", " …") : value;
        throw fields.bad(
                "fun",
                BadRequest.show(shown) + " is not a Salt function. Give module.function, such as"
                        + " \"state.apply\", and put its arguments in arg.");
    }
}
