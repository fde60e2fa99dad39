package dev.saltbatch.service.view;

import dev.saltbatch.batch.model.BatchState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Conditions on the list of batches. One that is null or empty admits all. */
public record BatchFilter(
        Set<BatchState> states,
        @Nullable String fun,
        @Nullable String minion,
        @Nullable String master) {}
