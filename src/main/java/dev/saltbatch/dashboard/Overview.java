package dev.saltbatch.dashboard;

import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionView;
import dev.saltbatch.summary.Summary;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a page shows from reading a whole batch.
 *
 * @param minions in the order of their names
 * @param map the {@link FleetMap} as HTML; none if there are few enough to name
 */
public record Overview(
        BatchStatus asOf,
        Instant readAt,
        List<MinionView> minions,
        Summary summary,
        @Nullable String map,
        @Nullable SlotTimeline timeline) {
    static final int MOST_TILES = 200;

    static Overview of(
            BatchView batch,
            Instant readAt,
            List<MinionView> unsorted,
            Summary summary,
            Function<FleetMap, String> draw) {
        List<MinionView> minions =
                unsorted.stream().sorted(Comparator.comparing(MinionView::id)).toList();
        String map = minions.size() <= MOST_TILES ? null : draw.apply(FleetMap.of(minions));
        return new Overview(batch.status(), readAt, minions, summary, map, SlotTimeline.of(minions, readAt));
    }

    public boolean isCurrent(BatchView batch) {
        return asOf.state() == batch.status().state()
                && asOf.counts().equals(batch.status().counts());
    }
}
