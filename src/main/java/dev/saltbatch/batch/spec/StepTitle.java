package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What anybody may see of a job.
 *
 * @param fun its functions, with commas
 */
public record StepTitle(@Nullable String name, String fun, Place place) {

    /** Such as {@code Rescue step 1} or {@code The condition of step 3}. */
    public String label() {
        String step =
                (place.part() == Place.Part.STEPS ? "" : Text.word(place.part()) + " ") + "step " + place.number();
        return switch (place.kind()) {
            case CHECK -> "The check before the steps";
            case ONLYIF, UNLESS -> "The " + Text.word(place.kind()) + " of " + step;
            case JOB -> step.substring(0, 1).toUpperCase(Locale.ROOT) + step.substring(1);
        };
    }

    @Override
    public String toString() {
        return (name == null ? fun : name + " (" + fun + ")")
                + (place.executor() == null ? "" : " on " + place.executor());
    }
}
