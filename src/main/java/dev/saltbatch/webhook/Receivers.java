package dev.saltbatch.webhook;

import dev.saltbatch.batch.state.HistoryEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The webhook receivers in the settings, and the kinds of history line that each wants to be told of. {@code ofFirings} has the receivers for each outcome of a schedule's firing. */
public record Receivers(Map<String, Set<HistoryEntry.Kind>> wanted, Map<String, List<String>> ofFirings) {}
