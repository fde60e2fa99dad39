package dev.saltbatch.calendar;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The start of a freeze, or with {@code frozen} false its end. A master's lines are counted from 1. */
public record FreezeLine(
        String master,
        int number,
        boolean frozen,
        String by,
        @Nullable String comment,
        Instant at) {}
