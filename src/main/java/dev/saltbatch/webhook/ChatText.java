package dev.saltbatch.webhook;

import dev.saltbatch.batch.model.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts what users and minions wrote into a chat message, as plain text. */
final class ChatText {
    private ChatText() {}

    /** As code, which has no markup. Slack reads angle brackets even there, and a zero-width space keeps a mention from being one. */
    static String quoted(String text) {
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

    static String quoted(List<String> texts) {
        return texts.stream().map(ChatText::quoted).collect(Collectors.joining(", "));
    }

    static String withComment(String text, @Nullable String comment) {
        return quoted(comment == null ? text : text + " " + comment);
    }

    /** {@code named} are the first few of {@code count}. */
    static String failures(List<String> named, int count) {
        return "Failed or timed out: " + quoted(named)
                + (count > named.size() ? " and " + (count - named.size()) + " more." : ".");
    }
}
