package dev.saltbatch.request;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a command that needs nothing else. */
@Schema(name = "Comment")
public record Comment(
        @Schema(description = "Why, for the history.") @Nullable
        String comment) {}
