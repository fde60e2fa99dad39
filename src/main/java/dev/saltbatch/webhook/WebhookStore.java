package dev.saltbatch.webhook;

import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The outbox of webhook messages. Each is added in the transaction that stores what it reports, and those about a batch by its
 * master's owner. Every method blocks.
 */
@Component
public class WebhookStore {
    /**
     * A row of the outbox.
     *
     * @param number of the line in the batch's or the rollout's history
     * @param facts JSON, which depends on the type
     * @param tries this one included
     */
    record Message(
            long id,
            String type,
            Instant at,
            @Nullable String rollout,
            @Nullable String batch,
            @Nullable Integer number,
            String facts,
            int tries,
            Instant createdAt) {}

    private final Sql sql;
    private final Receivers receivers;

    WebhookStore(Sql sql, Receivers receivers) {
        this.sql = sql;
        this.receivers = receivers;
    }

    public void announceFiring(String schedule, Instant dueAt, String outcome, String text) {
        add("schedule." + outcome, dueAt, null, null, () -> new FiringNotice.Facts(schedule, text));
    }

    /** The facts are asked for only if a receiver wants that kind of line. */
    public void announceRollout(String rollout, int number, Instant at, String kind, Supplier<RolloutFacts> facts) {
        add("rollout." + kind, at, rollout, number, facts);
    }

    private void add(String type, Instant at, @Nullable String rollout, @Nullable Integer number, Supplier<?> facts) {
        String[] wanting = receivers.wanting(type).toArray(String[]::new);
        if (wanting.length > 0) {
            sql.update(
                    "INSERT INTO webhook (receiver, type, at, rollout, number, facts) SELECT unnest(?), ?, ?::timestamptz, ?::text, ?::int, ?",
                    wanting,
                    type,
                    at.toString(),
                    rollout,
                    number,
                    StoredJson.write(facts.get()));
        }
    }

    /** Takes the next due message whose rollout has no earlier one pending. Unless it is removed or put off, it is due again after {@code claim}. */
    Optional<Message> claim(String receiver, Duration claim) {
        return sql.run(jdbc -> jdbc.sql("""
                        UPDATE webhook SET due_at = now() + :claim::interval, tries = tries + 1
                        WHERE id = (
                            SELECT id FROM webhook
                            WHERE receiver = :receiver AND due_at <= now()
                              AND NOT EXISTS (SELECT FROM webhook_turn WHERE receiver = :receiver AND next_at > now()) AND NOT EXISTS (
                                SELECT FROM webhook earlier
                                WHERE (earlier.rollout, earlier.receiver) = (webhook.rollout, webhook.receiver) AND earlier.id < webhook.id)
                            ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                        RETURNING id, type, at, rollout, batch, number, facts, tries, created_at
                        """)
                .params(Map.of("receiver", receiver, "claim", claim.toString()))
                .query(Message.class)
                .optional());
    }

    /** Keeps the other replicas from that receiver until {@link #nextTurnIn}, or for {@code most}. If one was first, the message is given back. */
    boolean takeTurn(Message message, String receiver, Duration most) {
        boolean taken =
                sql.run(jdbc -> jdbc.sql("""
                INSERT INTO webhook_turn VALUES (?, now() + ?::interval)
                ON CONFLICT (receiver) DO UPDATE SET next_at = excluded.next_at WHERE webhook_turn.next_at <= now()
                """).params(receiver, most.toString()).update() > 0);
        if (!taken) {
            sql.update("UPDATE webhook SET due_at = now(), tries = tries - 1 WHERE id = ?", message.id());
        }
        return taken;
    }

    /** No replica sends that receiver anything for so long. */
    void nextTurnIn(String receiver, Duration pause) {
        sql.update(
                "INSERT INTO webhook_turn VALUES (?, now() + ?::interval) ON CONFLICT (receiver) DO UPDATE SET next_at = excluded.next_at",
                receiver,
                pause.toString());
    }

    void putOff(Message message, Duration pause) {
        sql.update("UPDATE webhook SET due_at = now() + ?::interval WHERE id = ?", pause.toString(), message.id());
    }

    void remove(Message message) {
        sql.update("DELETE FROM webhook WHERE id = ?", message.id());
    }
}
