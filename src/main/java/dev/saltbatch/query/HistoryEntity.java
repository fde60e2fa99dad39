package dev.saltbatch.query;

import dev.saltbatch.batch.state.HistoryEntry;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A line of a batch's history. Only the master's owner writes it, in SQL. */
@Entity(name = "History")
@IdClass(HistoryEntity.Key.class)
@Immutable
public class HistoryEntity {
    record Key(String batch, int number) {}

    @Id
    private String batch;

    @Id
    private int number;

    private Instant at;
    private @Nullable String actor;
    private HistoryEntry.Kind kind;
    private String text;
    private @Nullable String comment;

    protected HistoryEntity() {}

    HistoryEntry toEntry() {
        return new HistoryEntry(number, at, actor, kind, text, comment);
    }
}
