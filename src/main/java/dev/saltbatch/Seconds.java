package dev.saltbatch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** Reads a duration in the settings: seconds, as everywhere in Salt, or a number with a unit such as {@code 2m}. */
public final class Seconds {
    private Seconds() {}

    public static Duration parse(String setting, @Nullable String text, Duration usual) {
        if (text == null || text.isBlank()) {
            return usual;
        }
        try {
            Duration duration = text.strip().matches("[\\d.]+")
                    ? Duration.ofMillis(Math.round(Double.parseDouble(text) * 1000))
                    : DurationStyle.detectAndParse(text.strip());
            if (duration.toMillis() > 0) {
                return duration;
            }
        } catch (IllegalArgumentException notADuration) {
            // reported below
        }
        throw new SetupException(
                setting + ": \"" + text + "\" is not a duration. Give seconds above 0, such as 30 or 0.5.");
    }
}
