package dev.saltbatch.machine;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which of a machine's runs to list. A run is listed if any of its time falls between {@code since} and {@code until}. */
public record HistoryFilter(
        @Nullable String master,
        @Nullable Instant since,
        @Nullable Instant until) {}
