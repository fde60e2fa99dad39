package dev.saltbatch.api;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.Plan;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a preview. */
@Schema(name = "Preview")
record PlanJson(
        List<String> order,
        List<String> down,
        List<String> outsideSubset,
        List<Stage> stages,
        List<Group> groups,
        @Nullable Integer maxFailures,
        @Nullable Double expectedSeconds,
        List<String> notes) {

    @Schema(name = "PreviewStage")
    record Stage(int window, List<String> minions) {}

    @Schema(name = "PreviewGroup")
    record Group(@Nullable String name, List<String> minions) {}

    static PlanJson of(Plan plan) {
        return new PlanJson(
                names(plan.order()),
                names(plan.down()),
                names(plan.outsideSubset()),
                plan.stages().stream()
                        .map(stage -> new Stage(stage.window(), names(stage.minions())))
                        .toList(),
                plan.groups().stream()
                        .map(group -> new Group(group.name(), names(group.minions())))
                        .toList(),
                plan.maxFailures(),
                plan.expectedTime() == null ? null : plan.expectedTime().toMillis() / 1000.0,
                plan.notes());
    }

    private static List<String> names(List<MinionId> minions) {
        return minions.stream().map(MinionId::value).toList();
    }
}
