package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Says at which step each minion of a retry with {@code from_step} begins. One that is behind the others is not put past its failed step. */
final class FirstSteps {
    /** With these, the step's job has run. After any other failure it may never have been sent. */
    private static final Set<Reason.Code> JOB_HAS_RUN = EnumSet.of(
            Reason.Code.JOB_FAILED,
            Reason.Code.STATES_FAILED,
            Reason.Code.STATE_ERRORS,
            Reason.Code.ONLY_TESTED,
            Reason.Code.RETURNED_FALSE,
            Reason.Code.UNEXPECTED,
            Reason.Code.JOB_TIMEOUT,
            Reason.Code.RESTART_TIMEOUT,
            Reason.Code.JOB_GONE,
            Reason.Code.SSH_TIMEOUT);

    private final Tries tries;

    FirstSteps(Tries tries) {
        this.tries = tries;
    }

    /** The value for the retry's {@code from_step}. {@code request} is the retry's without it. */
    Object of(List<MinionStanding> chosen, Object asked, BatchRequest request) {
        var steps = new TreeMap<String, Integer>();
        if (asked.equals("failed")) {
            chosen.forEach(
                    minion -> steps.put(minion.id().value(), failedStep(minion).orElse(usualStep(minion))));
            return steps;
        }
        BatchSpec wanted = tries.source().check(request.with("from_step", asked));
        // If nobody has come as far as the step, the caller means to go past the step at which the foremost failed.
        int foremost = chosen.stream().mapToInt(this::cameTo).max().orElse(0);
        for (MinionStanding minion : chosen) {
            int step = wanted.firstStepOf(minion.id());
            boolean goesPast = cameTo(minion) > 0
                    && cameTo(minion) == foremost
                    && JOB_HAS_RUN.stream().anyMatch(minion.decidingRun()::hasReason);
            boolean hasComeFarEnough = cameTo(minion) >= step || goesPast;
            steps.put(
                    minion.id().value(),
                    hasComeFarEnough ? step : Math.min(step, failedStep(minion).orElse(usualStep(minion))));
        }
        return chosen.stream()
                        .allMatch(minion ->
                                Objects.equals(steps.get(minion.id().value()), wanted.firstStepOf(minion.id())))
                ? asked
                : steps;
    }

    /** The caller may have mended that step by hand. Nothing shows whether they have, so the retry says what it takes on trust. */
    Optional<String> warning(BatchSpec retry) {
        Set<MinionId> taken =
                new HashSet<>(requireNonNullElse(retry.limitTo(), retry.target().names()));
        List<MinionId> past = tries.minions().stream()
                .filter(minion -> taken.contains(minion.id())
                        && failedStep(minion)
                                .filter(step -> step < retry.firstStepOf(minion.id()))
                                .isPresent())
                .map(MinionStanding::id)
                .toList();
        return past.stream()
                .findFirst()
                .map(
                        first -> "On " + first + (past.size() == 1 ? "" : " and " + (past.size() - 1) + " more")
                                + ", from_step goes past the step that had failed. That step does not run again, so check that its work is done.");
    }

    private int usualStep(MinionStanding minion) {
        return tries.spec().firstStepOf(minion.id());
    }

    /** 0 for a minion that has never begun, or whose steps a rollback has undone since. */
    private int cameTo(MinionStanding minion) {
        return minion.standing() == Standing.DONE
                ? Integer.MAX_VALUE
                : failedStep(minion).orElse(0);
    }

    /** One past the last step if only its clean-up has failed. A run that came to no step says nothing. */
    private Optional<Integer> failedStep(MinionStanding minion) {
        return minion.last(run -> run.outcome().hasBegun()
                        && (run.outcome().undoes()
                                || run.state() == MinionState.SUCCEEDED
                                || (!run.outcome().untouched() && stepOf(run) > 0)))
                .filter(run -> !run.outcome().undoes() && run.state() != MinionState.SUCCEEDED)
                .map(this::stepOf)
                .filter(step -> step > 0);
    }

    private int stepOf(Run run) {
        List<StepTitle> jobs = tries.batch(run.batch()).steps();
        Place place = jobs.get(requireNonNull(run.job()) - 1).place();
        return place.part() == Place.Part.STEPS
                ? place.number()
                : 1
                        + jobs.stream()
                                .map(StepTitle::place)
                                .filter(Place::isWork)
                                .mapToInt(Place::number)
                                .max()
                                .orElseThrow();
    }
}
