package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.salt.format.YamlWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What runs, as a person wrote it: each step once, with its conditions and its executors. The checks that Saltbatch adds are left out. */
public record ShownSteps(List<Part> parts, Map<String, String> settings) {
    /** The fields of a request that its steps show. */
    private static final Set<String> IN_STEPS =
            Set.of("fun", "arg", "kwarg", "expect", "steps", "rescue", "always", "rollback");

    private static final int MOST_NAMES = 20;
    private static final String ROLLBACK_ON_REQUEST = "Rollback, only if somebody asks for it";

    public record Part(String title, List<Shown> steps) {}

    public record Shown(@Nullable String name, String fun, List<MinionId> executors, List<Line> lines) {}

    /** Something to know of a step. {@code code} is a value or a command. */
    public record Line(String label, @Nullable String code) {}

    /** Of a request that the reader has just typed, or without the settings. */
    public static ShownSteps of(BatchSpec spec, UnaryOperator<Step> mask) {
        var parts = new ArrayList<>(partsOf(spec.steps(), mask));
        if (spec.rollback() != null) {
            parts.add(part(
                    spec.controls().failures().rollsBack()
                            ? "Rollback, which starts by itself if more minions fail than are allowed, or a gate fails"
                            : ROLLBACK_ON_REQUEST,
                    spec.rollback(),
                    mask));
        }
        return new ShownSteps(parts, Map.of());
    }

    public static ShownSteps of(BatchQueries.Work work) {
        return new ShownSteps(of(work.spec(), work.mask()::over).parts(), settingsOf(work.mask()));
    }

    /** A phase's batch does not know whether its rollout rolls back by itself. */
    ShownSteps inPhase() {
        return new ShownSteps(
                parts.stream()
                        .map(part ->
                                part.title().equals(ROLLBACK_ON_REQUEST) ? new Part("Rollback", part.steps()) : part)
                        .toList(),
                settings);
    }

    public static ShownSteps ofRollback(BatchQueries.Work work) {
        List<Step> jobs = work.spec().rollback();
        return new ShownSteps(jobs == null ? List.of() : List.of(part("Rollback", jobs, work.mask()::over)), Map.of());
    }

    public static ShownSteps ofCleanup(BatchQueries.Work work) {
        List<Step> jobs = work.spec().steps().stream()
                .filter(job -> job.place().part() != Place.Part.STEPS)
                .toList();
        return new ShownSteps(partsOf(jobs, work.mask()::over), Map.of());
    }

    /** What anybody may see. */
    static ShownSteps withoutArguments(BatchView batch) {
        List<Step> jobs = batch.steps().stream()
                .map(title -> Step.of(
                                Call.of(title.fun()),
                                null,
                                title.name(),
                                title.place().isCondition())
                        .at(title.place()))
                .toList();
        return new ShownSteps(
                partsOf(jobs, UnaryOperator.identity()),
                batch.metadataJson().equals("{}") ? Map.of() : Map.of("metadata", batch.metadataJson()));
    }

    private static List<Part> partsOf(List<Step> jobs, UnaryOperator<Step> mask) {
        return Stream.of(Place.Part.values())
                .map(part -> part(
                        switch (part) {
                            case STEPS -> "Steps";
                            case RESCUE -> "Rescue, after a step has failed";
                            case ALWAYS -> "Always, whether it has failed or not";
                        },
                        jobs.stream().filter(job -> job.place().part() == part).toList(),
                        mask))
                .filter(part -> !part.steps().isEmpty())
                .toList();
    }

    private static Part part(String title, List<Step> jobs, UnaryOperator<Step> mask) {
        Map<Integer, List<Step>> byStep = jobs.stream()
                .filter(job -> job.place().kind() != Place.Kind.CHECK)
                .map(mask)
                .collect(Collectors.groupingBy(job -> job.place().number(), TreeMap::new, Collectors.toList()));
        return new Part(title, byStep.values().stream().map(ShownSteps::stepOf).toList());
    }

    /** A step's conditions come first, and then its job, once for each executor. */
    private static Shown stepOf(List<Step> jobs) {
        Step job = jobs.get(jobs.size() - 1);
        var lines = new ArrayList<Line>();
        jobs.stream()
                .filter(one -> one.place().isCondition())
                .map(ShownSteps::conditionOf)
                .forEach(lines::add);
        job.call().arg().forEach(value -> lines.add(argument("argument", value)));
        job.call().kwarg().forEach((name, value) -> lines.add(argument(name, value)));
        if (job.expect() != null) {
            lines.add(new Line("must return", YamlWriter.oneLine(job.expect())));
        }
        if (job.restarts()) {
            lines.add(new Line("waits for " + (job.reboots() ? "a new boot" : "a new minion process"), null));
        }
        if (job.retries() > 0) {
            lines.add(new Line(
                    "is tried up to " + (job.retries() + 1) + " times, " + Formats.duration(job.retryDelay())
                            + " apart",
                    null));
        }
        if (job.jobTimeout() != null) {
            lines.add(new Line("may take " + Formats.duration(job.jobTimeout()), null));
        }
        return new Shown(
                job.name(),
                job.call().toString(),
                jobs.stream().map(Step::executor).filter(Objects::nonNull).toList(),
                lines);
    }

    private static Line conditionOf(Step condition) {
        String word = condition.place().kind() == Place.Kind.ONLYIF ? "only if" : "unless";
        Call call = condition.call();
        if (condition.byRetcode()) {
            return call.kwarg().get("cmd") instanceof String command
                    ? new Line(word, command)
                    : new Line(word + " a condition holds", null);
        }
        Stream<String> arguments = Stream.concat(
                call.arg().stream().map(YamlWriter::oneLine),
                call.kwarg().entrySet().stream()
                        .map(keyword -> keyword.getKey() + "=" + YamlWriter.oneLine(keyword.getValue())));
        return new Line(
                word, Stream.concat(Stream.of(call.toString()), arguments).collect(Collectors.joining(" ")));
    }

    /** One value as Salt gets it, with its type. */
    private static Line argument(String name, @Nullable Object value) {
        if (value instanceof String text) {
            return new Line(name + " (text)", text);
        }
        String type = value == null
                ? "none"
                : value instanceof Number
                        ? "number"
                        : value instanceof Boolean ? "boolean" : value instanceof List ? "list" : "map";
        return new Line(name + " (" + type + ")", YamlWriter.oneLine(value));
    }

    /** The request's other fields as JSON. A long list of names is counted. */
    public static Map<String, String> settingsOf(RequestMask mask) {
        var settings = new LinkedHashMap<String, String>();
        mask.overRequest().forEach((field, value) -> {
            if (!IN_STEPS.contains(field)) {
                settings.put(
                        field,
                        field.matches("tgt|limit_to|count_as_down")
                                        && value instanceof List<?> names
                                        && names.size() > MOST_NAMES
                                ? Formats.minions(names.size())
                                : YamlWriter.oneLine(value));
            }
        });
        return settings;
    }
}
