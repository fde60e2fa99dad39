package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job of a step, as the API shows it. A step with several executors has one for each. */
@Schema(name = "StepTitle")
record StepJson(
        String part,
        int step,
        @Nullable String name,
        String fun,
        @Nullable String runOn) {
    static StepJson of(StepTitle title) {
        return new StepJson(
                Text.word(title.place().part()),
                title.place().number(),
                title.name(),
                title.fun(),
                Objects.toString(title.place().executor(), null));
    }

    /** Without checks and conditions. */
    static List<StepJson> allOf(List<StepTitle> titles) {
        return titles.stream()
                .filter(title -> title.place().kind() == Place.Kind.JOB)
                .map(StepJson::of)
                .toList();
    }
}
