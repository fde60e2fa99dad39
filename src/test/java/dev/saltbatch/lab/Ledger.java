package dev.saltbatch.lab;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What the minions themselves wrote down: who ran, how often, how many at once. */
public final class Ledger implements AutoCloseable {
    public record Line(double time, String minion, boolean start, String label) {}

    private final Path file = Scratch.folder().resolve("ledger");

    public String path() {
        return file.toString();
    }

    /** A request's or a step's fields for {@code lab.work}, writing here, with further keyword arguments. */
    public String work(String kwarg) {
        return "fun: 'lab.work', kwarg: {ledger: '" + file + "', " + kwarg + "}";
    }

    /** A request's fields that drain each minion on that executor, work with those keyword arguments, and always undrain. */
    public String drainedWork(String executor, String kwarg) {
        String balance = "{name: '%1$s', run_on: '" + executor + "', fun: 'lab.balance', arg: ['" + file
                + "', '${minion.id}', '%1$s']}";
        return "steps: [" + balance.formatted("drain") + ", {" + work(kwarg) + "}], always: ["
                + balance.formatted("undrain") + "]";
    }

    /** The labels of the jobs that have begun for that minion, in order. */
    public List<String> jobsOf(String minion) {
        return lines().stream()
                .filter(line -> line.start() && line.minion().equals(minion))
                .map(Line::label)
                .toList();
    }

    /** The most minions that were between the start of their drain and the end of their last job at once. */
    public int peakOfDrained() {
        var lastJob = new HashMap<String, Line>();
        lines().forEach(line -> lastJob.put(line.minion(), line));
        var drained = new HashSet<String>();
        int peak = 0;
        for (Line line : lines()) {
            drained.add(line.minion());
            peak = Math.max(peak, drained.size());
            if (line.equals(lastJob.get(line.minion()))) {
                drained.remove(line.minion());
            }
        }
        return peak;
    }

    /** The same work inside a state run with {@code queue: true}. */
    public String queuedStateRun(String kwarg) {
        return "fun: 'state.apply', arg: ['ledger'], kwarg: {queue: true, pillar: {work: {ledger: '" + file + "', "
                + kwarg + "}}}";
    }

    /** Lets the gated minions finish. */
    public void openGate() {
        Scratch.write(Path.of(file + ".open"), "");
    }

    /** A test that failed must not leave its minions at work, where they would hold up the tests after it. */
    @Override
    public void close() {
        openGate();
    }

    public List<Line> lines() {
        return Scratch.read(file)
                .lines()
                .map(line -> line.split(" ", -1))
                .map(words -> new Line(Double.parseDouble(words[0]), words[1], words[2].equals("start"), words[3]))
                .sorted(Comparator.comparingDouble(Line::time))
                .toList();
    }

    /** One name for each start, in order. */
    public List<String> started() {
        return lines().stream().filter(Line::start).map(Line::minion).toList();
    }

    public List<String> ended() {
        return lines().stream().filter(line -> !line.start()).map(Line::minion).toList();
    }

    public void awaitStarts(int count) {
        Patience.until(() -> started().size() >= count);
    }

    public int peak() {
        return peakAmong(minion -> true);
    }

    /** The most jobs at work at once. Minions that were killed are left out: when they stopped is unknown. */
    public int peakAmong(Predicate<String> minions) {
        Set<String> ended = Set.copyOf(ended());
        int busy = 0;
        int peak = 0;
        for (Line line : lines()) {
            if (minions.test(line.minion()) && ended.contains(line.minion())) {
                busy += line.start() ? 1 : -1;
                peak = Math.max(peak, busy);
            }
        }
        return peak;
    }
}
