package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.RequestFile;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** A request from the command line, with the flags of {@code salt}. They override a file's fields. */
final class RequestOptions {
    /** A phase's own value for one of these does not replace the request's. */
    private static final Set<String> OF_THE_WHOLE = Set.of("name", "master", "approval", "limit_to", "metadata");

    /** The fields of a phase that take the place of a default, where that is not just the field of the same name. */
    private static final Map<String, List<String>> REPLACED_BY = Map.of(
            "tgt_type",
            List.of("tgt", "tgt_type"),
            "fun",
            List.of("fun", "steps"),
            "steps",
            List.of("steps", "fun"),
            "wait_for_down",
            List.of("wait_for_down", "subset"));

    @Mixin
    FieldFlags fieldFlags = new FieldFlags();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A request as YAML or JSON; - is standard input.")
    private @Nullable String fileName;

    @Option(
            names = {"-b", "--batch", "--batch-size"},
            paramLabel = "SIZE",
            split = ",",
            description = "The window, such as 3 or 10%%; with stages, 1,10%%,25%%.")
    List<String> batch = new ArrayList<>();

    @Option(
            names = "--ssh",
            description = "Hosts of the master's salt-ssh roster. For minions too: --set transport=both.")
    boolean ssh;

    @Option(
            names = "--set",
            paramLabel = "FIELD=VALUE",
            description = "Any other field, such as group_by=rack or metadata.ticket=OPS-1.")
    Map<String, String> others = new LinkedHashMap<>();

    @Mixin
    JobWords job = new JobWords();

    @Parameters(
            paramLabel = "TARGET FUNCTION ARGUMENTS",
            hideParamSyntax = true,
            description = "As for salt. Arguments that begin with - go after --.")
    List<String> words = new ArrayList<>();

    /** Only a request with phases or masters is answered with its rollout, since programs expect the fields of a batch. */
    static String route(Map<String, ?> request) {
        return Stream.of("phases", "masters", "masters_at_once").anyMatch(request::containsKey)
                ? "/rollouts"
                : "/batches";
    }

    /** Posts the request. */
    JsonNode send(Function<Map<String, ?>, JsonNode> post) {
        RequestFile file = fileName == null ? null : RequestFile.read(fileName);
        if (file == null ? words.size() < 2 : words.size() > 1) {
            throw Exit.badInput("Give a target and a function, as in: saltbatch run -b 10% 'web*' state.apply nginx\n"
                    + "or a file and at most a target, as in: saltbatch run -f request.yaml");
        }
        var request = new LinkedHashMap<String, @Nullable Object>(file == null ? Map.of() : file.fields("request"));
        Map<String, @Nullable Object> flags = flags();
        request.putAll(flags);
        if (ssh) {
            request.put("transport", "ssh");
        }
        others.forEach((path, value) -> set(request, List.of(path.split("\\.", -1)), valueFor(path, value)));
        Stream.of(flags.keySet(), others.keySet(), ssh ? Set.of("transport") : Set.<String>of())
                .flatMap(Set::stream)
                .forEach(path -> requireHeeded(path.split("\\.", -1)[0], request.get("phases")));
        if (flags.containsKey("subset")) {
            request.putIfAbsent("order", "shuffle");
            request.putIfAbsent("batch", "100%");
        }
        try {
            request.forEach((field, value) -> JsonValues.whyNotCarried(value).ifPresent(why -> {
                throw new Exit.Now(Exit.BAD_INPUT, field + ": " + why, field);
            }));
            if (file != null && SecretMask.isOver(request)) {
                throw Exit.badInput(
                        "A secret in the request is masked as " + SecretMask.MASK + ". Put its value back.");
            }
            return post.apply(request);
        } catch (Exit.Now complaint) {
            throw file == null || flags.containsKey(complaint.field) || others.containsKey(complaint.field)
                    ? complaint
                    : file.locate(complaint, 0);
        }
    }

    /** A flag only sets the phases' default, so a phase with a value of its own would run as if it had not been given. */
    private static void requireHeeded(String field, @Nullable Object phases) {
        if (phases instanceof List<?> all && !OF_THE_WHOLE.contains(field)) {
            for (Object phase : all) {
                for (String rival : REPLACED_BY.getOrDefault(field, List.of(field))) {
                    if (phase instanceof Map<?, ?> own && own.containsKey(rival)) {
                        throw Exit.badInput(
                                field.startsWith("tgt")
                                        ? "Phase " + own.get("name")
                                                + " has a target of its own, so give none. To run on fewer minions, give --set limit_to=NAME,NAME."
                                        : "Phase " + own.get("name") + " has its own " + rival
                                                + ", which a flag does not replace. Change it in the file.");
                    }
                }
            }
        }
    }

    /** The fields of {@code --set}, for a run whose request the service has already. Any other part of a request is refused. */
    Map<String, String> onlySet() {
        if (fileName != null || ssh || !flags().isEmpty()) {
            throw Exit.badInput(
                    "--for-real repeats the dry run's own request, so it takes no target, function, file or flag that would change that. For other times, give --set not_before=TIME or --set not_after=TIME.");
        }
        return others;
    }

    private Map<String, @Nullable Object> flags() {
        var flags = new LinkedHashMap<String, @Nullable Object>();
        flags.put("batch", batch.isEmpty() ? null : batch);
        fieldFlags.addTo(flags);
        flags.values().removeIf(Objects::isNull);
        if (!words.isEmpty()) {
            flags.putIfAbsent("tgt_type", "glob");
            flags.put(
                    "tgt", "list".equals(flags.get("tgt_type")) ? words.get(0).replaceAll("\\s+", ",") : words.get(0));
        }
        if (words.size() > 1) {
            flags.putAll(job.fields(words.get(1), words.subList(2, words.size())));
        }
        return flags;
    }

    /** Inside a map, a word stays as it was typed: version 1.10 is not the number 1.1. */
    private static @Nullable Object valueFor(String path, String typed) {
        Shape shape = FileSchemas.shape("request");
        for (String field : path.split("\\.", -1)) {
            shape = shape.field(field);
        }
        Object value = SaltArguments.value(typed, shape);
        boolean changed = (value instanceof Number || value instanceof Boolean)
                && path.contains(".")
                && !value.toString().equalsIgnoreCase(typed);
        return changed ? typed : value;
    }

    /** Sets a field inside maps, and keeps what else they hold. */
    private static void set(Map<String, @Nullable Object> fields, List<String> path, @Nullable Object value) {
        if (path.size() == 1) {
            fields.put(path.get(0), value);
            return;
        }
        var inner = new LinkedHashMap<String, @Nullable Object>();
        Object before = fields.put(path.get(0), inner);
        if (before instanceof Map<?, ?> map) {
            map.forEach((key, item) -> inner.put(String.valueOf(key), item));
        } else if (before != null) {
            throw Exit.badInput("--set: " + path.get(0) + " is not a map, so nothing can be set inside it.");
        }
        set(inner, path.subList(1, path.size()), value);
    }
}
