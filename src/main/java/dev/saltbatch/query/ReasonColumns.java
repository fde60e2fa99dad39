package dev.saltbatch.query;

import dev.saltbatch.batch.model.Reason;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import org.jspecify.annotations.Nullable;

/** A {@link Reason} in a row. Hibernate gives null for the whole where both columns are. */
@Embeddable
record ReasonColumns(
        @Column(name = "reason_code") Reason.Code code,
        @Column(name = "reason") String text) {
    static @Nullable Reason read(@Nullable ReasonColumns columns) {
        return columns == null ? null : columns.code.because(columns.text);
    }
}
