package dev.saltbatch.store;

import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Text;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A row of {@code history}. */
@Entity
@Immutable
@Table(name = "history")
class HistoryEntity {
    @Embeddable
    record Key(String batch, int number) {}

    @EmbeddedId
    Key key;

    Instant at;

    @Nullable
    String actor;

    String kind;
    String text;

    HistoryEntry toEntry() {
        return new HistoryEntry(key.number(), at, actor, Text.constant(HistoryEntry.Kind.class, kind), text);
    }
}
