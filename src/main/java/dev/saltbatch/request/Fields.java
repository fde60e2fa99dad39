package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Typed access to one JSON object. A field that is null counts as absent. */
public final class Fields {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})");
    private static final double LONGEST_SECONDS = Duration.ofDays(365).toSeconds();
    private static final int LONGEST_TEXT = 255;

    /** RFC 3339, and the offset without a colon that {@code date +%z} prints. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXXXX][XXXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Map<?, ?> values;
    private final String prefix;

    /** Refuses any field that is not {@code known}. */
    public Fields(Map<?, ?> values, Collection<String> known, String prefix) {
        this.values = values;
        this.prefix = prefix;
        for (Object key : values.keySet()) {
            String name = String.valueOf(key);
            if (!known.contains(name)) {
                throw bad(Text.clip(name, 60), "no such field. " + Spelling.hint(name, known));
            }
        }
    }

    public BadRequest bad(String field, String problem) {
        return new BadRequest(prefix + field, problem);
    }

    BadRequest badValue(String field, String problem) {
        return bad(field, BadRequest.show(get(field)) + " " + problem);
    }

    public boolean has(String field) {
        return get(field) != null;
    }

    public @Nullable Object get(String field) {
        return values.get(field);
    }

    Object required(String field, String remedy) {
        Object value = get(field);
        if (value == null) {
            throw bad(field, "is missing. " + remedy);
        }
        return value;
    }

    public @Nullable String text(String field) {
        Object value = get(field);
        if (value == null) {
            return null;
        }
        if (!(value instanceof String text) || text.length() > LONGEST_TEXT || !Text.isStorable(text)) {
            throw badValue(field, "will not do. Give a text of at most " + LONGEST_TEXT + " characters.");
        }
        return text.isBlank() ? null : text.strip();
    }

    public String choice(String field, String usual, List<String> choices) {
        String choice = requireNonNullElse(text(field), usual).toLowerCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw badValue(field, "is not known. Give one of: " + String.join(", ", choices) + ".");
        }
        return choice;
    }

    /** Seconds, zero or more. */
    public Optional<Duration> duration(String field) {
        Object value = get(field);
        if (value == null) {
            return Optional.empty();
        }
        double seconds = number(value);
        if (!(seconds >= 0 && seconds <= LONGEST_SECONDS)) {
            throw badValue(field, "is not a duration. Give a number of seconds, such as 5 or 0.5, up to a year.");
        }
        return Optional.of(Duration.ofMillis(Math.round(seconds * 1000)));
    }

    /** A wait for minions: with none at all, no answer could come in time. */
    public Optional<Duration> timeout(String field) {
        Optional<Duration> duration = duration(field);
        if (duration.isPresent() && duration.get().toMillis() < 10) {
            throw badValue(field, "leaves no time to answer. Give 0.01 seconds or more, or leave the field out.");
        }
        return duration;
    }

    public OptionalInt integer(String field, int least, int most) {
        Object value = get(field);
        if (value == null) {
            return OptionalInt.empty();
        }
        double number = number(value);
        if (!(number >= least && number <= most && number == Math.rint(number))) {
            throw badValue(field, "will not do. Give a whole number from " + least + " to " + most + ".");
        }
        return OptionalInt.of((int) number);
    }

    @Nullable
    Double decimal(String field) {
        Object value = get(field);
        double number = value instanceof String text
                        && text.matches("[+-]?[\\d.]{1,20}[eE][+-]?\\d{1,2}")
                        && NUMBER.matcher(text.replaceFirst("[eE].*", "")).matches()
                ? Double.parseDouble(text)
                : value == null ? 0 : number(value);
        if (!Double.isFinite(number)) {
            throw badValue(field, "is not a number.");
        }
        return value == null ? null : number;
    }

    private static double number(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        return value instanceof String text && NUMBER.matcher(text.strip()).matches()
                ? Double.parseDouble(text.strip())
                : Double.NaN;
    }

    public boolean flag(String field, boolean usual) {
        String word =
                Objects.toString(get(field), Boolean.toString(usual)).strip().toLowerCase(Locale.ROOT);
        if (!word.equals("true") && !word.equals("false")) {
            throw badValue(field, "will not do. Give true or false.");
        }
        return word.equals("true");
    }

    public @Nullable Instant instant(String field) {
        String text = text(field);
        try {
            return text == null
                    ? null
                    : OffsetDateTime.parse(text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T"), TIME)
                            .toInstant();
        } catch (DateTimeParseException e) {
            throw badValue(field, "is not a time with its offset. Give one such as \"2027-01-31T22:00:00+01:00\".");
        }
    }

    /** A count or a percentage, which may be zero. */
    @Nullable
    Share share(String field) {
        return !has(field)
                ? null
                : Share.parse(String.valueOf(get(field)))
                        .orElseThrow(() ->
                                badValue(field, "will not do. Give a count of 0 or more, or a share such as \"10%\"."));
    }

    @Nullable
    public WindowSize size(String field) {
        return has(field) ? windowSize(field, get(field)) : null;
    }

    WindowSize windowSize(String field, @Nullable Object value) {
        String remedy = " Give a count of 1 or more, or a share such as \"10%\".";
        Share share = Share.parse(String.valueOf(value))
                .orElseThrow(() -> bad(
                        field, BadRequest.show(value) + " is neither a whole count nor a share up to 100%." + remedy));
        if (share.amount().signum() == 0) {
            throw bad(field, BadRequest.show(value) + " would never start a minion." + remedy);
        }
        return new WindowSize(share);
    }

    /** Errors do not show the value, which may be secret. */
    public Map<String, ?> object(String field) {
        Object value = get(field);
        if (value == null) {
            return Map.of();
        }
        if (!(value instanceof Map<?, ?> map)) {
            throw bad(field, "must be an object, such as {\"key\": \"value\"}.");
        }
        var copy = new LinkedHashMap<String, Object>();
        map.forEach((key, item) -> copy.put(String.valueOf(key), item));
        return Collections.unmodifiableMap(copy);
    }
}
