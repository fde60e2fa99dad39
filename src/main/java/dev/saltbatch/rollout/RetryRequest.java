package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks for a new batch over some minions of a finished one, and makes that batch's request. */
public record RetryRequest(
        Fields sent,
        @Nullable List<End> states,

        @Schema(description = "Only the minions that ended as this one did.") @Nullable
        String like,

        @Schema(
                description = "A step's name or number, or failed.",
                anyOf = {String.class, Integer.class})
        @Nullable
        Object fromStep,

        @Nullable Instant notBefore,
        @Nullable Instant notAfter,

        @Schema(description = "Another calendar. An empty text means none.") @Nullable
        String calendar,

        @Schema(implementation = SaltUser.Login.class) Value credentials,
        @Nullable String comment) {
    enum End {
        FAILED,
        DOWN,
        SKIPPED,
        TIMED_OUT,
        SUCCEEDED
    }

    /** With these types the master's list is exact. With the others, only the minions know whether they match. */
    private static final Set<String> BY_NAME = Set.of("glob", "pcre", Target.LIST);

    /** Timed-out minions may have run, so they go only when named. */
    public Set<MinionState> minionStates() {
        if (states == null) {
            return like != null
                    ? EnumSet.allOf(MinionState.class)
                    : EnumSet.of(MinionState.FAILED, MinionState.DOWN, MinionState.SKIPPED);
        }
        return states.stream().map(end -> MinionState.valueOf(end.name())).collect(Collectors.toSet());
    }

    /** The minions in those states, but for those that a subset left out. */
    public static Set<MinionId> chosen(StoredBatch batch, Set<MinionState> states) {
        return batch.minions().stream()
                .filter(minion ->
                        states.contains(minion.state()) && !(hasChosenSubset(batch) && isOutsideSubset(minion)))
                .map(MinionRecord::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean hasChosenSubset(StoredBatch batch) {
        return batch.spec().controls().subset() != null
                && (batch.status().checkpoint().answered() > 0
                        || batch.minions().stream().anyMatch(minion -> minion.hasReason(Reason.Code.SUBSET)));
    }

    public BatchRequest of(BatchRequest original, StoredBatch batch, Set<MinionId> chosen, Instant now) {
        BatchSpec spec = batch.spec();
        Stream<MinionId> ordered =
                spec.target().isList() ? spec.target().names().stream().filter(chosen::contains) : chosen.stream();
        List<String> names = ordered.map(MinionId::value).toList();

        var changes = new LinkedHashMap<String, @Nullable Object>();
        List<MinionRecord> rows = batch.minions().stream()
                .filter(minion -> chosen.contains(minion.id()))
                .toList();
        if (BY_NAME.contains(spec.target().type())
                && rows.stream().noneMatch(minion -> minion.hasReason(Reason.Code.NOT_IN_TARGET))) {
            changes.put("expr_form", null);
            changes.put("limit_to", null);
            changes.putAll(Map.of("tgt", names, "tgt_type", Target.LIST));
        } else {
            changes.put("limit_to", names);
        }
        if (hasChosenSubset(batch)) {
            changes.put("subset", null);
        }
        if (rows.stream().allMatch(minion -> minion.group() == null && minion.state() != MinionState.DOWN)
                && batch.minions().stream().anyMatch(minion -> minion.group() != null)) {
            changes.put("group_order", null); // with no grain among them, it would look mistyped
        }
        if (spec.hasFirstRules() && changesMinions(spec)) {
            changes.put("dry_run", false); // it ran for real, and could not say so
        }
        if (spec.controls().maxDown() != null) { // a share of the few that are retried would come to nothing
            int targeted = batch.status().counts().targeted();
            changes.put("max_down", spec.controls().maxDown().outOf(targeted));
        }
        applyTuning(changes, batch);
        Instant end = batch.status().checkpoint().controls().tuning().notAfterOver(spec.controls());
        if (end != null && !now.isBefore(end)) {
            changes.put("not_after", null);
        }
        changes.put("from_step", "failed".equals(fromStep) ? failedSteps(spec, rows) : fromStep);
        Stream.of("not_before", "not_after", "calendar")
                .filter(sent::has)
                .forEach(field -> changes.put(field, sent.get(field).json()));
        if (sent.has("calendar") && calendar == null) {
            changes.put("calendar", null);
            changes.put("reserve", null);
        }
        return original.keptBy(Field.KeptBy.RETRY, changes);
    }

    private static boolean changesMinions(BatchSpec spec) {
        return IntStream.rangeClosed(1, spec.steps().size()).anyMatch(job -> {
            Place place = spec.placeOf(job);
            return place.isWork()
                    && place.runOn() == null
                    && !spec.steps().get(job - 1).call().isDryRun();
        });
    }

    /** A minion that was down at the ping had no chance of being chosen. */
    private static boolean isOutsideSubset(MinionRecord minion) {
        Reason reason = minion.reason();
        return reason != null
                && (reason.code() == Reason.Code.SUBSET
                        || (minion.state() == MinionState.DOWN && reason.code() != Reason.Code.LOST));
    }

    /** An operator's last word counts: a window made smaller stays so. */
    private static void applyTuning(Map<String, @Nullable Object> changes, StoredBatch batch) {
        Tuning tuning = batch.status().checkpoint().controls().tuning();
        changes.putAll(tuning.asFields());
        if (tuning.window() != null) {
            Stream<WindowSize> sizes =
                    Stream.concat(batch.spec().controls().stages().stream(), Stream.of(tuning.window()));
            changes.put("batch", sizes.map(WindowSize::toString).toList());
        }
        if (tuning.maxFailures() != null) {
            changes.put("failhard", null);
        }
    }

    /** A minion that never began starts where it would have. */
    private static Map<String, Integer> failedSteps(BatchSpec spec, List<MinionRecord> minions) {
        var steps = new TreeMap<String, Integer>();
        minions.forEach(minion -> steps.put(minion.id().value(), failedStep(spec, minion)));
        return steps;
    }

    private static int failedStep(BatchSpec spec, MinionRecord minion) {
        Place place = minion.work() == null ? null : spec.placeOf(minion.work().step());
        if (place == null || place.kind() == Place.Kind.CHECK || minion.state() == MinionState.SUCCEEDED) {
            return spec.firstStepOf(minion.id());
        }
        return place.part() == Place.Part.STEPS
                ? place.number()
                : 1
                        + spec.titles().stream()
                                .map(StepTitle::place)
                                .filter(at -> at.part() == Place.Part.STEPS)
                                .mapToInt(Place::number)
                                .max()
                                .orElseThrow();
    }
}
