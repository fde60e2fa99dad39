package dev.saltbatch.cli.batch;

import dev.saltbatch.salt.format.SaltArguments;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The flags that each set one field of a request. */
final class FieldFlags {
    /** The fields whose values are read as Salt reads an argument. */
    private static final String AS_YAML = "ret_kwargs|metadata|module_executors|executor_opts";

    private final Map<String, OptionSpec> byField = new LinkedHashMap<>();
    private final Map<String, OptionSpec> byTargetType = new LinkedHashMap<>();

    @Spec
    void declare(CommandSpec command) {
        text("batch_wait", "DURATION", "Each freed slot rests this long.", "--batch-wait");
        text("timeout", "DURATION", "Wait before the first probe.", "-t", "--timeout");
        toggle("failhard", "Start no further minion after the first failure.", "--failhard");
        toggle("dry_run", "Run the state runs with test=True, and leave every other step out.", "--dry-run");
        text("max_failures", "SIZE", "The same, after more than this many.", "--max-failures");
        text("subset", "SIZE", "Only this many minions, drawn at random. Without -b, all of them at once.", "--subset");
        text(
                "wait_for_down",
                "DURATION",
                "Wait this long for minions that are down, such as 2h. Each that comes back gets the job.",
                "--wait-for-down");
        text(
                "ignore_pools",
                "WHY",
                "Let no pool hold it, and put the reason on record. This may cost a cluster its quorum.",
                "--ignore-pools");
        text("name", "<name>", "A label for people.", "--name");
        text("master", "<master>", "Which master.", "--master");
        text("ret", "RETURNER", "Also send the returns there.", "--return");
        text("ret_config", "<returnerConfig>", "", "--return_config");
        text("delimiter", "<delimiter>", "", "--delimiter");
        text("ret_kwargs", "<returnerKwargs>", "", "--return_kwargs");
        text("metadata", "<metadata>", "", "--metadata");
        text("module_executors", "<executors>", "", "--module-executors");
        text("executor_opts", "<executorOptions>", "", "--executor-opts");
        byField.values().forEach(command::addOption);

        target("-L", "list", "a list of names, with commas, spaces or line breaks");
        target("-G", "grain", "a grain, such as os:SLES");
        target("-C", "compound", "a compound expression");
        target("-E", "pcre", "a regular expression");
        target("-N", "nodegroup", "a nodegroup");
        target("-I", "pillar", "a pillar value");
        target("-P", "grain_pcre", "a grain with a regular expression");
        target("-J", "pillar_pcre", "a pillar value with a regular expression");
        target("-S", "ipcidr", "an address or a subnet");
        target("-R", "range", "a range expression");
        var oneOf = ArgGroupSpec.builder();
        byTargetType.values().forEach(oneOf::addArg);
        command.addArgGroup(oneOf.build());
    }

    /** A flag without help is hidden. */
    private void text(String field, String label, String help, String... names) {
        var flag = OptionSpec.builder(names).type(String.class).paramLabel(label);
        byField.put(field, flag.description(help).hidden(help.isEmpty()).build());
    }

    private void toggle(String field, String help, String name) {
        byField.put(field, OptionSpec.builder(name).description(help).build());
    }

    private void target(String letter, String type, String what) {
        var flag = OptionSpec.builder(letter, "--" + type.replace('_', '-'));
        byTargetType.put(type, flag.description("The target is " + what + ".").build());
    }

    /** Adds the fields whose flags were given. */
    void addTo(Map<String, @Nullable Object> fields) {
        byField.forEach((field, flag) -> {
            if (flag.getValue() instanceof String text) {
                fields.put(field, field.matches(AS_YAML) ? SaltArguments.value(text) : text);
            } else if (Boolean.TRUE.equals(flag.getValue())) {
                fields.put(field, true);
            }
        });
        byTargetType.forEach((type, flag) -> {
            if (flag.getValue() != null) {
                fields.put("tgt_type", type);
            }
        });
    }
}
