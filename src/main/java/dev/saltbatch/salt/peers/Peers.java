package dev.saltbatch.salt.peers;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.Announcer;
import dev.saltbatch.salt.HostCaller;
import dev.saltbatch.salt.JobCache;
import dev.saltbatch.salt.PeerStatus;
import dev.saltbatch.salt.PublishLog;
import dev.saltbatch.salt.Publisher;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.SaltPeer;
import dev.saltbatch.salt.StreamMonitor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The peers of one master, as one master. A job goes through the peer that its batch has chosen, and every other publish through all
 * that are not away. It has no thread: its methods are called on the owner's, and its replies come there.
 */
public final class Peers implements Publisher, PublishLog, JobCache, HostCaller, Announcer {
    private static final String BETWEEN_CURSORS = " ";

    private final Routes routes;
    private final StreamMonitor.Inbox inbox;
    private final InstantSource clock;
    private final StreamMonitor.Listener listener;
    private final List<PeerLink> peers = new ArrayList<>();
    private Instant lastChange = Instant.EPOCH;

    /** It takes what any peer could, until it goes away. So a salt-ssh job is looked up where it ran. */
    private int usual;

    public Peers(
            SaltMaster master,
            Routes routes,
            StreamMonitor.Inbox inbox,
            InstantSource clock,
            RandomGenerator random,
            StreamMonitor.Listener listener,
            StreamMonitor.Metrics metrics) {
        this.routes = routes;
        this.inbox = inbox;
        this.clock = clock;
        this.listener = listener;
        var events = new PeerEvents(
                routes, listener, peers::get, () -> lastChange, master.profile().lostAfter());
        for (SaltPeer peer : master.peers()) {
            int place = peers.size();
            var stream = new StreamMonitor(
                    master, peer, inbox, clock, random, events.from(place), unlessAway(place, metrics));
            peers.add(new PeerLink(master, peer, stream, inbox, clock, () -> changed(place)));
        }
    }

    /** The stream of a peer that is away fails to open again and again, which says nothing about the master's. */
    private StreamMonitor.Metrics unlessAway(int place, StreamMonitor.Metrics metrics) {
        return new StreamMonitor.Metrics() {
            @Override
            public void echoed(Duration lag) {
                metrics.echoed(lag);
            }

            @Override
            public void streamReplaced() {
                if (!peers.get(place).isAway()) {
                    metrics.streamReplaced();
                }
            }
        };
    }

    private void changed(int place) {
        routes.setAway(place, peers.get(place).isAway());
        lastChange = clock.instant();
        if (peers.get(usual).isAway()) {
            usual = peers.indexOf(live().get(0));
        }
        listener.gap(true);
    }

    /** If all are away, any of them will say why. */
    private List<PeerLink> live() {
        List<PeerLink> live = peers.stream().filter(peer -> !peer.isAway()).toList();
        return live.isEmpty() ? List.of(peers.get(usual)) : live;
    }

    private Optional<PeerLink> named(@Nullable String name) {
        return routes.placeOf(name) < 0 ? Optional.empty() : Optional.of(peers.get(routes.placeOf(name)));
    }

    private Optional<PeerLink> liveNamed(@Nullable String name) {
        return name == null ? Optional.empty() : named(name).filter(peer -> !peer.isAway());
    }

    /** Opens the streams, and finds out who is away. Returns when to call again. */
    public Instant tick(Instant now, boolean isIdle, Supplier<@Nullable String> storedCursor) {
        Instant next = Instant.MAX;
        for (PeerLink peer : peers) {
            Instant streamDue = peer.stream.tick(now, () -> partOf(storedCursor.get(), peers.indexOf(peer)));
            next = Collections.min(List.of(next, streamDue, peer.watch(now, isIdle)));
        }
        return next;
    }

    /** An engine knows its own cursors, so another peer's does no harm after the settings have changed. */
    private static @Nullable String partOf(@Nullable String cursor, int place) {
        String[] parts = requireNonNullElse(cursor, "").split(BETWEEN_CURSORS, -1);
        return place < parts.length && !parts[place].isEmpty() ? parts[place] : null;
    }

    public @Nullable String cursor() {
        return peers.stream().allMatch(peer -> peer.stream.cursor() == null)
                ? null
                : peers.stream()
                        .map(peer -> requireNonNullElse(peer.stream.cursor(), ""))
                        .collect(Collectors.joining(BETWEEN_CURSORS));
    }

    /** The buses are heard as far as the slowest live one. {@code stall} is set while the master is overdue with a reply. */
    public StreamStatus status(@Nullable Reason stall) {
        List<PeerLink> live = live();
        List<StreamStatus> streams =
                live.stream().map(peer -> peer.stream.status(stall)).toList();
        return new StreamStatus(
                live.stream()
                        .map(this::problemOf)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                stall,
                streams.stream()
                        .map(StreamStatus::heardUpTo)
                        .min(Comparator.naturalOrder())
                        .orElseThrow(),
                Stream.concat(Stream.of(lastChange), streams.stream().map(StreamStatus::lastOutage))
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
    }

    private @Nullable Reason problemOf(PeerLink peer) {
        Reason problem = peer.problem();
        return problem == null || !routes.hasPeers()
                ? problem
                : problem.code()
                        .because((peer.isAway() ? "Every peer is away. At " : "At the peer ") + peer.ports.name() + ": "
                                + problem.text());
    }

    public List<PeerStatus> eachStatus() {
        return peers.stream()
                .map(peer -> new PeerStatus(
                        peer.ports.name(),
                        Reason.textOf(peer.problem()),
                        peer.problem() == null ? peer.stream.streamKind() : null))
                .toList();
    }

    /** How the latest stream came. */
    public @Nullable String streamKind() {
        return live().get(0).stream.streamKind();
    }

    public boolean awaitsEchoOf(Publish publish) {
        return live().stream().anyMatch(peer -> peer.stream.awaitsEchoOf(publish));
    }

    /** Whether that job may leave now. If not, a reply will come to the inbox soon, or its peer will go away. */
    public boolean isReadyFor(Publish job) {
        return !named(job.peer()).orElseThrow().awaitsSignOfLife(clock.instant());
    }

    @Override
    public void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        if (publish.purpose() == Publish.Purpose.JOB) {
            named(publish.peer()).orElseThrow().publish(publish, permit, reply);
            return;
        }
        Optional<PeerLink> first = liveNamed(publish.peer());
        if (first.isEmpty()) {
            publishThrough(live(), publish, permit, replies -> reply.accept(PeerReplies.ofPublish(publish, replies)));
            return;
        }
        // A minion answers the first copy and drops the rest, so it is found through that peer if it can be.
        first.get().publish(publish, permit, own -> {
            List<PeerLink> others =
                    live().stream().filter(peer -> !peer.equals(first.get())).toList();
            if (others.isEmpty()
                    || own instanceof CallFailure
                    || (publish.as() != null && publish.as().workOnOnePeer())) {
                reply.accept(own);
            } else {
                publishThrough(
                        others,
                        publish,
                        permit,
                        replies -> reply.accept(PeerReplies.ofPublish(
                                publish,
                                Stream.concat(Stream.of(own), replies.stream()).toList())));
            }
        });
    }

    private void publishThrough(
            List<PeerLink> some, Publish publish, BooleanSupplier permit, Consumer<List<PublishResult>> replies) {
        PeerReplies.<PublishResult>gather(
                some, (peer, reply) -> peer.publish(aimedAt(peer, publish), permit, reply), replies);
    }

    /** A marker has to match a minion on each peer, and with failover each may have keys of its own. */
    private Publish aimedAt(PeerLink peer, Publish publish) {
        return publish.purpose() != Publish.Purpose.MARKER || !publish.target().isList()
                ? publish
                : routes.anyOn(peers.indexOf(peer))
                        .map(minion -> new Publish(
                                publish.purpose(), publish.jid(), Target.listing(List.of(minion)), publish.call()))
                        .orElse(publish);
    }

    @Override
    public void readCache(CacheRead read, Consumer<CacheResult> reply) {
        if (!routes.hasPeers() && read.peer() == null) {
            peers.get(0).readCache(read, reply);
            return;
        }
        List<PeerLink> live = live();
        int own = liveNamed(read.peer()).map(live::indexOf).orElse(-1);
        PeerReplies.<CacheResult>gather(
                live,
                (peer, one) -> peer.readCache(read, one),
                replies -> reply.accept(PeerReplies.ofRead(read, replies, own < 0 ? null : replies.get(own))));
    }

    @Override
    public void lookUp(PublishQuery query, Consumer<PublishQuery.Answer> reply) {
        PeerLink peer = named(query.peer()).orElseThrow();
        peer.call(
                once -> peer.ports.log().lookUp(query, inbox.carrying(once)),
                failure -> PublishQuery.Answer.NONE,
                reply);
    }

    @Override
    public void announce(Announcement announcement, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply) {
        PeerLink peer = liveNamed(announcement.peer()).orElse(peers.get(usual));
        peer.call(
                once -> peer.ports.announcer().announce(announcement, permit, inbox.carrying(once)),
                Optional::of,
                reply);
    }

    /** The call may outlast its peer's absence, and still bring the host's result. A peer's engine may outlive the salt-api that the call needs. */
    @Override
    public void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply) {
        int place = usual;
        peers.get(place).ports.hosts().callHosts(call, permit, inbox.carrying(result -> {
            if (place == usual
                    && result instanceof CallFailure failure
                    && failure.kind() == CallFailure.Kind.NOT_SENT) {
                List<PeerLink> live = live();
                usual = peers.indexOf(live.get((live.indexOf(peers.get(place)) + 1) % live.size()));
            }
            reply.accept(result);
        }));
    }

    public void close() {
        peers.forEach(peer -> peer.stream.close());
    }
}
