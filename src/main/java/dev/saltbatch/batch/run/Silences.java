package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
    private final MinionTable minions;
    private final Predicate<Minion> isHeld;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Map<MinionId, Entry> entries = new LinkedHashMap<>();

    private int ending;

    public Silences(
            Monitoring.@Nullable Silence silence,
            MinionTable minions,
            Predicate<Minion> isHeld,
            PendingEffects pending,
            BatchTime time) {
        this.silence = silence;
        this.minions = minions;
        this.isHeld = isHeld;
        this.pending = pending;
        this.time = time;
        time.wakeAt(this::wakeTimes);
    }

    /** A minion's steps wait for the first try, whatever comes of it. Its checks do not. */
    public boolean holdsBack(Minion minion) {
        Entry entry = entries.get(minion.id());
        return silence != null && !isAtCheck(minion) && (entry == null || !entry.tried);
    }

    private static boolean isAtCheck(Minion minion) {
        return minion.job().place().kind() == Place.Kind.CHECK;
    }

    /** Slot holders have a silence once they are past their checks, unless they are held. */
    public void decide() {
        if (silence == null) {
            return;
        }
        Instant now = time.now();
        var wanted = new LinkedHashMap<MinionId, Map<String, String>>();
        minions.holders().stream()
                .filter(minion -> !isAtCheck(minion) && !isHeld.test(minion))
                .forEach(minion -> wanted.put(minion.id(), minion.course().grains()));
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

    public void replied(MinionId minion, SilenceResult result) {
        Entry entry = entries.get(minion);
        if (entry == null || !entry.out) {
            end(result.id());
            return;
        }
        entry.out = false;
        entry.tried = true;
        entry.id = result.id();
        entry.dueAt = time.now().plus(result.id() == null ? RETRY : RENEWAL);
        if (result.id() == null && !entry.failed) {
            entry.failed = true;
            pending.warn("A silence could not be set, so this batch may set off alerts; see its history.");
            pending.note(
                    HistoryEntry.Kind.SILENCE_FAILED,
                    "The silence for " + minion + " could not be set. " + result.problem()
                            + " Its steps run all the same.");
        }
    }

    private Stream<Instant> wakeTimes() {
        return entries.values().stream().filter(entry -> !entry.out).map(entry -> entry.dueAt);
    }
}
