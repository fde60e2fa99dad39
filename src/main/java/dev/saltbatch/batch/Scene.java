package dev.saltbatch.batch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the parts of one batch share: its stored facts, the present moment, and the decision being made. */
final class Scene {
    final Jid jid;
    final Origin origin;
    final BatchSpec spec;
    final Surroundings surroundings;
    final Fleet fleet;
    final Roster roster;
    final Health health;

    /** Whether {@link #spec} only stands in for a request that cannot be read. Nothing of it may be published. */
    final boolean requestLost;

    Instant now;
    Link link = Link.UNOPENED;

    @Nullable
    Instant startedAt;

    @Nullable
    Jid pingJid;

    @Nullable
    Reason stop;

    @Nullable
    Reason pause;

    @Nullable
    Credentials credentials;

    boolean kill;

    /** Whether the batch must end without waiting for its running minions. */
    boolean givenUp;

    Tuning tuning;
    int answered;
    int notes;

    final List<Attempt> attempts = new ArrayList<>();
    final List<Announcement> announcements = new ArrayList<>();
    final List<Publish> publishes = new ArrayList<>();
    final List<CacheRead> cacheReads = new ArrayList<>();
    final List<Jid> forgotten = new ArrayList<>();
    private final List<HistoryEntry> history = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable Instant wakeAt;

    Scene(StoredBatch stored, Surroundings surroundings, Instant now) {
        Checkpoint checkpoint = stored.status().checkpoint();
        this.jid = stored.jid();
        this.spec = stored.spec();
        this.requestLost = stored.requestLost();
        this.surroundings = surroundings;
        this.roster = new Roster(stored.status().counts(), stored.minions());
        this.health = new Health(spec.timeouts().lostAfter(), surroundings.random());
        this.now = now;
        this.startedAt = stored.status().startedAt();
        this.pingJid = checkpoint.pingJid() == null ? null : new Jid(checkpoint.pingJid());
        this.origin = stored.origin();
        this.credentials = stored.credentials();
        this.fleet = surroundings.fleet();
        this.stop = checkpoint.controls().stop();
        this.kill = checkpoint.controls().kill();
        this.pause = checkpoint.controls().pause();
        this.tuning = checkpoint.controls().tuning();
        this.answered = checkpoint.answered();
        this.notes = checkpoint.notes();
    }

    Step stepOf(Minion minion) {
        return spec.steps().get(minion.step - 1);
    }

    Pacing pacing() {
        return tuning.over(spec.pacing());
    }

    /** Whether no job can be published, for want of the request or of the caller's credentials. */
    boolean cannotPublish() {
        return requestLost || lacksCredentials();
    }

    boolean lacksCredentials() {
        return pause != null && pause.code() == Reason.Code.CREDENTIALS_EXPIRED;
    }

    /** The master will not take the ping or the job. New credentials can mend that; nothing else can. */
    void refused(Reason reason) {
        if (reason.code() != Reason.Code.CREDENTIALS_EXPIRED) {
            stopBecause(reason);
        } else if (!lacksCredentials()) {
            pause = reason;
            note(null, HistoryEntry.Kind.PAUSED, reason.text());
        }
    }

    boolean isHalted() {
        return stop != null || pause != null;
    }

    Jid freshJid() {
        return surroundings.freshJids().get();
    }

    /** Whether the master may be called now. Without a stream, nobody would hear the answers. */
    boolean mayCall() {
        return link.isOpen() && hasCome(health.retryAt());
    }

    /** Whether {@code time} has come. If not, the batch is woken when it does. */
    boolean hasCome(@Nullable Instant time) {
        if (time == null) {
            return false;
        }
        if (time.isAfter(now) && (wakeAt == null || time.isBefore(wakeAt))) {
            wakeAt = time;
        }
        return !time.isAfter(now);
    }

    /** No further minion starts. The first reason stands. */
    void stopBecause(Reason reason) {
        if (stop == null) {
            stop = reason;
            note(null, HistoryEntry.Kind.STOPPED, reason.text());
        }
    }

    void warn(String text) {
        warnings.add(text);
    }

    void note(@Nullable String by, HistoryEntry.Kind kind, String text) {
        history.add(new HistoryEntry(++notes, now, by, kind, text));
    }

    Decision takeDecision(
            BatchStatus status, boolean statusChanged, List<MinionId> toLookUp, @Nullable Instant wakeWhenHeard) {
        var changes = new Changes(
                jid, status, statusChanged, roster.takeChanged(), take(attempts), take(announcements), take(history));
        var decision = new Decision(
                changes,
                take(publishes),
                take(cacheReads),
                take(forgotten),
                take(warnings),
                toLookUp,
                wakeAt,
                wakeWhenHeard);
        wakeAt = null;
        return decision;
    }

    private static <T> List<T> take(List<T> list) {
        List<T> taken = List.copyOf(list);
        list.clear();
        return taken;
    }
}
