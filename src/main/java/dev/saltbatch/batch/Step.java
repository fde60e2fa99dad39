package dev.saltbatch.batch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One job that each minion runs while it holds its slot. */
public record Step(Call call, @Nullable Duration jobTimeout) {}
