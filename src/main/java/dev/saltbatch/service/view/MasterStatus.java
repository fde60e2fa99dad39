package dev.saltbatch.service.view;

import org.jspecify.annotations.Nullable;

/** A master, and what is wrong with it. */
public record MasterStatus(String master, @Nullable String problem) {}
