package dev.saltbatch.webhook;

import dev.saltbatch.batch.state.HistoryEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The webhook receivers in the settings. */
public record Receivers(List<Receiver> all) {
    /** The kinds of history line that each wants to be told of, by its name. */
    public Map<String, Set<HistoryEntry.Kind>> wanted() {
        return all.stream().collect(Collectors.toMap(receiver -> receiver.name, receiver -> receiver.kinds));
    }
}
