package dev.saltbatch.bench;

import java.util.Locale;
import java.util.Map;

/** Draws the slots in use over time, one panel for each runner, as SVG. */
final class SlotPlot {
    private static final int LEFT = 44;
    private static final int WIDTH = 740;
    private static final int PANEL = 104;
    private static final int HEIGHT = 70;

    private SlotPlot() {}

    static String of(Map<String, Run> runs) {
        double span =
                Math.ceil(runs.values().stream().mapToDouble(Run::seconds).max().orElseThrow() / 10) * 10;
        int bottom = runs.size() * PANEL;
        var svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 810 %d' font-family='sans-serif' font-size='12'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/>%n",
                bottom + 30));
        for (int second = 0; second <= span; second += 10) {
            svg.append(format(
                    "<path d='M%1$.0f 22V%2$d' stroke='#ddd'/><text x='%1$.0f' y='%3$d' text-anchor='middle'>%4$d s</text>%n",
                    LEFT + second / span * WIDTH, bottom, bottom + 18, second));
        }
        int base = 0;
        for (var runner : runs.entrySet()) {
            base += PANEL;
            svg.append(panel(runner.getKey(), runner.getValue(), span, base));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String panel(String name, Run run, double span, int base) {
        int[] busy = run.busy();
        var points = new StringBuilder();
        int line = 0;
        for (int x = 0; x <= WIDTH && line < busy.length; x++) {
            while (line < busy.length && run.lines().get(line).time() - run.requestedAt() <= x * span / WIDTH) {
                line++;
            }
            points.append(format(" %d,%d", LEFT + x, base - (line == 0 ? 0 : busy[line - 1] * HEIGHT / run.window())));
        }
        return format(
                "<polygon fill='%s' points='%s'/>%n<text x='%d' y='%d' font-weight='bold'>%s: %.1f s</text>%n"
                        + "<g text-anchor='end'><text x='38' y='%d'>%d</text><text x='38' y='%d'>0</text></g>%n",
                name.startsWith("Saltbatch") ? "#2a7ab0" : "#999",
                points.toString().strip(),
                LEFT,
                base - HEIGHT - 8,
                name,
                run.seconds(),
                base - HEIGHT + 8,
                run.window(),
                base);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
