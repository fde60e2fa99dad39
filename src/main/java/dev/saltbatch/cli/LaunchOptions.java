package dev.saltbatch.cli;

import dev.saltbatch.salt.format.TypedValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code launch} sends. */
final class LaunchOptions {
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
    @Nullable
    String limitTo;

    @Option(names = "--not-before", paramLabel = "TIME")
    @Nullable
    String notBefore;

    @Option(names = "--comment", paramLabel = "TEXT", description = "Why, for the history.")
    @Nullable
    String comment;

    String path() {
        return "/templates/" + Client.encode(template);
    }

    Map<String, Object> body(Client client) {
        JsonNode schemas = client.sendToRoot("GET", path(), null).path("parameters");
        var values = new LinkedHashMap<String, @Nullable Object>();
        BiConsumer<String, String> take = (name, typed) -> {
            if (values.containsKey(name)) {
                throw new Exit.Now(Exit.BAD_INPUT, name + " is given twice.");
            }
            values.put(name, TypedValue.of(JsonMapper.shared().convertValue(schemas.get(name), Object.class), typed));
        };
        for (String word : words) {
            String[] parts = word.split("=", 2);
            if (parts.length < 2) {
                throw new Exit.Now(
                        Exit.BAD_INPUT,
                        "Give each parameter as NAME=VALUE. There are: " + String.join(", ", schemas.propertyNames())
                                + ".");
            }
            take.accept(parts[0], parts[1]);
        }
        variables.forEach((name, variable) -> take.accept(
                name,
                Optional.ofNullable(System.getenv(variable))
                        .orElseThrow(() -> new Exit.Now(Exit.BAD_INPUT, "The variable for " + name + " is not set."))));
        return Cli.body("parameters", values, "limit_to", limitTo, "not_before", notBefore, "comment", comment);
    }
}
