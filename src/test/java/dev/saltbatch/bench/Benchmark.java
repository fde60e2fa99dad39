package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * {@code ./mvnw -Pbenchmark verify}: every figure of the performance page, into {@code target/benchmark}.
 * {@code -Dparts=fleet,scale} runs only some, and {@code -Druns=1} each fewer times.
 */
public class Benchmark {

    public static void main(String[] args) throws Throwable {
        new Benchmark().measure();
        System.exit(0);
    }

    private record Part(String title, Executable work) {}

    @Test
    void measure() throws Throwable {
        var report = new Report();
        int runs = Integer.getInteger("runs", 3);
        var races = new Races(report, runs);
        var load = new Load(report, runs);
        var parts = new LinkedHashMap<String, Part>();
        parts.put("fleet", new Part("1,000 stand-ins, window 100", races::fleet));
        parts.put("dead-keys", new Part("The same with 10 dead keys in the target", races::deadKeys));
        parts.put(
                "learning",
                new Part("The 1,000, with each job's time changing by sigma 0.3 from run to run", races::learning));
        parts.put("instant", new Part("The same, with jobs of no length", races::instant));
        parts.put(
                "pools",
                new Part("The 1,000 in 100 pools of 10, with max_unavailable 1 and a health check", races::pools));
        parts.put("large", new Part("5,000 stand-ins, window 500", races::large));
        parts.put("ssh", new Part("Hosts behind a private sshd", races::sshHosts));
        parts.put("real", new Part("12 real minions, window 3", races::realMinions));
        parts.put("slow-stream", new Part("5,000 stand-ins through salt-api's own TLS, one run", races::slowStream));
        parts.put(
                "sharing",
                new Part("1,000 short jobs through salt-api's own TLS, and 56 batches of one", races::sharing));
        parts.put("executor", new Part("Two steps on one executor for each stand-in", races::stepsOnAnExecutor));
        parts.put("refill", new Part("One slot, simulated master", load::refill));
        parts.put(
                "scale", new Part("Window 5,000 and instant jobs, simulated master", new Scale(report, runs)::measure));
        var phases = new Phases(report, runs);
        parts.put(
                "phases",
                new Part("From a phase's last return to the next phase's ping, simulated masters", phases::gap));
        parts.put("masters", new Part("Instant jobs on many simulated masters at once", phases::manyMasters));
        parts.put("many", new Part("Many small batches, simulated master", load::manyBatches));
        parts.put(
                "reads",
                new Part(
                        "500 calls each, on a million minion rows while a batch of 100,000 runs",
                        new Reads(report)::measure));
        parts.put("pages", new Part("State runs of ten states, simulated master", load::summaryAndPage));
        parts.put(
                "space",
                new Part("A highstate of 120 states on 12 real minions, for each return", new Space(report)::measure));
        parts.put(
                "files",
                new Part(
                        "3,004 calendars, templates and schedules through the command line",
                        new DefinitionFiles(report, runs)::measure));
        parts.put("lists", new Part("200 calendars, 200 templates and 200 schedules", new Lists(report)::measure));
        parts.put(
                "refusals", new Part("Inputs past a bound, once each in a new process", new Refusals(report)::measure));
        parts.put("switchover", new Part("A primary and its standby change places during a batch", load::switchover));
        parts.put(
                "start", new Part("A start on an existing database, and a command", new Starts(report, runs)::measure));
        parts.put("idle", new Part("A service with nothing to do", load::idle));
        List<String> wanted = List.of(
                System.getProperty("parts", String.join(",", parts.keySet())).split(",", -1));
        assertThat(parts.keySet()).containsAll(wanted);
        try (races) {
            // A part that fails does not cost the later ones.
            assertAll(wanted.stream().map(name -> () -> {
                report.line("%n### `%s`: %s%n", name, parts.get(name).title());
                parts.get(name).work().execute();
            }));
        }
    }
}
