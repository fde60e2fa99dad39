package dev.saltbatch.webhook;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.request.Launch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes what receivers are sent. It holds no arguments and no returns. {@code publicUrl} may be empty. */
record MessageBodies(String publicUrl) {
    String of(WebhookStore.Message message, Receiver.Format format) {
        String path = "/batches/" + message.batch();
        if (format == Receiver.Format.SLACK) {
            return chat(linesOf(message), path);
        }
        Launch launch = message.about().launch();
        ObjectNode body = envelope(
                requireNonNull(Receiver.TYPES.get(message.line().kind())),
                message.line().at());
        body.putObject("data")
                .put("jid", message.batch().value())
                .put("name", message.name())
                .put("master", message.master())
                .put("state", message.status().state())
                .put("reason", message.status().reason())
                .put("reason_code", message.status().reasonCode())
                .put("by", message.line().by())
                .put("text", message.line().text())
                .put("template", launch == null ? null : launch.template())
                .put("url", publicUrl.isEmpty() ? null : publicUrl + path)
                .putPOJO("counts", message.status().counts());
        return JsonMapper.shared().writeValueAsString(body);
    }

    String of(WebhookStore.Notice notice, Receiver.Format format) {
        if (format == Receiver.Format.SLACK) {
            return chat(
                    List.of(
                            "Schedule " + quoted(notice.schedule()) + " " + notice.outcome() + " its firing of "
                                    + notice.dueAt() + ".",
                            quoted(notice.text())),
                    "/schedules");
        }
        ObjectNode body = envelope("schedule." + notice.outcome(), notice.dueAt());
        body.putObject("data").put("schedule", notice.schedule()).put("text", notice.text());
        return JsonMapper.shared().writeValueAsString(body);
    }

    private static ObjectNode envelope(String type, Instant at) {
        return JsonMapper.shared().createObjectNode().put("type", type).put("timestamp", at.toString());
    }

    private String chat(List<String> lines, String path) {
        return JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "text", String.join("\n", lines) + (publicUrl.isEmpty() ? "" : "\n" + publicUrl + path)));
    }

    private static List<String> linesOf(WebhookStore.Message message) {
        WebhookStore.About about = message.about();
        Launch launch = about.launch();
        HistoryEntry line = message.line();
        String news = switch (line.kind()) {
            case STARTED -> "has started";
            case PAUSED -> "is paused";
            case AWAITING_APPROVAL -> "waits for approval";
            case FINISHED -> "has ended: *" + message.status().state() + "*";
            default -> "waits";
        };
        var lines = new ArrayList<>(List.of(
                "Batch " + (message.name() == null ? message.batch() : quoted(message.name())) + " " + news + ".",
                quoted(about.fun()) + " on " + quoted(about.target().replace("\"", "")) + ", launched by "
                        + quoted(about.createdBy())
                        + (launch == null
                                ? "."
                                : " from template " + quoted(launch.template()) + ", version " + launch.version()
                                        + ".")));
        String why = line.kind() == HistoryEntry.Kind.FINISHED || line.by() != null
                ? message.status().reason()
                : line.text();
        if (why != null) {
            lines.add(quoted(why + (line.comment() == null ? "" : " " + line.comment())));
        }
        Map<String, Integer> counts = message.status().counts();
        int failures = counts.getOrDefault("failed", 0) + counts.getOrDefault("timed_out", 0);
        if (line.kind() == HistoryEntry.Kind.FINISHED) {
            lines.add(counts.get("succeeded") + " of " + counts.get("targeted") + " minions succeeded.");
        }
        if (failures > 0) {
            lines.add("Failed or timed out: "
                    + about.failed().stream().map(MessageBodies::quoted).collect(Collectors.joining(", "))
                    + (failures > about.failed().size()
                            ? " and " + (failures - about.failed().size()) + " more."
                            : "."));
        }
        return lines;
    }

    /** As code, which has no markup. Slack reads angle brackets even there, and a zero-width space keeps a mention from being one. */
    private static String quoted(String text) {
        return "`"
                + Text.clip(text, 500)
                        .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ")
                        .replace('`', '\'')
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replace("@", "@\u200b")
                + "`";
    }
}
