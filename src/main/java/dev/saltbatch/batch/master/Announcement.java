package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch's {@code start} or {@code done} event for the master's bus. {@code peer} is the one that its caller has used. */
public record Announcement(
        Jid batch, Kind kind, Map<String, ?> data, @Nullable String peer) {

    /** A 3008 master acts on several other words in this place of the tag; on these two it does not. */
    public enum Kind {
        START,
        DONE
    }

    public String tag() {
        return "salt/batch/" + batch + "/" + Text.word(kind);
    }
}
