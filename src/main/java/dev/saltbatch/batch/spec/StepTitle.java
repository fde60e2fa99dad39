package dev.saltbatch.batch.spec;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What anybody may see of a job.
 *
 * @param fun its functions, with commas
 * @param place none only in titles that an older release stored
 */
public record StepTitle(
        @Nullable String name, String fun, @Nullable Place place) {
    public Place at() {
        return requireNonNull(place);
    }

    /** Such as {@code Rescue step 1} or {@code The condition of step 3}. */
    public String label() {
        String step = (at().part() == Place.Part.STEPS ? "" : Text.word(at().part()) + " ") + "step " + at().number();
        return switch (at().kind()) {
            case CHECK -> "The check before the steps";
            case ONLYIF, UNLESS -> "The " + Text.word(at().kind()) + " of " + step;
            case JOB -> step.substring(0, 1).toUpperCase(Locale.ROOT) + step.substring(1);
        };
    }

    @Override
    public String toString() {
        return (name == null ? fun : name + " (" + fun + ")")
                + (at().executor() == null ? "" : " on " + at().executor());
    }
}
