package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Follows a rollout from one of its batches on: each batch in turn, and what happens between them. */
final class RolloutWatcher {
    /** Whose end the command waits for, and exits by. */
    enum Until {
        ROLLOUT_ENDS,
        /** A rollback that follows the batch is watched too, but no wait for down minions. */
        BATCH_ENDS
    }

    private final Client client;
    private final Output output;
    private final WatchOptions options;
    private final Polling polling;
    private final JsonNode start;
    private final Until asked;
    private final String id;
    private final List<EndReport> ended = new ArrayList<>();
    private boolean hasPhases;
    private int linesRead;
    private @Nullable JsonNode lastSeen;

    RolloutWatcher(Client client, Output output, WatchOptions options, JsonNode batch, Until until) {
        this.client = client;
        this.output = output;
        this.options = options;
        this.polling = new Polling(output.terminal);
        this.start = batch;
        this.asked = until;
        this.id = batch.path("rollout").asString();
    }

    /** Returns the exit code. */
    int watch() throws InterruptedException {
        String jid = start.path("jid").asString();
        if (options.verbose || options.showJid) {
            output.tell((options.verbose ? "Executing job with jid " : "jid: ") + jid);
        }
        JsonNode atFirst = polling.until(() -> Optional.of(client.get("/rollouts/" + id)));
        hasPhases = RolloutReports.hasPhases(atFirst);
        if (atFirst.path("dry_run").asBoolean()) {
            output.tell("This is a dry run: nothing is changed.");
        }
        String goesOn = "The rollout goes on.\n  Watch it again: saltbatch watch " + jid
                + "\n  Cancel it:      saltbatch cancel " + id;
        var onInterrupt = new Thread(() -> output.terminal.remark("Detached. " + goesOn));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            JsonNode rollout = follow(atFirst);
            printEnd(rollout);
            boolean isUndoneAsAsked = hasPhases
                    && RolloutReports.undoes(start)
                    && rollout.path("state").asString().equals("rolled_back");
            return isUndoneAsAsked
                    ? Exit.SUCCEEDED
                    : Exit.of(
                                    until() == Until.ROLLOUT_ENDS
                                            ? rollout
                                            : ended.get(0).batch())
                            .orElseThrow();
        } catch (Exit.Now e) {
            throw e.code == Exit.NO_SERVICE ? new Exit.Now(e.code, e.getMessage() + " " + goesOn) : e;
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
    }

    /** With phases or masters, a retry and a rollback have many batches too. */
    private Until until() {
        return hasPhases ? Until.ROLLOUT_ENDS : asked;
    }

    /** Returns the rollout as it stands when there is nothing more to follow. */
    private JsonNode follow(JsonNode atFirst) throws InterruptedException {
        JsonNode batch = start;
        JsonNode rollout = atFirst;
        while (true) {
            if (hasPhases) {
                output.tell((output.isData() ? "" : "\n") + RolloutReports.heading(rollout, batch));
            }
            // A program must not take the returns of a rollback for those of the job that it has asked for.
            boolean withReturns = !output.isData() || RolloutReports.undoes(batch) == RolloutReports.undoes(start);
            var watcher = new BatchWatcher(
                    client, output, options, polling, atFirst.path("dry_run").asBoolean(), withReturns);
            var report = new EndReport(
                    client, output, options, watcher.follow(batch.path("jid").asString()), withReturns);
            ended.add(report);
            report.print();
            rollout = polling.until(this::whatFollows);
            Optional<JsonNode> next =
                    nextIn(rollout).filter(later -> until() == Until.ROLLOUT_ENDS || RolloutReports.undoes(later));
            if (next.isEmpty()) {
                return rollout;
            }
            batch = next.get();
        }
    }

    /** The rollout, once it has another batch or has come as far as it is followed. */
    private Optional<JsonNode> whatFollows() {
        JsonNode rollout = client.get("/rollouts/" + id + "?wait=finished&wait_timeout=1");
        Optional<JsonNode> next = nextIn(rollout);
        if (next.isPresent() || !rollout.equals(lastSeen)) {
            tellHistory(next.map(batch -> timeOf(batch, "created_at")).orElse(Instant.MAX));
        }
        lastSeen = next.isPresent() ? null : rollout; // the lines after that batch are still to be told
        boolean waits = rollout.path("state").asString().matches("waiting_for_down|paused");
        if (next.isPresent() || rollout.hasNonNull("finished_at") || (waits && until() == Until.BATCH_ENDS)) {
            return Optional.of(rollout);
        }
        if (waits && !output.isData()) {
            output.terminal.status(Terminal.cell(rollout.path("reason")));
        }
        return Optional.empty();
    }

    private Optional<JsonNode> nextIn(JsonNode rollout) {
        JsonNode last = ended.get(ended.size() - 1).batch().path("jid");
        return rollout.path("batches")
                .valueStream()
                .dropWhile(batch -> !batch.path("jid").equals(last))
                .skip(1)
                .findFirst();
    }

    /** Prints the rollout's own new lines up to that time. An end has a fuller line of its own. */
    private void tellHistory(Instant upTo) {
        List<JsonNode> lines = client.get("/rollouts/" + id + "/history")
                .path("items")
                .valueStream()
                .filter(line -> !line.hasNonNull("batch"))
                .skip(linesRead)
                .takeWhile(line -> !timeOf(line, "at").isAfter(upTo))
                .toList();
        linesRead += lines.size();
        lines.stream()
                .filter(line -> timeOf(line, "at").isAfter(timeOf(start, "created_at")))
                .filter(line -> !line.path("kind").asString().matches("ended|phase_started"))
                .forEach(line -> output.tell((output.isData() ? "" : "\n") + Reports.historyLine(line)));
    }

    private static Instant timeOf(JsonNode holder, String field) {
        return Instant.parse(holder.path(field).asString());
    }

    /** Of a rollout that is no more than its one batch, all has been said. */
    private void printEnd(JsonNode rollout) {
        String warning = Terminal.cell(rollout.path("warning"));
        for (EndReport report : ended) {
            warning = warning.replace(Terminal.cell(report.batch().path("warning")), "");
        }
        if (!warning.isBlank()) {
            output.terminal.remark("Warning: " + warning.strip());
        }
        if (!RolloutReports.isJust(rollout, ended.get(0).batch())
                || (!output.isJson() && !rollout.path("approved_by").isEmpty())) {
            output.tell("\n" + RolloutReports.summary(rollout) + RolloutReports.phases(rollout) + "\n"
                    + RolloutReports.people(rollout));
        }
        if (output.isJson()) {
            output.print(asJson(rollout), JsonNode::toString);
        }
    }

    /** One value, however many batches there were. */
    private JsonNode asJson(JsonNode rollout) {
        if (options.atTheEnd && hasPhases) {
            ObjectNode byPhase = JsonMapper.shared().createObjectNode();
            ended.stream()
                    .filter(EndReport::withReturns)
                    .collect(Collectors.groupingBy(
                            report -> RolloutReports.placeOf(report.batch().path("phase"), report.batch()),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .forEach((place, reports) -> byPhase.set(place, EndReport.latestReturns(reports)));
            return byPhase;
        }
        if (options.atTheEnd) {
            return EndReport.latestReturns(
                    ended.stream().filter(EndReport::withReturns).toList());
        }
        ObjectNode all = RolloutReports.with(ended.get(0).asJson(), rollout);
        all.putArray("later_batches")
                .addAll(ended.stream().skip(1).map(EndReport::asJson).toList());
        return all;
    }
}
