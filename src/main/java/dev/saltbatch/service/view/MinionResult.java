package dev.saltbatch.service.view;

import org.jspecify.annotations.Nullable;

/** A minion, with its latest attempt that has a record. */
public record MinionResult(MinionView minion, @Nullable AttemptView attempt) {}
