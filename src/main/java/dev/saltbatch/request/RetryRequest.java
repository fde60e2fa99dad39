package dev.saltbatch.request;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the request for a new batch over some minions of a finished one. */
public final class RetryRequest {
    private static final Set<MinionState> USUAL = EnumSet.of(MinionState.FAILED, MinionState.DOWN, MinionState.SKIPPED);
    private static final List<String> ENDS = List.of("failed", "down", "skipped", "timed_out", "succeeded");

    /** With these types the master's list is exact. With the others, only the minions know whether they match. */
    private static final Set<String> BY_NAME = Set.of("glob", "pcre", Target.LIST);

    private RetryRequest() {}

    /** Reads {@code states}. Timed-out minions may have run, so they go only when named. */
    public static Set<MinionState> states(Fields body) {
        Object given = body.get("states");
        if (given == null) {
            return USUAL;
        }
        List<?> words = given instanceof List<?> list ? list : List.of(given);
        if (words.isEmpty() || !words.stream().allMatch(word -> word != null && ENDS.contains(word))) {
            throw body.bad("states", "give a list of one or more of: " + String.join(", ", ENDS) + ".");
        }
        return words.stream()
                .map(word -> Text.constant(MinionState.class, word.toString()))
                .collect(Collectors.toSet());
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

    /** Empty if nobody is chosen. */
    public static Optional<Map<String, ?>> of(
            Map<String, ?> original, StoredBatch batch, Set<MinionId> chosen, Instant now) {
        BatchSpec spec = batch.spec();
        if (chosen.isEmpty()) {
            return Optional.empty();
        }
        Stream<MinionId> ordered =
                spec.target().isList() ? spec.target().names().stream().filter(chosen::contains) : chosen.stream();
        List<String> names = ordered.map(MinionId::value).toList();

        var request = new LinkedHashMap<String, Object>(original);
        request.keySet().removeAll(List.of("count_as_down", "from_step", "start_by"));
        List<MinionRecord> rows = batch.minions().stream()
                .filter(minion -> chosen.contains(minion.id()))
                .toList();
        if (BY_NAME.contains(spec.target().type())
                && rows.stream().noneMatch(minion -> minion.hasReason(Reason.Code.NOT_IN_TARGET))) {
            request.keySet().removeAll(List.of("expr_form", "limit_to"));
            request.putAll(Map.of("tgt", names, "tgt_type", Target.LIST));
        } else {
            request.put("limit_to", names);
        }
        if (hasChosenSubset(batch)) {
            request.remove("subset");
        }
        if (rows.stream().allMatch(minion -> minion.group() == null && minion.state() != MinionState.DOWN)
                && batch.minions().stream().anyMatch(minion -> minion.group() != null)) {
            request.remove("group_order"); // with no grain among them, it would look mistyped
        }
        if (spec.hasFirstRules() && changesMinions(spec)) {
            request.put("dry_run", false); // it ran for real, and could not say so
        }
        if (spec.controls().maxDown() != null) { // a share of the few that are retried would come to nothing
            request.put(
                    "max_down",
                    spec.controls().maxDown().outOf(batch.status().counts().targeted()));
        }
        applyTuning(request, batch);
        Instant notAfter = batch.status().checkpoint().controls().tuning().notAfterOver(spec.controls());
        if (notAfter != null && !now.isBefore(notAfter)) {
            request.remove("not_after");
        }
        return Optional.of(request);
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
    private static void applyTuning(Map<String, Object> request, StoredBatch batch) {
        Tuning tuning = batch.status().checkpoint().controls().tuning();
        request.putAll(tuning.asFields());
        if (tuning.window() != null) {
            request.put(
                    "batch",
                    Stream.concat(batch.spec().controls().stages().stream(), Stream.of(tuning.window()))
                            .map(WindowSize::toString)
                            .toList());
        }
        if (tuning.maxFailures() != null) {
            request.remove("failhard");
        }
    }

    /** The request with {@code from_step}. For {@code failed}, a minion that never began starts where it would have. */
    public static Map<String, ?> from(
            @Nullable Object step, Map<String, ?> retry, StoredBatch batch, Set<MinionId> chosen) {
        if (step == null) {
            return retry;
        }
        var request = new LinkedHashMap<String, Object>(retry);
        request.put(
                "from_step",
                !step.equals("failed")
                        ? step
                        : batch.minions().stream()
                                .filter(minion -> chosen.contains(minion.id()))
                                .collect(Collectors.toMap(
                                        minion -> minion.id().value(),
                                        minion -> failedStep(batch.spec(), minion),
                                        (one, other) -> one,
                                        TreeMap::new)));
        return request;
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
                                .map(StepTitle::at)
                                .filter(at -> at.part() == Place.Part.STEPS)
                                .mapToInt(Place::number)
                                .max()
                                .orElseThrow();
    }
}
