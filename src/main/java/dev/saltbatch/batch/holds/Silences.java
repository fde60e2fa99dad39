package dev.saltbatch.batch.holds;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.state.HistoryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a short silence for each minion at work. None is stored: a new owner sets its own, and the old ones end by themselves. */
public final class Silences {
    private static final Duration LENGTH = Duration.ofMinutes(5);
    private static final Duration RENEWAL = Duration.ofSeconds(100);
    private static final Duration RETRY = Duration.ofSeconds(15);

    private static final class Entry {
        @Nullable
        String id;

        Instant from = Instant.EPOCH;
        Instant dueAt = Instant.EPOCH;
        boolean out;
        boolean tried;
        boolean failed;
    }

    private final Monitoring.@Nullable Silence silence;
    private final PendingEffects pending;
    private final Map<MinionId, Entry> entries = new LinkedHashMap<>();

    private int ending;

    public Silences(Monitoring.@Nullable Silence silence, PendingEffects pending) {
        this.silence = silence;
        this.pending = pending;
    }

    /** A minion's steps wait for the first try, whatever comes of it. */
    public boolean holdsBack(MinionId minion) {
        Entry entry = entries.get(minion);
        return silence != null && (entry == null || !entry.tried);
    }

    /** {@code atWork} gives the minions that are to have a silence, with their grains. */
    public void decide(Supplier<Map<MinionId, Map<String, String>>> atWork, Instant now) {
        if (silence == null) {
            return;
        }
        Map<MinionId, Map<String, String>> wanted = atWork.get();
        for (MinionId minion : List.copyOf(entries.keySet())) {
            Entry entry = requireNonNull(entries.get(minion));
            if (!wanted.containsKey(minion)) {
                entries.remove(minion);
                end(entry.id);
            }
        }
        wanted.forEach((minion, grains) -> {
            Entry entry = entries.computeIfAbsent(minion, none -> new Entry());
            if (!entry.out && !now.isBefore(entry.dueAt)) {
                entry.out = true;
                entry.from = entry.id == null ? now : entry.from;
                pending.add(new Effect.Silence(
                        minion,
                        silence.monitor(),
                        silence.matchers().stream()
                                .map(matcher -> matcher.about(minion, grains))
                                .toList(),
                        entry.id,
                        entry.from,
                        now.plus(LENGTH)));
            }
        });
    }

    private void end(@Nullable String id) {
        if (id != null) {
            ending++;
            pending.add(new Effect.EndSilence(requireNonNull(silence).monitor(), id));
        }
    }

    public void ended() {
        ending--;
    }

    /** Whether a silence may still hide the alerts of a minion that has ended. */
    public boolean isEnding() {
        return ending > 0;
    }

    public void replied(MinionId minion, SilenceResult result, Instant now) {
        Entry entry = entries.get(minion);
        if (entry == null || !entry.out) {
            end(result.id());
            return;
        }
        entry.out = false;
        entry.tried = true;
        entry.id = result.id();
        entry.dueAt = now.plus(result.id() == null ? RETRY : RENEWAL);
        if (result.id() == null && !entry.failed) {
            entry.failed = true;
            pending.warn("A silence could not be set, so this batch may set off alerts; see its history.");
            pending.note(
                    HistoryEntry.Kind.SILENCE_FAILED,
                    "The silence for " + minion + " could not be set. " + result.problem()
                            + " Its steps run all the same.");
        }
    }

    public Stream<Instant> wakeTimes() {
        return entries.values().stream().filter(entry -> !entry.out).map(entry -> entry.dueAt);
    }
}
