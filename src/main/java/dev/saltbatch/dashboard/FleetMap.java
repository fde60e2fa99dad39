package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.query.MinionView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A large fleet as one cell for each minion, in name order, drawn as one path for each state. Past
 * {@link #MOST_CELLS}, a cell stands for several minions and shows the one most in need of attention.
 */
public record FleetMap(int width, int height, int perCell, Map<MinionState, String> paths, List<Spot> spots) {
    private static final int COLUMNS = 160;
    private static final int MOST_CELLS = 12_800;
    private static final int MOST_SPOTS = 500;
    private static final int CELL = 8;
    private static final List<MinionState> WORST_FIRST = List.of(
            MinionState.FAILED,
            MinionState.TIMED_OUT,
            MinionState.RUNNING,
            MinionState.DOWN,
            MinionState.PINGING,
            MinionState.QUEUED,
            MinionState.SKIPPED,
            MinionState.SUCCEEDED);

    /** A cell that can be pointed at. */
    public record Spot(int x, int y, MinionView minion) {}

    static FleetMap of(List<MinionView> minions) {
        int perCell = (minions.size() + MOST_CELLS - 1) / MOST_CELLS;
        int cells = (minions.size() + perCell - 1) / perCell;
        var paths = new EnumMap<MinionState, StringBuilder>(MinionState.class);
        var spots = new ArrayList<Spot>();
        for (int cell = 0; cell < cells; cell++) {
            MinionView shown = Collections.min(
                    minions.subList(cell * perCell, Math.min(minions.size(), (cell + 1) * perCell)),
                    Comparator.comparingInt(minion -> WORST_FIRST.indexOf(minion.state())));
            int x = cell % COLUMNS * CELL;
            int y = cell / COLUMNS * CELL;
            paths.computeIfAbsent(shown.state(), state -> new StringBuilder())
                    .append("M" + x + " " + y + shapeOf(shown.state()));
            if (WORST_FIRST.indexOf(shown.state()) < 2 && spots.size() < MOST_SPOTS) {
                spots.add(new Spot(x, y, shown));
            }
        }
        var drawn = new EnumMap<MinionState, String>(MinionState.class);
        paths.forEach((state, path) -> drawn.put(state, path.toString()));
        return new FleetMap(COLUMNS * CELL, (cells + COLUMNS - 1) / COLUMNS * CELL, perCell, drawn, spots);
    }

    /** The shapes of {@link Formats#sign}, but a square for success. */
    private static String shapeOf(MinionState state) {
        return switch (state) {
            case SUCCEEDED -> "m1 1h5v5h-5z";
            case FAILED -> "l7 7m0-7l-7 7";
            case TIMED_OUT -> "m4 0l4 4-4 4-4-4z";
            case RUNNING -> "l7 3.5-7 3.5z";
            case DOWN -> "m1 1h6l-3 6z";
            case SKIPPED -> "m0 3h7v2h-7z";
            case QUEUED, PINGING -> "m3 3h2v2h-2z";
        };
    }
}
