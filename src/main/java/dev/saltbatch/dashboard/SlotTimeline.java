package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.query.MinionView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who held which slot when. Slots have no identity, so each minion is drawn in the lane that has been free longest. Of very many, only {@code every} so many lanes are. */
public record SlotTimeline(
        int lanes, int every, int height, String span, List<Bar> bars, Map<MinionState, String> paths) {
    /** Beyond this many, bars are too thin to point at, and are drawn as one path for each state. */
    private static final int MOST_BARS = 400;

    private static final int MOST_DRAWN = 10_000;
    private static final double WIDTH = 1000;

    /** In a picture 1000 wide, with one unit of height for each lane. */
    public record Bar(double x, double width, int lane, MinionView minion) {}

    private record Lane(int number, Instant freeAt) {}

    static @Nullable SlotTimeline of(List<MinionView> minions, Instant now) {
        List<MinionView> begun = minions.stream()
                .filter(minion -> minion.startedAt() != null)
                .sorted(Comparator.comparing(minion -> requireNonNull(minion.startedAt())))
                .toList();
        if (begun.isEmpty()) {
            return null;
        }
        Instant first = requireNonNull(begun.get(0).startedAt());
        Instant last = Collections.max(begun.stream()
                .map(minion -> requireNonNullElse(minion.finishedAt(), now))
                .toList());
        double scale = WIDTH / Math.max(1, Duration.between(first, last).toMillis());
        var lanes = new PriorityQueue<>(Comparator.comparing(Lane::freeAt).thenComparingInt(Lane::number));
        var bars = new ArrayList<Bar>();
        for (MinionView minion : begun) {
            Instant from = requireNonNull(minion.startedAt());
            Instant to = requireNonNullElse(minion.finishedAt(), now);
            int lane = !lanes.isEmpty() && !lanes.element().freeAt().isAfter(from)
                    ? lanes.remove().number()
                    : lanes.size();
            lanes.add(new Lane(lane, to));
            bars.add(new Bar(
                    tenths(Duration.between(first, from).toMillis() * scale),
                    tenths(Math.max(1, Duration.between(from, to).toMillis() * scale - 1)),
                    lane,
                    minion));
        }
        boolean few = bars.size() <= MOST_BARS;
        int every = (bars.size() + MOST_DRAWN - 1) / MOST_DRAWN;
        int shownLanes = (lanes.size() + every - 1) / every;
        List<Bar> drawn = bars.stream()
                .filter(bar -> bar.lane() % every == 0)
                .map(bar -> new Bar(bar.x(), bar.width(), bar.lane() / every, bar.minion()))
                .toList();
        return new SlotTimeline(
                shownLanes,
                shownLanes == lanes.size() ? 1 : every,
                Math.min(260, lanes.size() * 26),
                Formats.duration(Duration.between(first, last)),
                few ? bars : List.of(),
                few ? Map.of() : pathsOf(drawn));
    }

    private static Map<MinionState, String> pathsOf(List<Bar> bars) {
        return bars.stream()
                .collect(Collectors.groupingBy(
                        bar -> bar.minion().state(),
                        () -> new EnumMap<>(MinionState.class),
                        Collectors.mapping(
                                bar -> "M" + bar.x() + " " + bar.lane() + "h" + bar.width() + "v1h-" + bar.width()
                                        + "z",
                                Collectors.joining())));
    }

    private static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }
}
