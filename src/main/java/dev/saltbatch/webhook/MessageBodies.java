package dev.saltbatch.webhook;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.request.Launch;
import dev.saltbatch.store.format.StoredJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes what receivers are sent. It holds no arguments and no returns. {@code publicUrl} may be empty. */
record MessageBodies(String publicUrl) {
    String of(WebhookStore.Message message, Receiver.Format format) {
        String path = "/batches/" + message.jid();
        BatchEvent status = StoredJson.read(message.status(), BatchEvent.class);
        Launch launch = message.launch() == null ? null : StoredJson.read(message.launch(), Launch.class);
        if (format == Receiver.Format.SLACK) {
            return chat(linesOf(message, status, launch), path);
        }
        ObjectNode body = envelope(requireNonNull(Receiver.TYPES.get(message.kind())), message.at());
        body.putObject("data")
                .put("jid", message.jid())
                .put("name", message.name())
                .put("master", message.master())
                .put("state", status.state())
                .put("reason", status.reason())
                .put("reason_code", status.reasonCode())
                .put("by", message.actor())
                .put("text", message.text())
                .put("template", launch == null ? null : launch.template())
                .put("url", publicUrl.isEmpty() ? null : publicUrl + path)
                .putPOJO("counts", status.counts());
        return JsonMapper.shared().writeValueAsString(body);
    }

    String of(WebhookStore.Notice notice, Receiver.Format format) {
        if (format == Receiver.Format.SLACK) {
            String news = " " + notice.outcome() + " its firing of " + notice.dueAt() + ".";
            return chat(List.of("Schedule " + quoted(notice.schedule()) + news, quoted(notice.text())), "/schedules");
        }
        ObjectNode body = envelope("schedule." + notice.outcome(), notice.dueAt());
        body.putObject("data").put("schedule", notice.schedule()).put("text", notice.text());
        return JsonMapper.shared().writeValueAsString(body);
    }

    private static ObjectNode envelope(String type, Instant at) {
        return JsonMapper.shared().createObjectNode().put("type", type).put("timestamp", at.toString());
    }

    private String chat(List<String> lines, String path) {
        String link = publicUrl.isEmpty() ? "" : "\n" + publicUrl + path;
        return JsonMapper.shared().writeValueAsString(Map.of("text", String.join("\n", lines) + link));
    }

    private static List<String> linesOf(WebhookStore.Message message, BatchEvent status, @Nullable Launch launch) {
        String news = switch (message.kind()) {
            case STARTED -> "has started";
            case PAUSED -> "is paused";
            case AWAITING_APPROVAL -> "waits for approval";
            case FINISHED -> "has ended: *" + status.state() + "*";
            default -> "waits";
        };
        String origin =
                launch == null ? "" : " from template " + quoted(launch.template()) + ", version " + launch.version();
        var lines = new ArrayList<>(List.of(
                "Batch " + (message.name() == null ? message.jid() : quoted(message.name())) + " " + news + ".",
                quoted(message.fun()) + " on " + quoted(message.target().replace("\"", "")) + ", launched by "
                        + quoted(message.createdBy())
                        + origin + "."));
        String why = message.kind() == HistoryEntry.Kind.FINISHED || message.actor() != null
                ? status.reason()
                : message.text();
        if (why != null) {
            lines.add(quoted(why + (message.comment() == null ? "" : " " + message.comment())));
        }
        Map<String, Integer> counts = status.counts();
        int failures = counts.getOrDefault("failed", 0) + counts.getOrDefault("timed_out", 0);
        if (message.kind() == HistoryEntry.Kind.FINISHED) {
            lines.add(counts.get("succeeded") + " of " + counts.get("targeted") + " minions succeeded.");
        }
        if (failures > 0) {
            List<String> failed = List.of(StoredJson.read(message.failed(), String[].class));
            lines.add("Failed or timed out: "
                    + failed.stream().map(MessageBodies::quoted).collect(Collectors.joining(", "))
                    + (failures > failed.size() ? " and " + (failures - failed.size()) + " more." : "."));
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
