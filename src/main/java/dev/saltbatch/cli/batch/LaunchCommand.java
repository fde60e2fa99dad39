package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.salt.format.TypedValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "launch", description = "Start a rollout from a template, and follow it to its end.")
public final class LaunchCommand extends Subcommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TEMPLATE")
    String template = "";

    @Parameters(
            index = "1..*",
            paramLabel = "NAME=VALUE",
            description = "Its parameters. Each is read as the type in its schema.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--from-env",
            paramLabel = "NAME=VARIABLE",
            description = "A parameter from the environment, where others cannot read it.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--limit-to",
            paramLabel = "MINIONS",
            description = "Only these of the template's minions, with commas.")
    private @Nullable String limitTo;

    @Option(names = "--not-before", paramLabel = "TIME")
    private @Nullable String notBefore;

    @Option(names = "--comment", paramLabel = "TEXT", description = "Why, for the history.")
    private @Nullable String comment;

    @Option(names = "--preview", description = "Only ping, and show what it would do.")
    boolean preview;

    @Mixin
    StartOptions start = new StartOptions();

    @Mixin
    Submitter submitter = new Submitter();

    @Override
    public Integer call() throws InterruptedException {
        String path = "/templates/" + Client.encode(template);
        Map<String, Object> body = body(client().get(path).path("parameters"));
        if (preview) {
            output().print(client().send("POST", path + "/preview?wait_timeout=300", body), Reports::plan);
            return Exit.SUCCEEDED;
        }
        return start.follow(
                submitter.submit(client(), terminal(), path + "/launch", body),
                RolloutWatcher.Until.ROLLOUT_ENDS,
                client(),
                output());
    }

    private Map<String, Object> body(JsonNode schemas) {
        var values = new LinkedHashMap<String, @Nullable Object>();
        BiConsumer<String, String> take = (name, typed) -> {
            if (values.containsKey(name)) {
                throw Exit.badInput(name + " is given twice.");
            }
            values.put(name, TypedValue.of(JsonMapper.shared().convertValue(schemas.get(name), Object.class), typed));
        };
        for (String word : words) {
            String[] parts = word.split("=", 2);
            if (parts.length < 2) {
                throw Exit.badInput("Give each parameter as NAME=VALUE. There are: "
                        + String.join(", ", schemas.propertyNames()) + ".");
            }
            take.accept(parts[0], parts[1]);
        }
        variables.forEach((name, variable) -> {
            if (System.getenv(variable) == null) {
                throw Exit.badInput("The variable for " + name + " is not set.");
            }
            take.accept(name, System.getenv(variable));
        });
        return Client.body("parameters", values, "limit_to", limitTo, "not_before", notBefore, "comment", comment);
    }
}
