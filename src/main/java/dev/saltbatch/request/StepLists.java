package dev.saltbatch.request;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.spec.FromStep;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code steps}, {@code rescue}, {@code always} and {@code rollback} into the jobs that a minion can come to. */
final class StepLists {
    private static final int MOST_GRAINS = 20;

    private final BatchRequest request;
    private final int rules;
    private final Set<String> names = new HashSet<>();

    StepLists(BatchRequest request, int rules) {
        this.request = request;
        this.rules = rules;
    }

    /** The jobs that the request names. */
    List<Step> named() {
        var jobs = new ArrayList<Step>();
        if (request.steps() != null) {
            request.sent()
                    .refuse("does not go with steps. Put it in a step.", "fun", "arg", "kwarg", "restarts", "expect");
        } else {
            jobs.add(request.job()
                    .resolve(request.sent(), request.job(), null, request.call().resolve(), rules)
                    .at(Place.plain(1)));
        }
        jobs.addAll(list(request.steps(), Place.Part.STEPS));
        jobs.addAll(list(request.rescue(), Place.Part.RESCUE));
        jobs.addAll(list(request.always(), Place.Part.ALWAYS));
        return jobs;
    }

    /** They run as a batch of their own, so they may repeat the names of the steps that they undo. */
    @Nullable
    List<Step> rollback(List<String> ofSilence) {
        List<Step> jobs = new StepLists(request, rules).list(request.rollback(), Place.Part.STEPS);
        return jobs.isEmpty() ? null : withChecks(jobs, ofSilence, false);
    }

    private List<Step> list(@Nullable List<StepRequest> steps, Place.Part part) {
        var jobs = new ArrayList<Step>();
        for (int at = 0; steps != null && at < steps.size(); at++) {
            StepRequest step = steps.get(at);
            if (step.name() != null && !names.add(step.name())) {
                throw step.sent().get("name").unfit("is also an earlier step's. Give each its own.");
            }
            jobs.addAll(step.jobs(request, part, at + 1, rules));
        }
        return jobs;
    }

    /**
     * A minion's first job is always one on itself, under the batch's JID: the job cache then shows who has begun.
     * {@code ofSilence} has the placeholders in {@code silence}.
     */
    static List<Step> withChecks(List<Step> jobs, List<String> ofSilence, boolean skipsSteps) {
        List<Step> elsewhere =
                jobs.stream().filter(job -> job.executor() != null).toList();
        List<Call> questions = Stream.concat(
                        ofSilence.stream(), elsewhere.stream().flatMap(job -> Placeholders.in(job.call())))
                .filter(name -> name.startsWith(Placeholders.GRAIN))
                .distinct()
                .sorted()
                .map(name -> Call.of("grains.get", name.substring(Placeholders.GRAIN.length())))
                .toList();
        if (questions.size() > MOST_GRAINS) {
            throw new BadRequest("steps", "they name more than " + MOST_GRAINS + " grains.");
        }
        Stream<Call> calls = !questions.isEmpty()
                ? questions.stream()
                : !elsewhere.isEmpty() || skipsSteps || !ofSilence.isEmpty()
                        ? Stream.of(Call.of(Call.PING))
                        : Stream.empty();
        var first = new Place(Place.Part.STEPS, 0, Place.Kind.CHECK, null, 0);
        return Stream.concat(calls.map(call -> Step.of(call, null, null, false).at(first)), jobs.stream())
                .toList();
    }

    /** A step's name or number, or an object that gives one for each minion. */
    @Nullable
    FromStep fromStep(List<Step> jobs) {
        Object given = request.fromStep().json();
        if (given instanceof Map<?, ?> byMinion) {
            var numbers = new TreeMap<String, Integer>();
            byMinion.forEach((minion, step) -> numbers.put(String.valueOf(minion), numberOf(step, jobs)));
            return new FromStep(1, numbers, null);
        }
        return given == null ? null : new FromStep(numberOf(given, jobs), Map.of(), null);
    }

    private int numberOf(@Nullable Object step, List<Step> jobs) {
        List<Step> steps = jobs.stream().filter(job -> job.place().isWork()).toList();
        int last = steps.get(steps.size() - 1).place().number();
        for (Step job : steps) {
            if (step != null && step.toString().equals(job.name())) {
                return job.place().number();
            }
        }
        if (String.valueOf(step).matches("[1-9]\\d{0,2}")
                && Integer.parseInt(String.valueOf(step)) <= last + (request.always() != null ? 1 : 0)) {
            return Integer.parseInt(String.valueOf(step));
        }
        List<String> known = steps.stream()
                .map(Step::name)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        throw request.fromStep()
                .bad(BadRequest.show(step) + " is no step. Give "
                        + (known.isEmpty() ? "" : "one of " + String.join(", ", known) + ", or ")
                        + "a number from 1 to " + last + ".");
    }
}
