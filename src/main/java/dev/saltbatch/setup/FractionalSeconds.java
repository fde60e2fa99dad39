package dev.saltbatch.setup;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBinding;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.stereotype.Component;

/** Reads a setting in seconds as a request's are read: with a fraction, such as {@code 0.5}, or with units. */
@Component
@ConfigurationPropertiesBinding
public final class FractionalSeconds implements ConditionalGenericConverter {
    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(
                new ConvertiblePair(String.class, Duration.class), new ConvertiblePair(Number.class, Duration.class));
    }

    @Override
    public boolean matches(TypeDescriptor source, TypeDescriptor target) {
        DurationUnit unit = target.getAnnotation(DurationUnit.class);
        return unit != null && unit.value() == ChronoUnit.SECONDS;
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, TypeDescriptor source, TypeDescriptor target) {
        return parse(Objects.toString(value, ""));
    }

    /** A blank value counts as not set. */
    public static @Nullable Duration parse(String value) {
        try {
            return value.isBlank() ? null : Durations.parse(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("\"" + value + "\" " + e.getMessage());
        }
    }

    /** The setting's value, which must be above 0, or {@code usual} if it is not set. */
    public static Duration positive(String setting, @Nullable Duration given, Duration usual) {
        if (given != null && given.toMillis() <= 0) {
            throw new SetupException(setting + " must be above 0. Give seconds, such as 30 or 0.5.");
        }
        return requireNonNullElse(given, usual);
    }
}
