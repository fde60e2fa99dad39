package dev.saltbatch.dashboard;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;

/** The lines in which two texts differ, with a few around them. It has none if the texts are the same. */
public record Diff(List<Line> lines) {
    private static final int AROUND = 3;

    /** Comparing takes time by the square of the lines that differ. */
    private static final int MOST_LINES = 3000;

    /** {@code kind} is same, removed, added or gap. */
    public record Line(String kind, String text) {}

    public static Diff of(String before, String after) {
        List<String> old = before.lines().toList();
        List<String> fresh = after.lines().toList();
        if (old.equals(fresh)) {
            return new Diff(List.of());
        }
        if (Math.max(old.size(), fresh.size()) > MOST_LINES) {
            return new Diff(List.of(new Line("gap", "They differ, and are too long to be compared here.")));
        }
        var lines = new ArrayList<Line>();
        int shown = 0;
        for (AbstractDelta<String> delta : DiffUtils.diff(old, fresh).getDeltas()) {
            addSame(lines, old.subList(shown, delta.getSource().getPosition()), lines.isEmpty() ? 0 : AROUND, AROUND);
            add(lines, "removed", delta.getSource().getLines());
            add(lines, "added", delta.getTarget().getLines());
            shown = delta.getSource().getPosition() + delta.getSource().size();
        }
        addSame(lines, old.subList(shown, old.size()), AROUND, 0);
        return new Diff(lines);
    }

    private static void addSame(List<Line> lines, List<String> same, int first, int last) {
        if (same.size() <= first + last + 1) {
            add(lines, "same", same);
            return;
        }
        add(lines, "same", same.subList(0, first));
        lines.add(new Line("gap", "…"));
        add(lines, "same", same.subList(same.size() - last, same.size()));
    }

    private static void add(List<Line> lines, String kind, List<String> texts) {
        texts.forEach(text -> lines.add(new Line(kind, text)));
    }
}
