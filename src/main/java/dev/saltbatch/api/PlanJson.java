package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.submission.Previews;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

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
        List<String> notes,
        List<MinionSteps> minionSteps,
        List<Window> windows,
        @Nullable Integer windowsNeeded,
        List<GateJson> gates,
        List<PoolJson> pools) {
    private static final int MOST_LISTED = 100;

    @Schema(name = "PreviewMinion")
    record MinionSteps(String id, List<Job> steps) {}

    /** {@code arguments} is given for a step with {@code run_on}, as the only kind whose arguments differ by minion. */
    @Schema(name = "PreviewStep")
    record Job(
            @JsonUnwrapped StepJson step,
            boolean conditional,
            @Nullable String arguments) {}

    private static MinionSteps stepsOf(BatchSpec spec, RequestMask mask, MinionId minion) {
        int first = spec.firstStepOf(minion);
        var jobs = new ArrayList<Job>();
        for (int job = 1; job <= spec.steps().size(); job++) {
            Place place = spec.placeOf(job);
            if (place.kind() == Place.Kind.JOB && (place.part() != Place.Part.STEPS || place.number() >= first)) {
                boolean conditional = spec.titles().stream()
                        .map(StepTitle::place)
                        .anyMatch(other -> other.isSameStep(place) && other.kind() != Place.Kind.JOB);
                Step step = spec.steps().get(job - 1);
                String arguments = place.executor() == null
                        ? null
                        : argumentsOf(Placeholders.fill(mask.over(step).call(), minion, Map.of()));
                jobs.add(new Job(StepJson.of(spec.titleOf(job)), conditional, arguments));
            }
        }
        return new MinionSteps(minion.value(), jobs);
    }

    private static String argumentsOf(Call call) {
        var fields = new TreeMap<String, Object>(Map.of("arg", call.arg(), "kwarg", call.kwarg()));
        return Text.clip(JsonMapper.shared().writeValueAsString(fields), 1000);
    }

    @Schema(name = "PreviewStage")
    record Stage(int window, List<String> minions) {}

    @Schema(name = "PreviewGroup")
    record Group(@Nullable String name, List<String> minions) {}

    @Schema(name = "PoolGroup")
    record PoolJson(
            String pool, @Nullable String group, int size, int maxUnavailable, List<String> unavailable, boolean full) {
        static PoolJson of(PoolGroup group) {
            List<MinionId> unavailable =
                    group.unavailable().stream().map(PoolMember::id).toList();
            return new PoolJson(
                    group.pool(), group.name(), group.size(), group.limit(), names(unavailable), group.isFull());
        }
    }

    static PlanJson of(Previews.Preview preview) {
        Plan plan = preview.plan();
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
                plan.notes(),
                plan.order().stream()
                        .limit(plan.spec().steps().size() > 1 ? MOST_LISTED : 0)
                        .map(minion -> stepsOf(plan.spec(), preview.mask(), minion))
                        .toList(),
                plan.windows(),
                plan.windowsNeeded(),
                GateJson.allOf(plan.gates()),
                plan.pools().groups().stream().map(PoolJson::of).toList());
    }

    private static List<String> names(List<MinionId> minions) {
        return minions.stream().map(MinionId::value).toList();
    }
}
