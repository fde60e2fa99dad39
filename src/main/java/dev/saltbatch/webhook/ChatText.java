package dev.saltbatch.webhook;

import dev.saltbatch.batch.model.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts what users and minions wrote into a chat message, as plain text. */
final class ChatText {
    /** Slack splits or cuts a longer message, and so do older Mattermost databases. A cut would turn quoted text into markup. */
    private static final int LONGEST_MESSAGE = 4000;

    private ChatText() {}

    /** The lines, as far as they fit before the {@code ending}. */
    static String message(List<String> lines, String ending) {
        String text = String.join("\n", lines);
        int room = LONGEST_MESSAGE - ending.length();
        if (text.length() <= room) {
            return text + ending;
        }
        String cut = text.substring(0, Math.max(0, room - 2)).replaceFirst("(&\\w{0,3}|[@\\p{Cs}])\\z", "");
        boolean inQuote = cut.chars().filter(c -> c == '`').count() % 2 == 1;
        return cut + (inQuote ? "…`" : "…") + ending;
    }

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
