package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.scheduler.port.WebhookStore;
import dev.saltbatch.service.view.BatchEvent;
import dev.saltbatch.store.format.StoredJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

@Component
class PostgresWebhookStore implements WebhookStore {
    record Claimed(
            String jid,
            @Nullable String name,
            String master,
            int number,
            Instant at,
            @Nullable String actor,
            String kind,
            String text,
            String status,
            int tries) {
        Message toMessage(String receiver) {
            var line = new HistoryEntry(number, at, actor, Text.constant(HistoryEntry.Kind.class, kind), text, null);
            return new Message(
                    receiver, new Jid(jid), name, master, line, StoredJson.read(status, BatchEvent.class), tries);
        }
    }

    private final Sql sql;

    PostgresWebhookStore(Sql sql) {
        this.sql = sql;
    }

    @Override
    public Optional<Message> claim(String receiver, Duration claim) {
        return sql.run(jdbc -> jdbc.sql("""
                        WITH next AS (
                            SELECT batch, number FROM webhook
                            WHERE receiver = :receiver AND due_at <= now() AND NOT EXISTS (
                                SELECT FROM webhook earlier
                                WHERE (earlier.batch, earlier.receiver) = (webhook.batch, webhook.receiver)
                                  AND earlier.number < webhook.number AND earlier.due_at IS NOT NULL)
                            ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                        UPDATE webhook SET due_at = now() + :claim::interval, tries = tries + 1
                        FROM next JOIN history USING (batch, number) JOIN batch ON batch.jid = next.batch
                        WHERE (webhook.batch, webhook.receiver, webhook.number) = (next.batch, :receiver, next.number)
                        RETURNING batch.jid, batch.name, batch.master, history.number, history.at, history.actor, history.kind,
                                  history.text, webhook.status, webhook.tries
                        """)
                .params(Map.of("receiver", receiver, "claim", claim.toString()))
                .query(Claimed.class)
                .optional()
                .map(claimed -> claimed.toMessage(receiver)));
    }

    @Override
    public void settle(Message message, @Nullable Duration retryAfter) {
        sql.run(jdbc -> jdbc.sql(
                        "UPDATE webhook SET due_at = now() + ?::interval WHERE (batch, receiver, number) = (?, ?, ?)")
                .param(Objects.toString(retryAfter, null))
                .params(
                        message.batch().value(),
                        message.receiver(),
                        message.line().number())
                .update());
    }
}
