package dev.saltbatch.cli.batch;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "List rollouts, newest first.")
public final class ListCommand extends Subcommand implements Runnable {
    private static final List<String> ROLLOUT_STATES =
            List.of("waiting_for_down", "rolling_back", "rolled_back", "rollback_failed");

    @Option(
            names = "--batches",
            description = "List every batch by itself. With --out json or yaml, that is the default.")
    boolean batches;

    @Option(names = "--rollouts", description = "List rollouts with --out json or yaml too.")
    boolean rollouts;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            completionCandidates = States.class,
            description = "With commas: ${COMPLETION-CANDIDATES}.")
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

    @Option(names = "--template", paramLabel = "NAME")
    String template = "";

    @Option(names = "--approved-by", paramLabel = "GLOB")
    String approver = "";

    @Option(names = "--metadata", paramLabel = "KEY=VALUE", description = "Such as ticket=OPS-1. It may be repeated.")
    Map<String, String> metadata = new LinkedHashMap<>();

    @Option(names = "--limit", paramLabel = "COUNT", description = "Default: 20.")
    int limit = 20;

    static final class States implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Text.words(BatchState.class).stream(), ROLLOUT_STATES.stream())
                    .iterator();
        }
    }

    @Override
    public void run() {
        boolean ofRollouts = listsRollouts();
        var filters = new LinkedHashMap<>(Map.of(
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
                until,
                "template",
                template,
                "approved_by",
                approver));
        filters.values().removeIf(String::isEmpty);
        metadata.forEach((key, value) -> filters.put("metadata." + key, value));
        String query = filters.entrySet().stream()
                .map(filter -> "&" + Client.encode(filter.getKey()) + "=" + Client.encode(filter.getValue()))
                .collect(Collectors.joining());
        String what = ofRollouts ? "rollouts" : "batches";
        JsonNode page = client().get("/" + what + "?limit=" + limit + query);
        output().printList(page.path("items"), "No " + what + ".", ofRollouts ? RolloutReports::row : Reports::row);
        if (page.hasNonNull("next")) {
            terminal().remark("There are older " + what + ". Raise --limit, or give --until.");
        }
    }

    /** Programs that read the list expect the fields of batches, so they get rollouts only by asking for them. */
    private boolean listsRollouts() {
        boolean asked = rollouts
                || !template.isEmpty()
                || !approver.isEmpty()
                || !metadata.isEmpty()
                || ROLLOUT_STATES.stream().anyMatch(state::contains);
        if (asked && batches) {
            throw Exit.badInput(
                    "--batches does not go with --rollouts, --template, --approved-by, --metadata or a state that only rollouts have. Leave one out.");
        }
        return asked || !(batches || output().isJson() || output().format == Output.Format.YAML);
    }
}
