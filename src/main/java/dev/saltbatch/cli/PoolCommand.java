package dev.saltbatch.cli;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "pool", description = "List, show and delete pools, and clear or forget a member. apply stores them.")
final class PoolCommand extends DefinitionCommand {

    private static final String WHY = "Why, for the pool's history.";

    private static final List<String> STATUS = List.of("checked_at", "groups", "held_batches", "members");

    PoolCommand() {
        super("pool");
    }

    @Override
    String row(JsonNode pool) {
        long full = pool.path("groups")
                .valueStream()
                .filter(group -> group.path("full").asBoolean())
                .count();
        int size = pool.path("groups")
                .valueStream()
                .mapToInt(group -> group.path("size").asInt())
                .sum();
        return Text.minions(size)
                + (pool.path("groups").size() > 1
                        ? " in " + pool.path("groups").size() + " groups, " + full + " at the limit"
                        : full > 0 ? ", at the limit" : "")
                + (pool.path("held_batches").isEmpty() ? "" : ", holds batches")
                + (pool.has("warning") ? ", has a warning" : "");
    }

    @Override
    String details(JsonNode pool) {
        var lines = new ArrayList<String>();
        lines.add(super.details(pool.deepCopy().asObject().without(STATUS)).stripTrailing());
        lines.add(
                pool.has("checked_at")
                        ? "\nAll members were last asked at " + Reports.time(pool.get("checked_at")) + "."
                        : "");
        for (JsonNode group : pool.path("groups")) {
            lines.add("\n" + heading(group));
            addMembers(lines, pool, member -> member.path("group").equals(group.path("group")));
        }
        if (pool.hasNonNull("group_by")
                && pool.path("members").valueStream().anyMatch(member -> !member.hasNonNull("group"))) {
            lines.add("\nGroup not known:");
            addMembers(lines, pool, member -> !member.hasNonNull("group"));
        }
        pool.path("held_batches")
                .forEach(batch -> lines.add("\nBatch " + batch.path("jid").asString() + " waits"
                        + (batch.hasNonNull("since") ? " since " + Reports.time(batch.get("since")) : "") + ". "
                        + Terminal.cell(batch.path("reason"))));
        return String.join("\n", lines);
    }

    private static String heading(JsonNode group) {
        String name = !group.hasNonNull("group")
                ? "Members"
                : group.get("group").asString().isEmpty()
                        ? "Without the grain"
                        : "Group " + Terminal.cell(group.get("group"));
        return name + ": " + group.path("unavailable").size() + " of " + group.path("size") + " unavailable, and "
                + group.path("max_unavailable") + " may be.";
    }

    private static void addMembers(List<String> lines, JsonNode pool, Predicate<JsonNode> wanted) {
        pool.path("members")
                .valueStream()
                .filter(wanted)
                .forEach(member -> lines.add("  %-24s %-10s since %s  %s"
                        .formatted(
                                Terminal.cell(member.path("id")),
                                member.path("state").asString(),
                                Reports.time(member.path("since")),
                                member.path("state").asString().equals("available")
                                        ? ""
                                        : Terminal.cell(member.path("text")))
                        .stripTrailing()));
    }

    @Command(description = "Say that a member which has failed is well again.")
    void clear(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "MINION") String minion,
            @Option(names = "--comment", required = true, paramLabel = "TEXT", description = WHY) String comment) {
        order("POST", path(name) + "/members/" + Client.encode(minion) + "/clear", Map.of("comment", comment));
    }

    @Command(description = "Forget a member that is gone for good, so that it no longer counts.")
    void forget(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "MINION") String minion,
            @Option(names = "--comment", required = true, paramLabel = "TEXT", description = WHY) String comment) {
        order("DELETE", path(name) + "/members/" + Client.encode(minion) + "?comment=" + Client.encode(comment), null);
    }

    private void order(String method, String path, @Nullable Object body) {
        Client client = client();
        output().print(client.send(method, path, body), this::details);
        if (client.onlyAccepted()) {
            terminal().remark("That is stored, and takes effect as soon as a replica runs this master's batches.");
        }
    }

    @Command(description = "Print who has changed or overruled it, newest first.")
    void history(@Parameters(paramLabel = "NAME") String name) {
        output().printList(
                        client().get(path(name) + "/history?limit=1000").path("items"),
                        "It has no history.",
                        PoolCommand::event);
    }

    private static String event(JsonNode line) {
        return "%s  %-9s %s by %s  %s"
                .formatted(
                        Reports.time(line.path("at")),
                        line.path("kind").asString(),
                        line.hasNonNull("minion")
                                ? Terminal.cell(line.get("minion"))
                                : line.hasNonNull("batch")
                                        ? "in batch " + line.get("batch").asString()
                                        : "the pool",
                        Terminal.cell(line.path("by")),
                        Terminal.cell(line.path("comment")))
                .strip();
    }
}
