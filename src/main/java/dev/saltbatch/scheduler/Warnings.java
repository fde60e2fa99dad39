package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.BusEvent;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notices minions that answer one job twice with different results, and collects the batches' warnings until they are stored. */
final class Warnings {
    private static final int ANSWERS_REMEMBERED = 20_000;
    private static final int MOST_AT_ONCE = 10;

    private record Answer(Jid batch, int hash) {}

    /** It outlives the batches: the second answer to a batch's last job comes after the batch has ended. */
    private final Map<OwnerStore.MinionJob, Answer> answers = new LinkedHashMap<>();

    private final Map<Jid, Set<String>> unwritten = new LinkedHashMap<>();

    /** {@code batch} is the live batch whose job this is, if there is one. */
    void heard(BusEvent.Returned returned, @Nullable Jid batch) {
        var job = new OwnerStore.MinionJob(returned.jid(), returned.minion());
        Answer first = answers.get(job);
        if (first != null && first.hash() != returned.value().hashCode()) {
            String twice = returned.minion() + " answered twice with different results, and the first counts.";
            add(first.batch(), twice + " Two machines or processes may share its id.");
        } else if (first == null && batch != null) {
            answers.put(job, new Answer(batch, returned.value().hashCode()));
            if (answers.size() > ANSWERS_REMEMBERED) {
                answers.remove(answers.keySet().iterator().next());
            }
        }
    }

    void add(Jid batch, String text) {
        Set<String> texts = unwritten.computeIfAbsent(batch, key -> new LinkedHashSet<>());
        if (texts.size() < MOST_AT_ONCE) {
            texts.add(text);
        }
    }

    void write(OwnerStore store, Lease lease) {
        unwritten.forEach((batch, texts) -> store.warn(lease, batch, texts));
        unwritten.clear();
    }
}
