package dev.saltbatch.store;

import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Text;
import jakarta.persistence.Embeddable;
import org.jspecify.annotations.Nullable;

/** The two columns that hold a {@link Reason}. JPA reads them as null when both are. */
@Embeddable
record ReasonColumns(String reasonCode, String reason) {
    static @Nullable Reason toReason(@Nullable ReasonColumns columns) {
        return columns == null
                ? null
                : Text.constant(Reason.Code.class, columns.reasonCode()).because(columns.reason());
    }
}
