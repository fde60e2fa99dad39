package dev.saltbatch.batch;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.rollout.standing.Outcome;
import dev.saltbatch.rollout.standing.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One batch's rows, kept as a store keeps them. Each write is checked against the promises that rows can show. */
public final class StoredRows {
    public final Jid jid;
    public final BatchSpec spec;
    public final Map<MinionId, MinionRecord> minions = new TreeMap<>();
    public final Map<List<Object>, Attempt> attempts = new LinkedHashMap<>();
    public final Map<Announcement.Kind, Announcement> announcements = new EnumMap<>(Announcement.Kind.class);
    public final Map<Integer, HistoryEntry> history = new TreeMap<>();
    public BatchStatus status;
    public Jid rollout;
    public BatchKind kind = BatchKind.FIRST;
    public Origin origin = Origin.API;

    public StoredRows(Jid jid, BatchSpec spec, Instant now) {
        this.jid = jid;
        this.rollout = jid;
        this.spec = spec;
        this.status = BatchStatus.accepted(spec, null, false, now);
    }

    public StoredBatch load() {
        return load(List.copyOf(minions.values()));
    }

    public StoredBatch load(List<MinionRecord> some) {
        return new StoredBatch(jid, rollout, kind, origin, "operator", spec, status, some, null, false);
    }

    public void write(Changes changes) {
        BatchStatus before = status;
        if (changes.statusChanged()) {
            status = changes.status();
        }
        List<MinionRecord> begun = changes.minions().stream()
                .filter(now -> now.state() == MinionState.RUNNING
                        && (minions.get(now.id()) == null
                                || minions.get(now.id()).startedAt() == null))
                .toList();
        changes.minions().forEach(this::write);
        if (status.checkpoint().hasBegunEarly()) {
            begun.forEach(this::checkEarlyStart);
        }
        for (Attempt attempt : changes.attempts()) {
            List<Object> key = List.of(attempt.minion(), attempt.step(), attempt.attempt());
            Attempt old = attempts.get(key);
            Attempt merged = attempts.merge(key, attempt, (earlier, later) -> later.after(earlier));
            promise(
                    4,
                    old == null || old.returned() == null || old.returned().equals(merged.returned()),
                    "a stored result was replaced");
        }
        for (Announcement announcement : changes.announcements()) {
            Announcement old = announcements.put(announcement.kind(), announcement);
            promise(6, old == null || old.equals(announcement), "an event was recorded twice");
            if (old == null && announcement.kind() == Announcement.Kind.START) {
                checkStartEvent(announcement.data());
            }
        }
        changes.history().forEach(entry -> history.putIfAbsent(entry.number(), entry));
        check(before);
    }

    private void write(MinionRecord minion) {
        MinionRecord old = minions.put(minion.id(), minion);
        boolean settled = old != null && (old.state() == MinionState.SUCCEEDED || old.state() == MinionState.FAILED);
        promise(4, !settled || old.equals(minion), "a minion's outcome changed");
    }

    private void checkEarlyStart(MinionRecord begun) {
        promise(
                8,
                spec.controls().maxDown() == null
                        && spec.controls().subset() == null
                        && !spec.controls().approval(),
                "it began before it knew its minions");
        Comparator<MinionRecord> order = spec.order(jid, MinionRecord::id, MinionRecord::expected, MinionRecord::group);
        long holding = minions.values().stream()
                .filter(other -> other.state() == MinionState.RUNNING
                        ? order.compare(other, begun) <= 0
                        : other.state() == MinionState.PINGING && order.compare(other, begun) < 0)
                .count();
        promise(8, holding <= status.window(), "a silent minion has lost its place in the order");
    }

    private void checkStartEvent(Map<String, ?> event) {
        var available = new HashSet<Object>((List<?>) event.get("available_minions"));
        var down = new HashSet<Object>((List<?>) event.get("down_minions"));
        for (MinionRecord minion : minions.values()) {
            boolean wasSilent = minion.state() == MinionState.DOWN
                    && minion.reason().code() == Reason.Code.NO_ANSWER
                    && minion.startedAt() == null;
            boolean wasNeverHeard = minion.state() == MinionState.SKIPPED
                    && minion.reason().text().endsWith(Minion.NEVER_HEARD);
            String name = minion.id().value();
            promise(
                    9,
                    down.contains(name)
                            ? minion.startedAt() == null || minion.state() == MinionState.DOWN
                            : event.containsKey("truncated")
                                    || (available.contains(name) != wasNeverHeard && !wasSilent),
                    "the start event is wrong about " + name);
        }
    }

    private void check(BatchStatus before) {
        Counts counts = status.counts();
        int[] counted = new int[MinionState.values().length];
        minions.values().forEach(minion -> counted[index(minion.state())]++);
        promise(5, counts.equals(Counts.from(state -> counted[index(state)])), "the counts do not match the rows");
        promise(
                6,
                !status.checkpoint().hasBegunEarly() || counts.pinging() > 0,
                "the start event waits, though nobody is pinged");
        int window = requireNonNullElse(status.window(), 0);
        promise(
                1,
                counts.running() <= Math.max(window, before.counts().running()),
                "more minions hold a slot than the window allows");
        boolean idle = counts.queued() > 0 && counts.running() < window;
        promise(2, !idle || status.reason() != null, "a slot is idle with no reason on record");
        promise(6, !before.state().isFinished() || before.state() == status.state(), "the verdict changed");
        promise(
                6,
                announcements.containsKey(Announcement.Kind.START)
                        == (origin.announces()
                                && status.startedAt() != null
                                && !status.checkpoint().hasBegunEarly()),
                "start does not match");
        promise(
                6,
                announcements.containsKey(Announcement.Kind.DONE)
                        == (origin.announces() && status.state().isFinished()),
                "done does not match");
        promise(
                5,
                !status.state().isFinished() || counts.pinging() + counts.queued() + counts.running() == 0,
                "it ended with minions open");
    }

    @SuppressWarnings("EnumOrdinal")
    private static int index(MinionState state) {
        return state.ordinal();
    }

    public void promise(int number, boolean kept, String breach) {
        if (!kept) {
            throw new AssertionError("Promise " + number + " is broken: " + breach + ". Batch " + jid + ": " + status
                    + " " + minions.values());
        }
    }

    /** The minions' rows, as the rules of a rollout read them. */
    public List<Run> runs(BatchKind kind) {
        return minions.values().stream()
                .map(row -> new Run(
                        row.id(),
                        jid,
                        Outcome.of(kind, row.state(), row.untouched(), row.reason()),
                        row.reason(),
                        row.work() == null ? null : row.work().step(),
                        row.group(),
                        row.expected(),
                        row.startedAt(),
                        row.finishedAt(),
                        row.course() == null || row.state() == MinionState.SUCCEEDED
                                ? null
                                : row.course().owedCleanup()))
                .toList();
    }
}
