package dev.saltbatch.webhook;

import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes what receivers are sent. {@code publicUrl} may be empty. */
record MessageBodies(String publicUrl) {
    String of(WebhookStore.Message message, Notice notice, Receiver.Format format) {
        if (format == Receiver.Format.SLACK) {
            String link = publicUrl.isEmpty() ? "" : "\n" + publicUrl + notice.page();
            return JsonMapper.shared().writeValueAsString(Map.of("text", ChatText.message(notice.chatLines(), link)));
        }
        ObjectNode body = JsonMapper.shared()
                .createObjectNode()
                .put("type", message.type())
                .put("timestamp", message.at().toString());
        notice.describe(body.putObject("data"), publicUrl);
        return JsonMapper.shared().writeValueAsString(body);
    }
}
