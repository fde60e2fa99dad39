package dev.saltbatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * {@code ./mvnw -Pbenchmark verify}: every figure of the performance page, into {@code target/benchmark}.
 * {@code -Dparts=fleet,scale} runs only some, and {@code -Druns=1} each fewer times.
 */
public class Benchmark {

    public static void main(String[] args) throws Exception {
        new Benchmark().measure();
        System.exit(0);
    }

    private interface Part {
        void run() throws Exception;
    }

    @Test
    void measure() throws Exception {
        var report = new Report();
        var races = new Races(report, Integer.getInteger("runs", 3));
        var load = new Load(report, Integer.getInteger("runs", 3));
        var parts = new LinkedHashMap<String, Part>();
        parts.put("fleet", races::fleet);
        parts.put("learning", races::learning);
        parts.put("instant", races::instant);
        parts.put("large", races::large);
        parts.put("ssh", races::sshHosts);
        parts.put("real", races::realMinions);
        parts.put("slow-stream", races::slowStream);
        parts.put("executor", races::stepsOnAnExecutor);
        parts.put("refill", load::refill);
        parts.put("scale", load::scale);
        parts.put("many", load::manyBatches);
        parts.put("reads", load::reads);
        parts.put("pages", load::summaryAndPage);
        parts.put("idle", load::startAndIdle);
        List<String> wanted = List.of(
                System.getProperty("parts", String.join(",", parts.keySet())).split(",", -1));
        assertThat(parts.keySet()).containsAll(wanted);
        try (races) {
            for (String name : wanted) {
                report.line("%n## %s%n", name);
                parts.get(name).run();
            }
        }
    }
}
