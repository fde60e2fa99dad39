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
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.RolloutPlan;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.submission.Previews;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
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
        List<PoolJson> pools,

        @Schema(
                description =
                        "With phases or masters: each phase on each master. The other lists are then those of all together, or empty.")
        List<PhaseJson> phases) {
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

    /** The fields from {@code order} on are those of a batch's preview. */
    @Schema(name = "PreviewPhase")
    record PhaseJson(
            @Nullable String name,
            String master,
            String kind,
            String fun,
            boolean hasRollback,
            boolean approval,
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
        static PhaseJson of(RolloutPlan.Entry entry, RequestMask mask) {
            PlanJson own = PlanJson.of(entry.plan(), mask);
            Phase phase = entry.phase();
            return new PhaseJson(
                    phase.name(),
                    phase.master(),
                    Text.word(entry.kind()),
                    entry.plan().spec().fun(),
                    phase.hasRollback(),
                    phase.ownApproval(),
                    own.order,
                    own.down,
                    own.outsideSubset,
                    own.stages,
                    own.groups,
                    own.maxFailures,
                    own.expectedSeconds,
                    own.notes,
                    own.minionSteps,
                    own.windows,
                    own.windowsNeeded,
                    own.gates,
                    own.pools);
        }
    }

    static PlanJson of(RolloutPlan plan) {
        List<PhaseJson> phases = plan.phases().stream()
                .map(entry -> PhaseJson.of(entry, plan.mask()))
                .toList();
        Function<Function<PhaseJson, List<String>>, List<String>> ofAll =
                part -> phases.stream().map(part).flatMap(List::stream).toList();
        return new PlanJson(
                ofAll.apply(PhaseJson::order),
                ofAll.apply(PhaseJson::down),
                ofAll.apply(PhaseJson::outsideSubset),
                List.of(),
                List.of(),
                null,
                seconds(plan.expectedTime()),
                plan.notes(),
                List.of(),
                List.of(),
                null,
                List.of(),
                List.of(),
                phases);
    }

    private static @Nullable Double seconds(@Nullable Duration time) {
        return time == null ? null : time.toMillis() / 1000.0;
    }

    static PlanJson of(Previews.Preview preview) {
        return of(preview.plan(), preview.mask());
    }

    private static PlanJson of(Plan plan, RequestMask mask) {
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
                seconds(plan.expectedTime()),
                plan.notes(),
                plan.order().stream()
                        .limit(plan.spec().steps().size() > 1 ? MOST_LISTED : 0)
                        .map(minion -> stepsOf(plan.spec(), mask, minion))
                        .toList(),
                plan.windows(),
                plan.windowsNeeded(),
                GateJson.allOf(plan.gates()),
                plan.pools().groups().stream().map(PoolJson::of).toList(),
                List.of());
    }

    private static List<String> names(List<MinionId> minions) {
        return minions.stream().map(MinionId::value).toList();
    }
}
