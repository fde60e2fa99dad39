package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.setup.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field's value as it was sent, and the ways to read it. A null counts as absent. A request's record has a component of
 * this type where the field has several forms, or where its meaning depends on another.
 *
 * @param field as errors name it, such as {@code steps[1].fun}
 */
public record Value(String field, @Nullable Object json) {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})");
    private static final double LONGEST_SECONDS = Duration.ofDays(365).toSeconds();
    private static final int LARGEST_COUNT = 999_999_999;
    public static final int LONGEST_TEXT = 255;

    /** RFC 3339, and the offset without a colon that {@code date +%z} prints. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXXXX][XXXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    public boolean isGiven() {
        return json != null;
    }

    public BadRequest bad(String problem) {
        return new BadRequest(field, problem);
    }

    /** The same, beginning with the value. */
    BadRequest unfit(String problem) {
        return bad(BadRequest.show(json) + " " + problem);
    }

    public @Nullable String text() {
        if (json == null) {
            return null;
        }
        if (!(json instanceof String text) || text.length() > LONGEST_TEXT || !Text.isStorable(text)) {
            throw unfit("will not do. Give a text of at most " + LONGEST_TEXT + " characters.");
        }
        return text.isBlank() ? null : text.strip();
    }

    public String choice(String usual, List<String> choices) {
        String choice = requireNonNullElse(text(), usual).toLowerCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw unfit("is not known. Give one of: " + String.join(", ", choices) + ".");
        }
        return choice;
    }

    /** Seconds, or a text with units. Zero or more. */
    public Optional<Duration> duration() {
        double seconds = number();
        if (json instanceof String text && Double.isNaN(seconds)) {
            try {
                seconds = Durations.parse(text).toMillis() / 1000.0;
            } catch (IllegalArgumentException e) {
                throw unfit(String.valueOf(e.getMessage()));
            }
        }
        if (seconds > LONGEST_SECONDS) {
            throw unfit("is too long. Give at most a year.");
        }
        if (json != null && !(seconds >= 0)) {
            throw unfit("is not a duration. Give one such as 0.5, 90s or 2h, up to a year.");
        }
        return json == null ? Optional.empty() : Optional.of(Duration.ofMillis(Math.round(seconds * 1000)));
    }

    public OptionalInt integer(long least, long most) {
        double number = number();
        if (json != null && !(number >= least && number <= most && number == Math.rint(number))) {
            throw unfit("will not do. Give a whole number from " + least + " to " + most + ".");
        }
        return json == null ? OptionalInt.empty() : OptionalInt.of((int) number);
    }

    double decimal() {
        double number = json instanceof String text
                        && text.matches("[+-]?[\\d.]{1,20}[eE][+-]?\\d{1,2}")
                        && NUMBER.matcher(text.replaceFirst("[eE].*", "")).matches()
                ? Double.parseDouble(text)
                : number();
        if (!Double.isFinite(number)) {
            throw unfit("is not a number.");
        }
        return number;
    }

    private double number() {
        if (json instanceof Number number) {
            return number.doubleValue();
        }
        return json instanceof String text && NUMBER.matcher(text.strip()).matches()
                ? Double.parseDouble(text.strip())
                : Double.NaN;
    }

    /** False if it is absent. */
    public boolean flag() {
        String word = Objects.toString(json, "false").strip().toLowerCase(Locale.ROOT);
        if (!word.equals("true") && !word.equals("false")) {
            throw unfit("will not do. Give true or false.");
        }
        return word.equals("true");
    }

    public @Nullable Instant instant() {
        String text = text();
        try {
            return text == null
                    ? null
                    : OffsetDateTime.parse(text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T"), TIME)
                            .toInstant();
        } catch (DateTimeParseException e) {
            throw unfit("is not a time with its offset. Give one such as \"2027-01-31T22:00:00+01:00\".");
        }
    }

    private Optional<Share> asShare() {
        if (number() > LARGEST_COUNT) {
            throw unfit("is too large. Give at most " + LARGEST_COUNT + ".");
        }
        return Share.parse(String.valueOf(json));
    }

    /** A count or a percentage, which may be zero. */
    Share share() {
        return asShare()
                .orElseThrow(() -> unfit("will not do. Give a count of 0 or more, or a share such as \"10%\"."));
    }

    WindowSize size() {
        String remedy = " Give a count of 1 or more, or a share such as \"10%\".";
        Share share = asShare().orElseThrow(() -> unfit("is neither a whole count nor a share up to 100%." + remedy));
        if (share.amount().signum() == 0) {
            throw unfit("would never start a minion." + remedy);
        }
        return new WindowSize(share);
    }

    /** A single value counts as a list of one. */
    public List<?> list() {
        return json instanceof List<?> list ? list : Stream.ofNullable(json).toList();
    }

    /** The same, but a text is split at its commas. */
    List<?> split() {
        return json instanceof String text ? List.of(text.split(",", -1)) : list();
    }

    /** Minions' names, each once. */
    public List<MinionId> names() {
        Set<MinionId> names = new LinkedHashSet<>();
        for (Object item : split()) {
            String name = item == null ? "" : nameOf(item);
            if (name == null || !(name.isEmpty() || MinionId.isValid(name))) {
                throw new Value(field, item)
                        .unfit("is not a minion's name. Give texts of at most " + MinionId.MAX_LENGTH + " characters.");
            }
            if (!name.isEmpty()) {
                names.add(new MinionId(name));
            }
        }
        if (names.isEmpty()) {
            throw bad("the list names no minion. Give at least one name.");
        }
        return List.copyOf(names);
    }

    static @Nullable String nameOf(@Nullable Object json) {
        return json instanceof String || json instanceof Integer || json instanceof Long
                ? json.toString().strip()
                : null;
    }

    /** Empty if it is absent. Errors do not show the value, which may be secret. */
    public Map<String, ?> object() {
        if (!(requireNonNullElse(json, Map.of()) instanceof Map<?, ?> map)) {
            throw bad("must be an object, such as {\"key\": \"value\"}.");
        }
        var copy = new LinkedHashMap<String, Object>();
        map.forEach((key, item) -> copy.put(String.valueOf(key), item));
        return Collections.unmodifiableMap(copy);
    }

    /** Throws {@link BadRequest} if it would not reach Salt as it is. */
    public void requireCarried() {
        JsonValues.whyNotCarried(json).ifPresent(why -> {
            throw bad(why);
        });
    }

    /** Never the value, which may be secret. */
    @Override
    public String toString() {
        return field;
    }
}
