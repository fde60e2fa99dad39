package dev.saltbatch.metrics;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.HistoryEntry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this replica has done on one master. Every series exists from the start, so that its first rise is seen. */
final class MasterMetrics implements dev.saltbatch.scheduler.LoopMetrics {
    private static final List<MinionState> ATTEMPT_ENDS =
            List.of(MinionState.SUCCEEDED, MinionState.FAILED, MinionState.TIMED_OUT);
    private static final long[] REFILL_MILLIS = {2, 5, 10, 25, 50, 100, 250, 1000};
    private static final long[] ECHO_MILLIS = {100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000};

    private final MeterRegistry registry;
    private final String master;
    private final AtomicInteger heldLeases = new AtomicInteger();
    private final Map<Publish.Purpose, Counter> publishes;
    private final Map<Publish.Purpose, Counter> publishFailures;
    private final Map<BatchState, Counter> batchesEnded;
    private final Map<MinionState, Counter> attemptsEnded;
    private final Counter cacheReads;
    private final Counter cacheReadFailures;
    private final Counter reconnects;
    private final Timer refills;
    private final Timer echoes;

    MasterMetrics(MeterRegistry registry, String master) {
        this.registry = registry;
        this.master = master;
        List<Publish.Purpose> purposes = List.of(Publish.Purpose.values());
        List<BatchState> verdicts =
                Stream.of(BatchState.values()).filter(BatchState::isFinished).toList();
        publishes = counters("publishes", "Publishes sent to the master", "purpose", purposes);
        publishFailures = counters("publish.failures", "Publishes that the master did not accept", "purpose", purposes);
        batchesEnded = counters("batches.ended", "Batches that ended", "state", verdicts);
        attemptsEnded = counters("attempts.ended", "Results stored", "state", ATTEMPT_ENDS);
        cacheReads = counter("cache.reads", "Reads of the job cache");
        cacheReadFailures = counter("cache.read.failures", "Reads of the job cache that failed");
        reconnects = counter("stream.reconnects", "Event streams that closed, went silent or did not open");
        refills = timer("refill.latency", "From a return's arrival to the next job publish", REFILL_MILLIS);
        echoes = timer("stream.lag", "From a publish to its echo on the event stream", ECHO_MILLIS);
        Gauge.builder("saltbatch.lease.owner", heldLeases, held -> Math.min(1, held.get()))
                .description("1 if this replica runs the master's batches")
                .tag("master", master)
                .register(registry);
    }

    private Counter counter(String name, String description, String... labels) {
        return Counter.builder("saltbatch." + name)
                .description(description)
                .tag("master", master)
                .tags(labels)
                .register(registry);
    }

    private <E extends Enum<E>> Map<E, Counter> counters(String name, String description, String label, List<E> words) {
        return words.stream()
                .collect(Collectors.toMap(word -> word, word -> counter(name, description, label, Text.word(word))));
    }

    private Timer timer(String name, String description, long[] bucketMillis) {
        return Timer.builder("saltbatch." + name)
                .description(description)
                .tag("master", master)
                .serviceLevelObjectives(
                        Arrays.stream(bucketMillis).mapToObj(Duration::ofMillis).toArray(Duration[]::new))
                .register(registry);
    }

    @Override
    public void owning(boolean owns) {
        heldLeases.addAndGet(owns ? 1 : -1); // a new tenure may begin before the last one's thread has ended
    }

    @Override
    public void published(Publish.Purpose purpose, boolean accepted) {
        count(publishes, purpose);
        if (!accepted) {
            count(publishFailures, purpose);
        }
    }

    @Override
    public void cacheRead(boolean answered) {
        cacheReads.increment();
        cacheReadFailures.increment(answered ? 0 : 1);
    }

    @Override
    public void refilled(Duration latency) {
        refills.record(latency);
    }

    @Override
    public void echoed(Duration lag) {
        echoes.record(lag);
    }

    @Override
    public void streamReplaced() {
        reconnects.increment();
    }

    @Override
    public void committed(Changes changes) {
        changes.attempts().forEach(attempt -> count(attemptsEnded, attempt.state()));

        if (changes.history().stream().anyMatch(line -> line.kind() == HistoryEntry.Kind.FINISHED)) {
            count(batchesEnded, changes.status().state());
        }
    }

    private static <E> void count(Map<E, Counter> counters, E word) {
        Counter counter = counters.get(word);
        if (counter != null) {
            counter.increment();
        }
    }
}
