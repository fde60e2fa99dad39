package dev.saltbatch.request;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code steps}, {@code rescue}, {@code always} and {@code rollback} into the jobs that a minion can come to. */
final class StepListReader {
    static final List<String> FIELDS =
            List.of("steps", "rescue", "always", "rollback", "run_on_limit", "from_step", "dry_run");

    private static final List<String> STEP_FIELDS = Stream.concat(
                    StepReader.FIELDS.stream(), Stream.of("name", "run_on", "run_on_limit", "onlyif", "unless"))
            .toList();
    private static final int MOST_STEPS = 100;
    private static final int MOST_EXECUTORS = 20;
    private static final int MOST_GRAINS = 20;

    private final Fields request;

    private final int rules;

    private final Set<String> names = new HashSet<>();

    StepListReader(Fields request, int rules) {
        this.rules = rules;
        this.request = request;
    }

    /** The jobs that the request names, each with its place. */
    List<Step> named() {
        var jobs = new ArrayList<Step>();
        if (request.has("steps")) {
            for (String field : List.of("fun", "arg", "kwarg", "restarts", "expect")) {
                if (request.has(field)) {
                    throw request.bad(field, "does not go with steps. Put it in a step.");
                }
            }
            jobs.addAll(list("steps", Place.Part.STEPS));
        } else {
            jobs.add(StepReader.read(request, request, null, StepReader.call(request), rules)
                    .at(Place.plain(1)));
        }
        jobs.addAll(list("rescue", Place.Part.RESCUE));
        jobs.addAll(list("always", Place.Part.ALWAYS));
        return jobs;
    }

    /** {@code ofSilence} has the placeholders in {@code silence}. */
    List<Step> withChecks(List<Step> named, List<String> ofSilence) {
        List<Step> jobs = Stream.concat(checksFor(named, ofSilence, request.has("from_step")).stream(), named.stream())
                .toList();
        boolean plain = IntStream.range(0, jobs.size())
                .allMatch(at -> Place.plain(at + 1).equals(jobs.get(at).place()));
        return plain ? jobs.stream().map(job -> job.at(null)).toList() : jobs;
    }

    /** They run as a batch of their own, so they may repeat the names of the steps that they undo. */
    @Nullable
    List<Step> rollback(List<String> ofSilence) {
        List<Step> jobs = new StepListReader(request, rules).list("rollback", Place.Part.STEPS);
        return jobs.isEmpty()
                ? null
                : Stream.concat(checksFor(jobs, ofSilence, false).stream(), jobs.stream())
                        .toList();
    }

    private List<Step> list(String field, Place.Part part) {
        if (!request.has(field)) {
            return List.of();
        }
        if (!(request.get(field) instanceof List<?> items) || items.isEmpty() || items.size() > MOST_STEPS) {
            throw request.bad(
                    field, "give a list of 1 to " + MOST_STEPS + " steps, such as [{\"fun\": \"pkg.upgrade\"}].");
        }
        var jobs = new ArrayList<Step>();
        for (int at = 0; at < items.size(); at++) {
            String path = field + "[" + at + "]";
            if (!(items.get(at) instanceof Map<?, ?> step)) {
                throw request.bad(path, "is not a step. Give an object with fun in it.");
            }
            jobs.addAll(jobsOf(new Fields(step, STEP_FIELDS, path + "."), path, part, at + 1));
        }
        return jobs;
    }

    private List<Step> jobsOf(Fields step, String path, Place.Part part, int number) {
        String name = step.text("name");
        if (name != null && !names.add(name)) {
            throw step.badValue("name", "is also an earlier step's. Give each its own.");
        }
        if ("failed".equals(name)) {
            throw step.badValue("name", "has a meaning of its own in from_step. Choose another.");
        }
        List<MinionId> executors = executorsOf(step);
        int limit = (step.has("run_on_limit") ? step : request)
                .integer("run_on_limit", 1, 1000)
                .orElse(1);
        Call call = StepReader.call(step);
        Step job = StepReader.read(
                step,
                request,
                name,
                executors.isEmpty()
                        ? call
                        : PlaceholderReader.checked(step, call).queueing(),
                rules);
        if (job.restarts() && !executors.isEmpty()) {
            throw step.bad("restarts", "does not go with run_on. A step can only restart its own minion.");
        }
        var jobs = new ArrayList<Step>();
        for (Place.Kind kind : List.of(Place.Kind.ONLYIF, Place.Kind.UNLESS)) {
            if (step.has(Text.word(kind))) {
                jobs.add(condition(step, path, Text.word(kind), job)
                        .at(new Place(part, number, kind, executors.isEmpty() ? null : executors.get(0), 0)));
            }
        }
        if (executors.isEmpty()) {
            jobs.add(job.at(new Place(part, number, Place.Kind.JOB, null, 0)));
        }
        executors.forEach(executor -> jobs.add(job.at(new Place(part, number, Place.Kind.JOB, executor, limit))));
        return jobs;
    }

    private static List<MinionId> executorsOf(Fields step) {
        if (!step.has("run_on")) {
            if (step.has("run_on_limit")) {
                throw step.bad("run_on_limit", "has no effect without run_on. Give that too.");
            }
            return List.of();
        }

        List<MinionId> executors = TargetReader.names(step, "run_on", requireNonNull(step.get("run_on")));
        if (executors.size() > MOST_EXECUTORS
                || executors.stream().anyMatch(id -> id.value().matches("(?s).*([*?\\[]|\\$\\{).*"))) {
            throw step.bad(
                    "run_on", "give the ids of 1 to " + MOST_EXECUTORS + " minions, and no pattern or placeholder.");
        }
        return executors;
    }

    private static Step condition(Fields step, String path, String field, Step job) {
        Object given = step.get(field);
        Call call;
        if (given instanceof String command && !command.isBlank()) {
            call = new Call(
                    List.of("cmd.retcode"),
                    false,
                    List.of(),
                    new TreeMap<>(Map.of("cmd", command, "python_shell", true, "ignore_retcode", true)));
        } else if (given instanceof Map<?, ?> fields && !(fields.get("fun") instanceof List)) {
            call = StepReader.call(new Fields(fields, List.of("fun", "arg", "kwarg"), path + "." + field + "."));
        } else {
            throw step.bad(field, "give a shell command as a text, or an object with one fun, and its arg and kwarg.");
        }
        if (Placeholders.in(call).anyMatch(name -> name.startsWith("minion."))) {
            throw step.bad(field, "a condition is asked on the minion itself, and ${minion...} is not replaced in it.");
        }
        return Step.of(call, job.jobTimeout(), job.name(), given instanceof String);
    }

    /** A minion's first job is always one on itself, under the batch's JID: the job cache then shows who has begun. */
    private List<Step> checksFor(List<Step> jobs, List<String> ofSilence, boolean skipsSteps) {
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
            throw request.bad("steps", "they name more than " + MOST_GRAINS + " grains.");
        }
        Stream<Call> calls = !questions.isEmpty()
                ? questions.stream()
                : !elsewhere.isEmpty() || skipsSteps || !ofSilence.isEmpty()
                        ? Stream.of(Call.of(Call.PING))
                        : Stream.empty();
        return calls.map(call ->
                        Step.of(call, null, null, false).at(new Place(Place.Part.STEPS, 0, Place.Kind.CHECK, null, 0)))
                .toList();
    }

    /** A step's name or number, or an object that gives one for each minion. */
    @Nullable
    FromStep fromStep(List<Step> jobs) {
        Object given = request.get("from_step");
        if (given instanceof Map<?, ?> byMinion) {
            var numbers = new TreeMap<String, Integer>();
            byMinion.forEach((minion, step) -> numbers.put(String.valueOf(minion), numberOf(step, jobs)));
            return new FromStep(1, numbers);
        }
        return given == null ? null : new FromStep(numberOf(given, jobs), Map.of());
    }

    private int numberOf(@Nullable Object step, List<Step> jobs) {
        List<Step> steps = jobs.stream()
                .filter(job -> requireNonNull(job.place()).isWork())
                .toList();
        int last = requireNonNull(steps.get(steps.size() - 1).place()).number();
        for (Step job : steps) {
            int number = requireNonNull(job.place()).number();
            if (step != null && step.toString().equals(job.name())) {
                return number;
            }
        }
        if (String.valueOf(step).matches("[1-9]\\d{0,2}")
                && Integer.parseInt(String.valueOf(step)) <= last + (request.has("always") ? 1 : 0)) {
            return Integer.parseInt(String.valueOf(step));
        }
        List<String> known = steps.stream()
                .map(Step::name)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        throw request.bad(
                "from_step",
                BadRequest.show(step) + " is no step. Give "
                        + (known.isEmpty() ? "" : "one of " + String.join(", ", known) + ", or ")
                        + "a number from 1 to " + last + ".");
    }
}
