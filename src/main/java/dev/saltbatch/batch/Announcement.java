package dev.saltbatch.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A batch's {@code start} or {@code done} event for the master's bus. */
public record Announcement(Jid batch, Kind kind, Map<String, ?> data) {
    /** Salt replaces the large values of an event over 1 MiB with a string. The rest is room for metadata. */
    private static final int NAME_BYTES = 800_000;

    /** A 3008 master acts on several other words in this place of the tag; on these two it does not. */
    public enum Kind {
        START,
        DONE
    }

    public String tag() {
        return "salt/batch/" + batch + "/" + Text.word(kind);
    }

    static Announcement of(Kind kind, Scene scene) {
        var lists = new LinkedHashMap<String, Predicate<Minion>>();
        lists.put("down_minions", minion -> minion.state == MinionState.DOWN);
        if (kind == Kind.DONE) {
            lists.put("failed_minions", minion -> minion.state == MinionState.FAILED);
            lists.put("timedout_minions", minion -> minion.state == MinionState.TIMED_OUT);
            lists.put("skipped_minions", minion -> minion.state == MinionState.SKIPPED);
            lists.put(
                    "done_minions",
                    minion -> minion.state == MinionState.SUCCEEDED || minion.state == MinionState.FAILED);
        }
        lists.put("available_minions", minion -> minion.state != MinionState.DOWN);

        var data = new LinkedHashMap<String, Object>();
        List<Minion> minions = scene.roster.all().stream()
                .sorted(Comparator.comparing(minion -> minion.id))
                .toList();
        int room = NAME_BYTES; // spent on the lists that report trouble first
        for (var list : lists.entrySet()) {
            var names = new ArrayList<String>();
            for (Minion minion : minions) {
                if (list.getValue().test(minion)) {
                    room -= minion.id.value().getBytes(UTF_8).length + 2;
                    if (room < 0) {
                        data.put("truncated", true);
                        break;
                    }
                    names.add(minion.id.value());
                }
            }
            data.put(list.getKey(), names);
        }
        var metadata = new LinkedHashMap<String, @Nullable Object>(scene.spec.metadata());
        metadata.put("batch_jid", scene.jid.value());
        metadata.put("ping_jid", scene.pingJid == null ? null : scene.pingJid.value());
        data.put("metadata", metadata);
        return new Announcement(scene.jid, kind, data);
    }
}
