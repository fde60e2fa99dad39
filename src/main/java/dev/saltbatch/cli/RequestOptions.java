package dev.saltbatch.cli;

import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SecretMask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** A request from the command line, with the flags of {@code salt}. They override a file's fields. */
final class RequestOptions {
    static final class TargetType {
        @Option(
                names = {"-L", "--list"},
                description = "The target is a list of names, with commas, spaces or line breaks.")
        boolean list;

        @Option(
                names = {"-G", "--grain"},
                description = "The target is a grain, such as os:SLES.")
        boolean grain;

        @Option(
                names = {"-C", "--compound"},
                description = "The target is a compound expression.")
        boolean compound;

        @Option(
                names = {"-E", "--pcre"},
                description = "The target is a regular expression.")
        boolean pcre;

        @Option(
                names = {"-N", "--nodegroup"},
                description = "The target is a nodegroup.")
        boolean nodegroup;

        @Option(
                names = {"-I", "--pillar"},
                description = "The target is a pillar value.")
        boolean pillar;

        @Option(
                names = {"-P", "--grain-pcre"},
                description = "The target is a grain with a regular expression.")
        boolean grainPcre;

        @Option(
                names = {"-J", "--pillar-pcre"},
                description = "The target is a pillar value with a regular expression.")
        boolean pillarPcre;

        @Option(
                names = {"-S", "--ipcidr"},
                description = "The target is an address or a subnet.")
        boolean ipcidr;

        @Option(
                names = {"-R", "--range"},
                description = "The target is a range expression.")
        boolean range;

        String name() {
            Map<String, Boolean> given = Map.of(
                    "list",
                    list,
                    "grain",
                    grain,
                    "compound",
                    compound,
                    "pcre",
                    pcre,
                    "nodegroup",
                    nodegroup,
                    "pillar",
                    pillar,
                    "grain_pcre",
                    grainPcre,
                    "pillar_pcre",
                    pillarPcre,
                    "ipcidr",
                    ipcidr,
                    "range",
                    range);
            return given.entrySet().stream()
                    .filter(Map.Entry::getValue)
                    .findFirst()
                    .orElseThrow()
                    .getKey();
        }
    }

    @ArgGroup
    @Nullable
    TargetType targetType;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A request as YAML or JSON; - is standard input.")
    @Nullable
    String fileName;

    @Option(
            names = {"-b", "--batch", "--batch-size"},
            paramLabel = "SIZE",
            split = ",",
            description = "The window, such as 3 or 10%%; with stages, 1,10%%,25%%.")
    List<String> batch = new ArrayList<>();

    @Option(names = "--batch-wait", paramLabel = "SECONDS", description = "Each freed slot rests this long.")
    @Nullable
    String batchWait;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "SECONDS",
            description = "Wait before the first probe.")
    @Nullable
    String timeout;

    @Option(names = "--failhard", description = "Start no further minion after the first failure.")
    boolean failhard;

    @Option(names = "--max-failures", paramLabel = "SIZE", description = "The same, after more than this many.")
    @Nullable
    String maxFailures;

    @Option(
            names = "--subset",
            paramLabel = "SIZE",
            description = "Only this many minions, drawn at random. Without -b, all of them at once.")
    @Nullable
    String subset;

    @Option(
            names = "--ssh",
            description = "Hosts of the master's salt-ssh roster. For minions too: --set transport=both.")
    boolean ssh;

    @Option(names = "--dry-run", description = "Run the state runs with test=True, and leave every other step out.")
    boolean dryRun;

    @Option(names = "--name", description = "A label for people.")
    @Nullable
    String name;

    @Option(names = "--master", description = "Which master.")
    @Nullable
    String master;

    @Option(
            names = "--set",
            paramLabel = "FIELD=VALUE",
            description = "Any other field, such as group_by=rack or metadata.ticket=OPS-1.")
    Map<String, String> others = new LinkedHashMap<>();

    @Option(names = "--return", paramLabel = "RETURNER", description = "Also send the returns there.")
    @Nullable
    String returner;

    @Option(names = "--return_config", hidden = true)
    @Nullable
    String returnerConfig;

    @Option(names = "--return_kwargs", hidden = true)
    @Nullable
    String returnerKwargs;

    @Option(names = "--metadata", hidden = true)
    @Nullable
    String metadata;

    @Option(names = "--module-executors", hidden = true)
    @Nullable
    String executors;

    @Option(names = "--executor-opts", hidden = true)
    @Nullable
    String executorOptions;

    @Option(names = "--delimiter", hidden = true)
    @Nullable
    String delimiter;

    @Mixin
    JobWords job = new JobWords();

    @Parameters(
            paramLabel = "TARGET FUNCTION ARGUMENTS",
            hideParamSyntax = true,
            description = "As for salt. Arguments that begin with - go after --.")
    List<String> words = new ArrayList<>();

    /** Posts the request. */
    JsonNode send(Function<Object, JsonNode> post) {
        RolloutFile file = fileName == null ? null : RolloutFile.read(fileName);
        if (file == null ? words.size() < 2 : words.size() > 1) {
            throw new Exit.Now(
                    Exit.BAD_INPUT,
                    "Give a target and a function, as in: saltbatch run -b 10% 'web*' state.apply nginx\n"
                            + "or a file and at most a target, as in: saltbatch run -f rollout.yaml");
        }
        var request = new LinkedHashMap<String, @Nullable Object>(file == null ? Map.of() : file.fields());
        Map<String, @Nullable Object> flags = flags();
        request.putAll(flags);
        if (ssh) {
            request.put("transport", "ssh");
        }
        others.forEach((path, value) -> set(request, List.of(path.split("\\.", -1)), valueFor(path, value)));
        if (subset != null) {
            request.putIfAbsent("order", "shuffle");
            request.putIfAbsent("batch", "100%");
        }
        try {
            request.forEach((field, value) -> JsonValues.whyNotCarried(value).ifPresent(why -> {
                throw new Exit.Now(Exit.BAD_INPUT, field + ": " + why, field);
            }));
            if (SecretMask.isOver(request)) {
                throw new Exit.Now(
                        Exit.BAD_INPUT,
                        "A secret in the request is masked as " + SecretMask.MASK + ". Put its value back.");
            }
            return post.apply(request);
        } catch (Exit.Now complaint) {
            throw file == null || flags.containsKey(complaint.field) || others.containsKey(complaint.field)
                    ? complaint
                    : file.locate(complaint);
        }
    }

    private Map<String, @Nullable Object> flags() {
        var flags = new LinkedHashMap<String, @Nullable Object>();
        flags.put("batch", batch.isEmpty() ? null : batch);
        flags.put("batch_wait", batchWait);
        flags.put("timeout", timeout);
        flags.put("failhard", failhard ? true : null);
        flags.put("dry_run", dryRun ? true : null);
        flags.put("max_failures", maxFailures);
        flags.put("subset", subset);
        flags.put("name", name);
        flags.put("master", master);
        flags.put("ret", returner);
        flags.put("ret_config", returnerConfig);
        flags.put("delimiter", delimiter);
        flags.put("ret_kwargs", valueOf(returnerKwargs));
        flags.put("metadata", valueOf(metadata));
        flags.put("module_executors", valueOf(executors));
        flags.put("executor_opts", valueOf(executorOptions));
        flags.put("tgt_type", targetType != null ? targetType.name() : words.isEmpty() ? null : "glob");
        flags.values().removeIf(Objects::isNull);
        if (!words.isEmpty()) {
            flags.put(
                    "tgt", targetType != null && targetType.list ? words.get(0).replaceAll("\\s+", ",") : words.get(0));
        }
        if (words.size() > 1) {
            flags.putAll(job.fields(words.get(1), words.subList(2, words.size())));
        }
        return flags;
    }

    private static @Nullable Object valueOf(@Nullable String text) {
        return text == null ? null : SaltArguments.value(text);
    }

    /** A label stays as it was typed: version 1.10 is not the number 1.1. */
    private static @Nullable Object valueFor(String path, String typed) {
        Object value = SaltArguments.value(typed);
        boolean changed = (value instanceof Number || value instanceof Boolean)
                && (path.equals("name")
                        || (path.contains(".") && !value.toString().equalsIgnoreCase(typed)));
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
            throw new Exit.Now(
                    Exit.BAD_INPUT, "--set: " + path.get(0) + " is not a map, so nothing can be set inside it.");
        }
        set(inner, path.subList(1, path.size()), value);
    }
}
