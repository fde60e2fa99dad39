package dev.saltbatch.webhook;

import static dev.saltbatch.webhook.ChatText.quoted;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A line of a rollout's history.
 *
 * @param latest the batch that the facts name
 */
record RolloutNotice(Asked first, Asked latest, String kind, int number, RolloutFacts facts) implements Notice {
    @Override
    public String id() {
        return "msg_rollout_" + first.jid() + "_" + number;
    }

    /** A rollback has a name of its own. */
    @Override
    public boolean isFor(Receiver receiver) {
        return receiver.follows(
                Stream.concat(first.names().stream(), latest.names().stream()).toList());
    }

    @Override
    public void describe(ObjectNode data, String publicUrl) {
        data.put("rollout", first.jid())
                .put("name", first.name())
                .put("master", first.master())
                .put("state", facts.state())
                .put("reason", facts.reason())
                .put("reason_code", facts.reasonCode())
                .put("by", facts.by())
                .put("text", facts.text())
                .put("comment", facts.comment())
                .put("batch", facts.batch())
                .put("template", first.template())
                .put("dry_run", first.isDryRun())
                .put("created_by", first.createdBy())
                .putPOJO("approved_by", facts.approvedBy())
                .put("awaited", facts.awaited())
                .put("waits_until", Objects.toString(facts.waitsUntil(), null))
                .put("url", publicUrl.isEmpty() ? null : publicUrl + page())
                .putPOJO("counts", facts.counts());
    }

    @Override
    public List<String> chatLines() {
        String news = switch (kind) {
            case "waiting_for_down" -> "waits for minions that are down";
            case "catching_up" -> "catches up on minions that are back";
            case "retrying" -> "is being retried";
            case "rolling_back" -> "is being rolled back";
            case "wait_ended" -> "has had its wait ended";
            case "ended" -> "has ended: *" + facts.state().replace('_', ' ') + "*";
            default -> "has been " + kind;
        };
        String by = facts.by() == null ? "" : " by " + quoted(facts.by());
        var lines = new ArrayList<>(
                List.of("Rollout " + first.title() + " " + news + by + ".", first.sentence(facts.approvedBy())));
        String why = kind.equals("ended") ? facts.reason() : facts.text();
        if (why != null) {
            lines.add(ChatText.withComment(why, facts.comment()));
        }
        String standings = facts.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0 && !count.getKey().equals("targeted"))
                .map(count -> count.getValue() + " " + count.getKey().replace('_', ' '))
                .collect(Collectors.joining(", "));
        if (!standings.isEmpty()) {
            lines.add("Minions: " + standings + ".");
        }
        if (!facts.failed().isEmpty()) {
            int failures = Stream.of("failed", "unknown", "rollback_failed")
                    .mapToInt(standing -> facts.counts().getOrDefault(standing, 0))
                    .sum();
            lines.add(ChatText.failures(facts.failed(), failures));
        }
        return lines;
    }

    @Override
    public String page() {
        return "/rollouts/" + first.jid();
    }
}
