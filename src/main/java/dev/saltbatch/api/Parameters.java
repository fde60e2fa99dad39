package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Value;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads query parameters. An empty one counts as absent. */
final class Parameters {
    private static final int USUAL_PAGE = 100;
    private static final int LARGEST_PAGE = 1000;

    private Parameters() {}

    /** One parameter, to be read as a body's field would be. */
    static Value field(String name, @Nullable String value) {
        return new Value(name, value == null || value.isBlank() ? null : value);
    }

    static @Nullable String text(String name, @Nullable String value) {
        return field(name, value).text();
    }

    static int limit(@Nullable String value) {
        return field("limit", value).integer(1, LARGEST_PAGE).orElse(USUAL_PAGE);
    }

    /** The version or the id that a change insists on. An empty one is refused, since the change would be made without the check. */
    static OptionalInt condition(String name, @Nullable String value) {
        return new Value(name, value).integer(0, Integer.MAX_VALUE);
    }

    static @Nullable Jid batch(String name, @Nullable String value) {
        return text(name, value) == null ? null : BatchQueries.jid(requireNonNull(value));
    }

    /** The filters that the lists of batches and of rollouts share. */
    static BatchFilter batchFilter(
            Set<BatchState> states,
            @Nullable String fun,
            @Nullable String minion,
            @Nullable String master,
            @Nullable String name,
            @Nullable String createdBy,
            @Nullable String since,
            @Nullable String until,
            @Nullable String rollbackOf) {
        return new BatchFilter(
                states,
                Glob.of(text("fun", fun)),
                Glob.of(text("minion", minion)),
                text("master", master),
                text("name", name),
                Glob.of(text("created_by", createdBy)),
                time("since", since),
                time("until", until),
                false,
                batch("rollback_of", rollbackOf));
    }

    static <E extends Enum<E>> Set<E> states(Class<E> type, @Nullable String value) {
        return words("state", type, value);
    }

    /** Constants, separated by commas. */
    static <E extends Enum<E>> Set<E> words(String name, Class<E> type, @Nullable String value) {
        List<String> known = Text.words(type);
        return Stream.of(requireNonNullElse(value, "").split(",", -1))
                .filter(word -> !word.isBlank())
                .map(word -> Text.constant(type, field(name, word).choice("", known)))
                .collect(Collectors.toSet());
    }

    /** A date means that whole day in UTC, so for {@code until} its end. An offset's plus sign that was not encoded arrives as a space. */
    static @Nullable Instant time(String name, @Nullable String value) {
        if (value != null && !value.isBlank() && !value.matches("\\d{4}-\\d\\d-\\d\\d.*")) {
            throw new BadRequest(
                    name,
                    BadRequest.show(value)
                            + " is no date. Give one such as 2027-01-31, or a time such as 2027-01-31T22:00:00+01:00.");
        }
        String timeOfDay = name.equals("until") ? "T23:59:59.999999Z" : "T00:00:00Z";
        String time = requireNonNullElse(value, "")
                .replaceFirst("^\\d{4}-\\d\\d-\\d\\d$", "$0" + timeOfDay)
                .replaceFirst("(?<=:\\d\\d|\\.\\d{1,9}) (?=\\d\\d:?\\d\\d$)", "+");
        return field(name, time).instant();
    }
}
