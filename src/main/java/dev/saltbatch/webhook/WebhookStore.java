package dev.saltbatch.webhook;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.query.Launch;
import dev.saltbatch.schedule.Firing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outbox of webhook messages. Every method blocks. */
public interface WebhookStore {
    /**
     * A message that is due.
     *
     * @param status the batch when the line was written
     * @param tries this one included
     */
    record Message(
            String receiver,
            Jid batch,
            @Nullable String name,
            String master,
            HistoryEntry line,
            BatchEvent status,
            About about,
            int tries) {}

    /**
     * What a chat message says of a batch.
     *
     * @param target as JSON, perhaps cut short
     * @param failed the first few minions that failed or timed out
     */
    record About(
            String fun,
            String target,
            String createdBy,
            @Nullable Launch launch,
            List<String> failed) {}

    /** A message about a firing that launched nothing. */
    record Notice(String receiver, String schedule, Firing firing, int tries) {}

    /** Takes the next due message whose batch has no earlier one pending. Unless it is settled, it is due again after {@code claim}. */
    Optional<Message> claim(String receiver, Duration claim);

    /** With no {@code retryAfter}, the message is done with. */
    void settle(Message message, @Nullable Duration retryAfter);

    Optional<Notice> claimNotice(String receiver, Duration claim);

    void settle(Notice notice, @Nullable Duration retryAfter);
}
