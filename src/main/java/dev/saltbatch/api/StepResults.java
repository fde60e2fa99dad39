package dev.saltbatch.api;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.query.AttemptView;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionResult;
import dev.saltbatch.query.MinionView;
import dev.saltbatch.request.BadRequest;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The results of one step of a batch.
 *
 * @param jobs the numbers of the step's jobs: one, or one for each executor
 */
record StepResults(BatchView batch, List<Integer> jobs) {
    /** The step of that name, or else of that number, or at a place such as {@code rescue.1}. Throws {@link BadRequest}. */
    static StepResults of(BatchView batch, String step) {
        List<Integer> all = IntStream.rangeClosed(1, batch.steps().size())
                .filter(job -> batch.step(job).place().kind() == Place.Kind.JOB)
                .boxed()
                .toList();
        boolean named = all.stream().anyMatch(job -> step.equals(batch.step(job).name()));
        List<Integer> jobs = all.stream()
                .filter(job -> named
                        ? step.equals(batch.step(job).name())
                        : step.replaceFirst("^steps\\.", "").equals(placeOf(batch.step(job))))
                .toList();
        if (jobs.isEmpty()) {
            String known = all.stream()
                    .map(batch::step)
                    .map(title -> (title.name() == null ? "" : title.name() + " or ") + placeOf(title) + " ("
                            + title.fun() + ")")
                    .distinct()
                    .collect(Collectors.joining(", "));
            throw new BadRequest(
                    "step", BadRequest.show(step) + " is no step of batch " + batch.jid() + ". Give " + known + ".");
        }
        return new StepResults(batch, jobs);
    }

    private static String placeOf(StepTitle title) {
        Place place = title.place();
        return (place.part() == Place.Part.STEPS ? "" : Text.word(place.part()) + ".") + place.number();
    }

    /** The minion's line for each of the step's jobs. */
    List<MinionJson.Result> linesOf(MinionResult result) {
        return jobs.stream().map(job -> line(result, job)).toList();
    }

    private MinionJson.Result line(MinionResult result, int job) {
        AttemptView latest = result.attempts().stream()
                .filter(attempt -> attempt.step() == job)
                .reduce((earlier, later) -> later)
                .orElse(null);
        StepTitle title = batch.step(job);
        MinionView minion = result.minion();
        boolean isAtIt = minion.state() == MinionState.RUNNING && Objects.equals(minion.step(), job);
        Outcome outcome = latest == null || isAtIt ? withoutEndedAttempt(minion, job) : Outcome.of(latest);
        return new MinionJson.Result(
                new MinionJson(
                        minion.id().value(),
                        Text.word(outcome.state()),
                        minion.group(),
                        title.place().number(),
                        title.name(),
                        Text.word(title.place().part()),
                        minion.rescued(),
                        outcome.reason(),
                        outcome.reasonCode(),
                        latest == null ? null : latest.retcode(),
                        latest != null && latest.late(),
                        latest == null ? null : latest.startedAt(),
                        latest == null || outcome.state() == MinionState.RUNNING ? null : latest.finishedAt()),
                Objects.toString(title.place().executor(), null),
                latest == null ? null : latest.returnJson());
    }

    /** A minion that has not begun, or is at this job or its condition, stands in the step as it does in the batch. */
    private Outcome withoutEndedAttempt(MinionView minion, int job) {
        Integer at = minion.step();
        if (at == null || at == job || isConditionOf(batch.step(at).place(), job)) {
            return Outcome.of(minion.state(), batch.reasonOf(minion));
        }
        return minion.finishedAt() == null && minion.state() != MinionState.DOWN && at < job
                ? new Outcome(MinionState.QUEUED, "It has not come to this step yet.", null)
                : new Outcome(MinionState.SKIPPED, "It did not run this step.", null);
    }

    private boolean isConditionOf(Place place, int job) {
        return place.isCondition() && place.isSameStep(batch.step(job).place());
    }

    private record Outcome(
            MinionState state,
            @Nullable String reason,
            @Nullable String reasonCode) {
        static Outcome of(MinionState state, @Nullable Reason reason) {
            return new Outcome(state, Reason.textOf(reason), Reason.codeOf(reason));
        }

        static Outcome of(AttemptView attempt) {
            return of(attempt.state(), attempt.reason());
        }
    }
}
