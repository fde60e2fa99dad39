package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.service.view.BatchView;
import dev.saltbatch.service.view.MinionView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the page of one batch shows.
 *
 * @param tiles the minions, if there are few enough to name; otherwise {@code map} draws them
 */
public record BatchPage(
        BatchView batch,
        @Nullable String timeLeft,
        List<MinionView> tiles,
        @Nullable FleetMap map,
        @Nullable SlotTimeline timeline,
        List<Cause> causes,
        List<HistoryEntry> history) {

    private static final int MOST_TILES = 200;
    private static final int MOST_CAUSES = 20;
    private static final int EXAMPLES = 8;
    private static final Set<MinionState> TROUBLE =
            EnumSet.of(MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN);

    /** Minions that ended badly in the same way. {@code error} comes from their returns. */
    public record Cause(MinionState state, String reason, String error, int count, List<MinionId> examples) {}

    /** {@code errors} is empty for viewers. */
    static BatchPage of(
            BatchView batch,
            List<MinionView> all,
            Map<MinionId, String> errors,
            List<HistoryEntry> history,
            Instant now) {
        List<MinionView> minions =
                all.stream().sorted(Comparator.comparing(MinionView::id)).toList();
        boolean few = minions.size() <= MOST_TILES;
        return new BatchPage(
                batch,
                timeLeft(batch.status(), now),
                few ? minions : List.of(),
                few ? null : FleetMap.of(minions),
                SlotTimeline.of(minions, now),
                causes(minions, errors),
                history);
    }

    /** Seconds between refreshes: the page costs more with each minion. */
    public int refresh() {
        return 1 + batch.status().counts().targeted() / 3000;
    }

    private static @Nullable String timeLeft(BatchStatus status, Instant now) {
        Instant end = status.checkpoint().expectedEnd();
        return end == null ? null : end.isBefore(now) ? "overdue" : Formats.duration(Duration.between(now, end));
    }

    private static List<Cause> causes(List<MinionView> minions, Map<MinionId, String> errors) {
        record Key(MinionState state, String reason, String error) {}
        var groups = new LinkedHashMap<Key, List<MinionId>>();
        for (MinionView minion : minions) {
            if (TROUBLE.contains(minion.state())) {
                String error = (minion.state() == MinionState.FAILED && minion.retcode() != null
                                ? errors.getOrDefault(minion.id(), "")
                                : "")
                        .replaceAll("(?<!\\w)" + Pattern.quote(minion.id().value()) + "(?!\\w)", "‹minion›");
                var key = new Key(minion.state(), requireNonNullElse(Reason.textOf(minion.reason()), ""), error);
                groups.computeIfAbsent(key, same -> new ArrayList<>()).add(minion.id());
            }
        }
        return groups.entrySet().stream()
                .map(group -> new Cause(
                        group.getKey().state(),
                        group.getKey().reason(),
                        group.getKey().error(),
                        group.getValue().size(),
                        group.getValue().stream().limit(EXAMPLES).toList()))
                .sorted(Comparator.comparing((Cause cause) -> cause.state() == MinionState.DOWN)
                        .thenComparing(cause -> -cause.count()))
                .limit(MOST_CAUSES)
                .toList();
    }
}
