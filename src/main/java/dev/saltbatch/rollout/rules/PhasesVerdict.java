package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.setup.SetupException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a rollout with phases or masters has ended. It follows from the standings, so a late return can still correct it. */
record PhasesVerdict(StoredPhases stored, List<PhaseProgress> phases) {
    private static final int MOST_NAMED = 10;
    private static final int MOST_MINIONS_NAMED = 3;

    RolloutVerdict of(Round round) {
        Reason stop = round.stop();
        boolean hasUndoneNothing =
                stored.batches().stream().skip(round.asked().after()).noneMatch(RolloutBatch::hasRunAnybody);
        if (round.before() != null && hasUndoneNothing && stop != null && stop.code() == Reason.Code.CANCELLED) {
            return of(round.before());
        }
        return round.undoes() ? ofRollback(round) : ofChange(stop);
    }

    private RolloutVerdict ofChange(@Nullable Reason stop) {
        Map<Standing, Integer> counts = Standing.sum(phases.stream().map(PhaseProgress::counts));
        int failures = Standing.count(counts, Standing.FAILURES);
        int behind = Standing.count(counts, Standing.BEHIND);
        Reason gate = stop != null && stop.code() == Reason.Code.GATE_FAILED
                ? stop
                : RolloutVerdict.failedGate(stored.batches());
        boolean isThrough = phases.stream().allMatch(phase -> phase.hasBegun() && phase.obstacle() == null);
        if (isThrough && failures + behind == 0 && gate == null) {
            return ofSuccess(counts);
        }
        String left =
                naming(phase -> phase.obstacle() != null && phase.obstacle().code() == Reason.Code.MINIONS_LEFT)
                                .map(names -> " Cut short: " + names + ".")
                                .orElse("")
                        + naming(phase -> !phase.hasBegun())
                                .map(names -> " Not begun: " + names + ".")
                                .orElse("");
        if (stop != null && !(isThrough && stop.code() == Reason.Code.REPLACED)) {
            return new RolloutVerdict(
                    stop.code() == Reason.Code.CANCELLED ? RolloutState.CANCELLED : RolloutState.FAILED,
                    stop.code().because(stop.text() + left));
        }
        if (gate != null) {
            return new RolloutVerdict(RolloutState.FAILED, gate);
        }
        if (failures > 0) {
            String where = naming(phase -> Standing.count(phase.counts(), Standing.FAILURES) > 0)
                    .orElseThrow();
            return new RolloutVerdict(
                    RolloutState.FAILED,
                    Reason.Code.MINIONS_FAILED.because(
                            Text.minions(failures) + " failed or timed out, in " + where + "." + left));
        }
        if (!isThrough) {
            return new RolloutVerdict(
                    RolloutState.FAILED,
                    Reason.Code.MINIONS_LEFT.because(
                            "Some minions do not have the change. A retry takes them." + left));
        }
        String where = naming(phase -> Standing.count(phase.counts(), Standing.BEHIND) > 0)
                .orElseThrow();
        return new RolloutVerdict(
                RolloutState.PARTIAL,
                Reason.Code.MINIONS_DOWN.because("Minions were down in " + where + "; all that ran succeeded."
                        + (stop == null ? "" : " " + stop.text())));
    }

    /** A name of {@code limit_to} that no phase has found may be mistyped. */
    private RolloutVerdict ofSuccess(Map<Standing, Integer> counts) {
        if (phases.stream().allMatch(phase -> phase.status().passedOver())) {
            return new RolloutVerdict(
                    RolloutState.FAILED,
                    Reason.Code.NO_MATCH.because("No phase's target matched a minion of limit_to."));
        }
        Set<MinionId> unmatched = sharedNames();
        if (!unmatched.isEmpty()) {
            phases.stream().flatMap(phase -> phase.everyName().stream()).forEach(unmatched::remove);
        }
        if (!unmatched.isEmpty()) {
            return new RolloutVerdict(
                    RolloutState.PARTIAL,
                    Reason.Code.NOT_IN_TARGET.because(
                            "All that ran succeeded, but no phase's target matches these names of limit_to: "
                                    + few(
                                            unmatched.stream()
                                                    .map(MinionId::value)
                                                    .toList(),
                                            ", ") + "."));
        }
        Reason unchanged =
                Reason.Code.PASSED_OVER.because("The work was passed over on every minion, so nothing has changed.");
        return new RolloutVerdict(RolloutState.SUCCEEDED, counts.getOrDefault(Standing.DONE, 0) > 0 ? null : unchanged);
    }

    private Set<MinionId> sharedNames() {
        try {
            return stored.source().request().sharedNames();
        } catch (SetupException lostKey) {
            return new HashSet<>();
        }
    }

    private RolloutVerdict ofRollback(Round round) {
        int undone = phases.stream()
                .mapToInt(phase -> phase.counts().getOrDefault(Standing.ROLLED_BACK, 0))
                .sum();
        String kept = namingChanged(phase -> !phase.phase.hasRollback())
                .map(names -> " These have no rollback, and stay as they are: " + names + ".")
                .orElse("");
        Round before = round.before();
        String cause = before == null || before.undoes() || before.stop() == null
                ? ""
                : " Before that: " + before.stop().text();
        Optional<String> left = namingChanged(phase -> phase.phase.hasRollback());
        if (left.isEmpty()) {
            return new RolloutVerdict(
                    RolloutState.ROLLED_BACK,
                    Reason.Code.ROLLED_BACK.because(
                            "The change was undone on " + Text.minions(undone) + "." + kept + cause));
        }
        Reason stop = requireNonNullElse(
                round.stop(), Reason.Code.ROLLBACK_FAILED.because("The rollback has gone on past some minions."));
        String text = stop.text() + " Not undone: " + left.get() + "." + kept + cause;
        return switch (stop.code()) {
            case CANCELLED ->
                new RolloutVerdict(RolloutState.CANCELLED, stop.code().because(text));
            case MINIONS_LEFT ->
                new RolloutVerdict(RolloutState.FAILED, stop.code().because(text));
            default -> new RolloutVerdict(RolloutState.ROLLBACK_FAILED, Reason.Code.ROLLBACK_FAILED.because(text));
        };
    }

    private Optional<String> namingChanged(Predicate<PhaseProgress> wanted) {
        return listing(phases.stream()
                .filter(wanted)
                .filter(phase -> phase.changed() > 0)
                .map(phase -> phase.phase.title() + " (" + changedIn(phase) + ")"));
    }

    private static String changedIn(PhaseProgress phase) {
        return phase.changed() > MOST_MINIONS_NAMED
                ? Text.minions(phase.changed())
                : phase.minions().stream()
                        .filter(MinionStanding::mayBeChanged)
                        .map(minion -> minion.id().value())
                        .collect(Collectors.joining(", "));
    }

    private Optional<String> naming(Predicate<PhaseProgress> wanted) {
        return listing(phases.stream().filter(wanted).map(phase -> phase.phase.title()));
    }

    private static Optional<String> listing(Stream<String> names) {
        return Optional.of(names.toList()).filter(all -> !all.isEmpty()).map(all -> few(all, "; "));
    }

    private static String few(List<String> names, String between) {
        return String.join(between, names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? between + "and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
