package dev.saltbatch.webhook;

import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The outbox of webhook messages. Every method blocks. */
@Component
public class WebhookStore {
    /**
     * A message that is due: a line of a batch's history, and what is said of the batch.
     *
     * @param status the batch when the line was written, as the JSON of a {@link BatchEvent}
     * @param tries this one included
     * @param target as JSON, perhaps cut short
     * @param launch as JSON
     * @param failed the first few minions that failed or timed out, as JSON
     */
    record Message(
            String receiver,
            String jid,
            @Nullable String name,
            String master,
            int number,
            Instant at,
            @Nullable String actor,
            HistoryEntry.Kind kind,
            String text,
            String status,
            int tries,
            @Nullable String comment,
            String fun,
            String target,
            String createdBy,
            @Nullable String launch,
            String failed) {}

    /** A message about a firing that launched nothing. */
    record Notice(String receiver, String schedule, Instant dueAt, String outcome, String text, int tries) {}

    private final Sql sql;
    private final Receivers receivers;

    WebhookStore(Sql sql, Receivers receivers) {
        this.sql = sql;
        this.receivers = receivers;
    }

    /** Takes the next due message whose batch has no earlier one pending. Unless it is settled, it is due again after {@code claim}. */
    Optional<Message> claim(String receiver, Duration claim) {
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
                        RETURNING webhook.receiver, batch.jid, batch.name, batch.master, history.number, history.at, history.actor,
                                  upper(history.kind) AS kind, history.text, webhook.status, webhook.tries, history.comment, batch.fun,
                          left(batch.tgt, 200) AS target, batch.created_by, batch.launch,
                          to_json(ARRAY(SELECT id FROM minion WHERE minion.batch = next.batch AND troubled AND state <> 'down'
                                        ORDER BY id LIMIT 10))::text AS failed
                        """)
                .params(Map.of("receiver", receiver, "claim", claim.toString()))
                .query(Message.class)
                .optional());
    }

    /** With no {@code retryAfter}, the message is done with. */
    void settle(Message message, @Nullable Duration retryAfter) {
        String change = "UPDATE webhook SET due_at = now() + ?::interval WHERE (batch, receiver, number) = (?, ?, ?)";
        sql.update(change, Objects.toString(retryAfter, null), message.jid(), message.receiver(), message.number());
    }

    /** Leaves a notice for each receiver that wants to be told of that outcome, in the transaction that records the firing. */
    public void announceFiring(String schedule, Instant dueAt, String outcome) {
        String[] wanting = receivers.all().stream()
                .filter(receiver -> receiver.wants("schedule." + outcome))
                .map(receiver -> receiver.name)
                .toArray(String[]::new);
        String insert =
                "INSERT INTO firing_webhook (receiver, schedule, fired_for) SELECT unnest(?), ?, ?::timestamptz";
        sql.update(insert, wanting, schedule, dueAt.toString());
    }

    Optional<Notice> claimNotice(String receiver, Duration claim) {
        return sql.run(jdbc -> jdbc.sql("""
                WITH next AS (SELECT schedule, fired_for FROM firing_webhook WHERE receiver = :receiver AND due_at <= now()
                              ORDER BY fired_for LIMIT 1 FOR UPDATE SKIP LOCKED)
                UPDATE firing_webhook message SET due_at = now() + :claim::interval, tries = tries + 1
                FROM next JOIN firing ON (firing.schedule, firing.due_at) = (next.schedule, next.fired_for)
                WHERE (message.receiver, message.schedule, message.fired_for) = (:receiver, next.schedule, next.fired_for)
                RETURNING message.receiver, firing.schedule, firing.due_at, firing.outcome, firing.text, message.tries
                """)
                .params(Map.of("receiver", receiver, "claim", claim.toString()))
                .query(Notice.class)
                .optional());
    }

    void settle(Notice notice, @Nullable Duration retryAfter) {
        String where = " WHERE (receiver, schedule, fired_for) = (?, ?, ?::timestamptz)";
        String time = notice.dueAt().toString();
        if (retryAfter == null) {
            sql.update("DELETE FROM firing_webhook" + where, notice.receiver(), notice.schedule(), time);
        } else {
            String change = "UPDATE firing_webhook SET due_at = now() + ?::interval" + where;
            sql.update(change, retryAfter.toString(), notice.receiver(), notice.schedule(), time);
        }
    }
}
