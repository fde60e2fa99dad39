package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The minions of one publish of a job, while its fate is open. */
final class Slice {
    final int number;
    final Jid jid;
    final Set<Minion> minions;
    final RestartCheck check;

    @Nullable
    Publish checkProbe;

    boolean taken;

    /** Set once no reply can be expected: after this time the publish cannot reach the bus any more. */
    @Nullable
    Instant graceEnd;

    Slice(int number, Jid jid, List<Minion> minions, RestartCheck check) {
        this.number = number;
        this.jid = jid;
        this.check = check;
        this.minions = new LinkedHashSet<>(minions);
    }

    boolean holds(Minion minion) {
        return minions.contains(minion) && minion.slice() == number && minion.isAtWork();
    }

    List<Minion> open() {
        return minions.stream().filter(this::holds).toList();
    }
}
