package dev.saltbatch.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a batch's {@code start} and {@code done} events. */
record Announcements(
        Jid batch,
        Origin origin,
        Map<String, ?> metadata,
        MinionTable minions,
        MasterLink link,
        PendingEffects pending) {
    /** Salt replaces the large values of an event over 1 MiB with a string. The rest is room for metadata. */
    private static final int NAME_BYTES = 800_000;

    void announce(Announcement.Kind kind) {
        if (origin.announces()) {
            pending.announce(new Announcement(batch, kind, data(kind), link.callersPeer()));
        }
    }

    private Map<String, Object> data(Announcement.Kind kind) {
        var lists = new LinkedHashMap<String, Predicate<Minion>>();
        lists.put("down_minions", minion -> minion.state() == MinionState.DOWN);
        if (kind == Announcement.Kind.DONE) {
            lists.put("failed_minions", minion -> minion.state() == MinionState.FAILED);
            lists.put("timedout_minions", minion -> minion.state() == MinionState.TIMED_OUT);
            lists.put("skipped_minions", minion -> minion.state() == MinionState.SKIPPED);
            lists.put(
                    "done_minions",
                    minion -> minion.state() == MinionState.SUCCEEDED || minion.state() == MinionState.FAILED);
        }
        lists.put("available_minions", Minion::isAvailable);

        var data = new LinkedHashMap<String, Object>();
        List<Minion> byName =
                minions.all().stream().sorted(Comparator.comparing(Minion::id)).toList();
        int room = NAME_BYTES; // spent on the lists that report trouble first
        for (var list : lists.entrySet()) {
            var names = new ArrayList<String>();
            for (Minion minion : byName) {
                if (list.getValue().test(minion)) {
                    room -= minion.id().value().getBytes(UTF_8).length + 2;
                    if (room < 0) {
                        data.put("truncated", true);
                        break;
                    }
                    names.add(minion.id().value());
                }
            }
            data.put(list.getKey(), names);
        }
        var all = new LinkedHashMap<String, @Nullable Object>(metadata);
        all.put("batch_jid", batch.value());
        all.put("ping_jid", Objects.toString(link.pingJid(), null));
        data.put("metadata", all);
        return data;
    }
}
