package dev.saltbatch.batch.spec;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an operator has changed on a live batch. A part that is null stays as it was. */
public record Tuning(
        @Nullable WindowSize window,
        @Nullable Duration delay,
        @Nullable Duration rest,
        @Nullable Share maxFailures,
        @Nullable Instant notAfter) {
    public static final Tuning NONE = new Tuning(null, null, null, null, null);

    /** What the request has. */
    public static Tuning of(BatchSpec spec) {
        Pacing pacing = spec.pacing();
        return new Tuning(
                pacing.window(),
                pacing.delay(),
                pacing.rest(),
                spec.controls().failures().most(),
                spec.controls().notAfter());
    }

    public Tuning over(Tuning earlier) {
        return new Tuning(
                window != null ? window : earlier.window,
                delay != null ? delay : earlier.delay,
                rest != null ? rest : earlier.rest,
                maxFailures != null ? maxFailures : earlier.maxFailures,
                notAfter != null ? notAfter : earlier.notAfter);
    }

    public Pacing over(Pacing asked) {
        return new Pacing(
                requireNonNullElse(window, asked.window()),
                requireNonNullElse(delay, asked.delay()),
                requireNonNullElse(rest, asked.rest()));
    }

    /** The changed parts, as a request's fields. */
    public Map<String, String> asFields() {
        var fields = new LinkedHashMap<String, String>();
        if (window != null) {
            fields.put("batch", window.toString());
        }
        if (delay != null) {
            fields.put("batch_delay", Text.inSeconds(delay));
        }
        if (rest != null) {
            fields.put("batch_wait", Text.inSeconds(rest));
        }
        if (maxFailures != null) {
            fields.put("max_failures", maxFailures.toString());
        }
        if (notAfter != null) {
            fields.put("not_after", notAfter.toString());
        }
        return fields;
    }

    public @Nullable Instant notAfterOver(Controls asked) {
        return notAfter != null ? notAfter : asked.notAfter();
    }
}
