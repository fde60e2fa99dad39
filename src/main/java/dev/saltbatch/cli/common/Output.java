package dev.saltbatch.cli.common;

import dev.saltbatch.salt.format.Highstate;
import dev.saltbatch.salt.format.YamlWriter;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/** How answers and returns are printed, with the flags of {@code salt}. */
public final class Output {
    /** Salt's {@code nested} and {@code highstate} are both our text. */
    public enum Format {
        TEXT,
        JSON,
        YAML,
        TXT,
        CSV,
        NESTED,
        HIGHSTATE
    }

    enum StateOutput {
        FULL,
        TERSE,
        MIXED,
        CHANGES
    }

    @Option(
            names = {"--out", "--output"},
            scope = ScopeType.INHERIT,
            paramLabel = "FORMAT",
            description = "text, json, yaml or txt; for results, also csv.")
    public Format format = Format.TEXT;

    @Option(
            names = {"--out-file", "--output-file"},
            scope = ScopeType.INHERIT,
            paramLabel = "FILE",
            description = "Write the output to this file.")
    private @Nullable String file;

    @Option(
            names = {"--out-file-append", "--output-file-append"},
            scope = ScopeType.INHERIT,
            hidden = true)
    boolean append;

    @Option(
            names = {"--out-indent", "--output-indent"},
            scope = ScopeType.INHERIT,
            hidden = true)
    int indent = -1;

    @Option(
            names = {"--state-output", "--state_output"},
            scope = ScopeType.INHERIT,
            paramLabel = "STYLE",
            description = "full, terse, mixed or changes.")
    StateOutput stateOutput = StateOutput.FULL;

    @Option(
            names = {"--state-verbose", "--state_verbose"},
            scope = ScopeType.INHERIT,
            arity = "1",
            paramLabel = "BOOLEAN",
            description = "False leaves out the states that changed nothing.")
    boolean stateVerbose = true;

    @Option(names = "--output-diff", scope = ScopeType.INHERIT, hidden = true)
    boolean onlyChanges;

    /** The output never has colours. */
    @Option(
            names = {"--no-color", "--no-colour"},
            scope = ScopeType.INHERIT,
            hidden = true)
    boolean noColor;

    public final Terminal terminal = new Terminal();

    public boolean isJson() {
        return format == Format.JSON;
    }

    /** Whether standard output is for a program, and must hold nothing but the data. */
    public boolean isData() {
        return format == Format.JSON || format == Format.YAML || format == Format.TXT;
    }

    public void open() {
        if (file != null) {
            terminal.writeTo(Path.of(file), append);
        }
    }

    /** An answer of the API. */
    public void print(JsonNode answer, Function<JsonNode, String> asText) {
        switch (format) {
            case JSON -> terminal.json(answer, indent);
            case YAML -> terminal.line(YamlWriter.write(answer));
            default -> terminal.line(asText.apply(answer));
        }
    }

    /** A list of the API, with a line for each item. */
    public void printList(JsonNode items, String ifNone, Function<JsonNode, String> row) {
        print(items, all -> all.isEmpty() ? ifNone : all.valueStream().map(row).collect(Collectors.joining("\n")));
    }

    /** Something for the person, which a program's output must not hold. */
    public void tell(String text) {
        if (isData()) {
            terminal.remark(text);
        } else {
            terminal.line(text);
        }
    }

    /** One minion of the results, as {@code salt} prints it in this format. */
    public void printReturn(JsonNode minion, boolean dryRun) {
        String name = minion.path("id").asString();
        JsonNode value = returnOf(minion);
        if (format == Format.TXT) {
            String text = value.isString()
                    ? value.stringValue()
                    : value.isBoolean() ? (value.booleanValue() ? "True" : "False") : value.toString();
            (text.isEmpty() ? Stream.of("") : text.lines())
                    .forEach(line -> terminal.line(Terminal.cell(minion.path("id")) + ": " + line));
        } else {
            print(JsonMapper.shared().createObjectNode().set(name, value), unused -> result(minion, dryRun));
        }
    }

    /** In Salt's words, if there is none. */
    public static JsonNode returnOf(JsonNode minion) {
        return minion.has("return")
                ? minion.get("return")
                : JsonNodeFactory.instance.stringNode("Minion did not return. ["
                        + minion.path("reason").asString(minion.path("state").asString()) + "]");
    }

    public String result(JsonNode minion, boolean dryRun) {
        return Reports.minion(minion) + (dryRun && minion.has("return") ? "  (dry run)" : "") + returnBelow(minion);
    }

    /** The {@code return} of that object on indented lines of its own, or nothing. */
    public String returnBelow(JsonNode holder) {
        Object value = JsonMapper.shared().convertValue(holder.get("return"), Object.class);
        return holder.has("return")
                ? "\n" + Highstate.text(value, this::layOut).indent(4).stripTrailing()
                : "";
    }

    private String layOut(Highstate.State state) {
        boolean unchanged = state.outcome().equals("unchanged");
        if (unchanged && (!stateVerbose || onlyChanges)) {
            return "";
        }
        boolean full = switch (stateOutput) {
            case FULL -> true;
            case TERSE -> false;
            case MIXED -> state.failed();
            case CHANGES -> !unchanged;
        };
        return full ? state.block() : state.oneLine();
    }
}
