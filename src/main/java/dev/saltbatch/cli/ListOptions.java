package dev.saltbatch.cli;

import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The filters of {@code list}. */
final class ListOptions {
    @Option(names = "--state", paramLabel = "STATE")
    String state = "";

    @Option(names = "--fun", paramLabel = "GLOB")
    String fun = "";

    @Option(names = "--minion", paramLabel = "GLOB")
    String minion = "";

    @Option(names = "--name", paramLabel = "PART")
    String name = "";

    @Option(
            names = {"--user", "--created-by"},
            paramLabel = "GLOB")
    String user = "";

    @Option(names = "--master", paramLabel = "NAME")
    String master = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "A date, which is read in UTC, or a time with its offset.")
    String since = "";

    @Option(names = "--until", paramLabel = "TIME")
    String until = "";

    @Option(names = "--limit", paramLabel = "COUNT", description = "Default: 20.")
    int limit = 20;

    String query() {
        return Map.of(
                        "state",
                        state,
                        "fun",
                        fun,
                        "minion",
                        minion,
                        "name",
                        name,
                        "created_by",
                        user,
                        "master",
                        master,
                        "since",
                        since,
                        "until",
                        until)
                .entrySet()
                .stream()
                .map(filter -> "&" + filter.getKey() + "=" + Client.encode(filter.getValue()))
                .collect(Collectors.joining("", "?limit=" + limit, ""));
    }
}
