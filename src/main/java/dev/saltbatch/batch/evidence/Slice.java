package dev.saltbatch.batch.evidence;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The minions of one publish of a job, while its fate is open. */
public final class Slice {
    final int number;
    final Jid jid;
    final Set<Minion> minions;
    final RestartCheck check;

    /** Run for each minion that the publish turns out not to have reached. */
    final Runnable takenBack;

    boolean taken;

    /** Set once no reply can be expected: after this time the publish cannot reach the bus any more. */
    @Nullable
    Instant graceEnd;

    Slice(int number, Jid jid, List<Minion> minions, RestartCheck check, Runnable takenBack) {
        this.takenBack = takenBack;
        this.number = number;
        this.jid = jid;
        this.check = check;
        this.minions = new LinkedHashSet<>(minions);
    }

    /** Its number, or 0 once the master is known to have taken it. */
    public int numberIfUnsure() {
        return taken ? 0 : number;
    }

    public boolean wasChecked() {
        return graceEnd != null && check.hasBegun();
    }

    boolean holds(Minion minion) {
        return minions.contains(minion) && minion.job().slice() == number && minion.isAtWork();
    }

    List<Minion> open() {
        return minions.stream().filter(this::holds).toList();
    }
}
