package dev.saltbatch.salt.peers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.SaltPeer;
import dev.saltbatch.salt.StreamMonitor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One peer: its stream, and whether it is away. A peer that goes away takes none of the owner's time with it: its open calls fail at
 * once. A master without peers is never away in this sense, since batches then have nothing better to do than wait for it.
 */
final class PeerLink {
    /** No reply for this long, with a heartbeat out, means that it is away. */
    private static final Duration ANSWERS_WITHIN = Duration.ofSeconds(5);

    /** A stream that has broken is mostly back at once. */
    private static final Duration REOPENS_WITHIN = Duration.ofSeconds(3);

    private static final Duration BETWEEN_BEATS = Duration.ofSeconds(2);
    private static final Duration BETWEEN_IDLE_BEATS = Duration.ofSeconds(10);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    /** A job that meets a dead master is in doubt for long. So it is sent only to a peer that has shown life this recently. */
    private static final Duration SIGN_OF_LIFE = Duration.ofMillis(250);

    private static final Reason SILENT =
            Reason.Code.MASTER_UNREACHABLE.because("The master is not answering; it may be down or overloaded.");
    private static final Reason UNTRIED = requireNonNull(StreamStatus.UNOPENED.problem());
    private static final Logger log = LoggerFactory.getLogger(PeerLink.class);

    final SaltPeer ports;
    final StreamMonitor stream;
    private final String master;
    private final boolean hasPeers;
    private final StreamMonitor.Inbox inbox;
    private final InstantSource clock;
    private final Runnable changed;
    private final Map<Object, Consumer<CallFailure>> openCalls = new LinkedHashMap<>();

    private @Nullable Reason whyAway;
    private boolean answers;
    private Instant lastReply = Instant.EPOCH;
    private Instant lastEvent = Instant.EPOCH;
    private Instant noBeatBefore = Instant.EPOCH;
    private @Nullable Instant beatSentAt;
    private @Nullable Instant deafSince;

    /** {@code changed} is run when it has gone away or come back. */
    PeerLink(
            SaltMaster master,
            SaltPeer ports,
            StreamMonitor stream,
            StreamMonitor.Inbox inbox,
            InstantSource clock,
            Runnable changed) {
        this.master = master.name();
        this.hasPeers = master.peers().size() > 1;
        this.ports = ports;
        this.stream = stream;
        this.inbox = inbox;
        this.clock = clock;
        this.changed = changed;
    }

    boolean isAway() {
        return whyAway != null;
    }

    /** Why it cannot be used now. That may be too early to call it away. */
    @Nullable
    Reason problem() {
        Reason ofStream = stream.status(null).problem();
        return whyAway != null ? whyAway : ofStream != null || answers || !hasPeers ? ofStream : UNTRIED;
    }

    void heardEvent(Instant at) {
        lastEvent = at;
    }

    /** Returns when to call again. */
    Instant watch(Instant now, boolean isIdle) {
        if (!hasPeers) {
            return Instant.MAX;
        }
        Reason ofStream = stream.status(null).problem();
        deafSince = ofStream == null ? null : requireNonNullElse(deafSince, now);
        if (!now.isBefore(overdueAt())) {
            goAway(SILENT);
        } else if (ofStream != null && !now.isBefore(deafAt())) {
            goAway(ofStream);
        } else if (isAway() && answers && ofStream == null) {
            log.info("The peer {} of master {} is back.", ports.name(), master);
            whyAway = null;
            changed.run();
        }
        Instant beatAt = Collections.max(
                List.of(noBeatBefore, lastReply.plus(isIdle && !isAway() ? BETWEEN_IDLE_BEATS : BETWEEN_BEATS)));
        if (!now.isBefore(beatAt)) {
            beat(now);
        }
        return Stream.of(beatAt, overdueAt(), deafAt())
                .filter(now::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private Instant overdueAt() {
        return beatSentAt == null || isAway()
                ? Instant.MAX
                : Collections.max(List.of(beatSentAt, lastReply)).plus(ANSWERS_WITHIN);
    }

    /** The first stream has a login before it. */
    private Instant deafAt() {
        return deafSince == null || isAway()
                ? Instant.MAX
                : deafSince.plus(stream.streamKind() == null ? ANSWERS_WITHIN : REOPENS_WITHIN);
    }

    private void beat(Instant now) {
        if (beatSentAt == null) {
            beatSentAt = now;
            ports.heartbeat().beat(inbox.carrying(failure -> {
                beatSentAt = null;
                failure.ifPresentOrElse(this::missedBeat, this::replied);
            }));
        }
    }

    private void missedBeat(CallFailure failure) {
        noBeatBefore = clock.instant().plus(failure.kind() == CallFailure.Kind.REFUSED ? AFTER_REFUSAL : BETWEEN_BEATS);
        goAway(failure.reason());
    }

    private void replied() {
        answers = true;
        lastReply = clock.instant();
    }

    private void goAway(Reason why) {
        boolean isNews = !isAway();
        whyAway = why;
        answers = false;
        if (isNews) {
            log.warn("The peer {} of master {} is away. {}", ports.name(), master, why.text());
            changed.run();
            List<Consumer<CallFailure>> open = List.copyOf(openCalls.values());
            openCalls.clear();
            open.forEach(call -> call.accept(new CallFailure(CallFailure.Kind.UNKNOWN, why)));
        }
    }

    /** Whether a job must wait for a heartbeat. If so, one is out. */
    boolean awaitsSignOfLife(Instant now) {
        boolean awaits = hasPeers
                && !isAway()
                && now.isAfter(Collections.max(List.of(lastReply, lastEvent)).plus(SIGN_OF_LIFE));
        if (awaits) {
            beat(now);
        }
        return awaits;
    }

    void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        var isAwaited = new AtomicBoolean(true); // once it is given up, it must not leave a line that it still waits in
        this.<PublishResult>call(
                once -> stream.publish(publish, () -> isAwaited.get() && permit.getAsBoolean(), once),
                failure -> {
                    isAwaited.set(false);
                    return failure;
                },
                reply);
    }

    void readCache(CacheRead read, Consumer<CacheResult> reply) {
        this.<CacheResult>call(once -> stream.readCache(read, once), failure -> failure, reply);
    }

    /** {@code send} answers on the owner's thread. */
    <T> void call(Consumer<Consumer<T>> send, Function<CallFailure, T> failed, Consumer<T> reply) {
        if (whyAway != null) {
            var notSent = new CallFailure(CallFailure.Kind.NOT_SENT, whyAway);
            inbox.add(() -> reply.accept(failed.apply(notSent)));
            return;
        }
        var call = new Object();
        openCalls.put(call, failure -> reply.accept(failed.apply(failure)));
        send.accept(result -> {
            if (openCalls.remove(call) == null) {
                return;
            }
            if (result instanceof PublishResult.Accepted) {
                replied();
            } else if (hasPeers && result instanceof CallFailure failure && failure.isOutage()) {
                noBeatBefore = clock.instant().plus(BETWEEN_BEATS);
                goAway(failure.reason());
            }
            reply.accept(result);
        });
    }
}
