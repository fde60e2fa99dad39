package dev.saltbatch.salt.peers;

import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.StreamMonitor;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Passes the events of every peer on as one stream, and learns from them through which peer each minion answers. */
final class PeerEvents {
    /** In a cluster each return comes on every bus. A later copy does no harm either. */
    private static final Duration COPIES_WITHIN = Duration.ofSeconds(5);

    private record Return(Jid jid, MinionId minion, int hash) {}

    private record Heard(int peer, Instant at) {}

    private final Routes routes;
    private final StreamMonitor.Listener listener;
    private final IntFunction<PeerLink> peers;
    private final Supplier<Instant> lastChange;
    private final Duration lostAfter;
    private final Map<Return, Heard> recent = new LinkedHashMap<>();

    PeerEvents(
            Routes routes,
            StreamMonitor.Listener listener,
            IntFunction<PeerLink> peers,
            Supplier<Instant> lastChange,
            Duration lostAfter) {
        this.lostAfter = lostAfter;
        this.lastChange = lastChange;
        this.routes = routes;
        this.listener = listener;
        this.peers = peers;
    }

    /** A replayed answer, or one from before a peer went away, may have come through that peer: a cluster has it on every bus. */
    private boolean showsTheWay(StreamStatus stream) {
        return stream.isOpen() && !(routes.anyAway() && stream.heardUpTo().isBefore(lastChange.get()));
    }

    private void noteRoute(MinionId minion, int peer, Instant arrivedAt) {
        if (routes.anyAway() && arrivedAt.isBefore(lastChange.get().plus(lostAfter))) {
            routes.answeredSoonAfterLoss(minion, peer);
        } else {
            routes.answered(minion, peer);
        }
    }

    private boolean isCopy(BusEvent.Returned returned, Heard heard) {
        for (var oldest = recent.values().iterator();
                oldest.hasNext() && oldest.next().at.plus(COPIES_WITHIN).isBefore(heard.at); ) {
            oldest.remove();
        }
        Heard first = recent.putIfAbsent(
                new Return(returned.jid(), returned.minion(), returned.value().hashCode()), heard);
        return first != null && first.peer != heard.peer;
    }

    StreamMonitor.Listener from(int peer) {
        return new StreamMonitor.Listener() {
            @Override
            public void returned(BusEvent.Returned returned, Instant arrivedAt) {
                if (routes.hasPeers() && showsTheWay(peers.apply(peer).stream.status(null))) {
                    noteRoute(returned.minion(), peer, arrivedAt);
                }
                peers.apply(peer).heardEvent(arrivedAt);
                if (routes.hasPeers() && isCopy(returned, new Heard(peer, arrivedAt))) {
                    routes.heardOnTwoBuses();
                } else {
                    listener.returned(returned, arrivedAt);
                }
            }

            @Override
            public void published(BusEvent.Published published) {
                listener.published(published);
            }

            @Override
            public void started(BusEvent.Started started) {
                listener.started(started);
            }

            @Override
            public void reconnected(MinionId minion) {
                routes.signedIn(minion);
                listener.reconnected(minion);
            }

            /** A peer that is away has its gap when it comes back. */
            @Override
            public void gap(boolean readCache) {
                routes.setRun(peer, peers.apply(peer).stream.run());
                if (!peers.apply(peer).isAway()) {
                    routes.mayHaveMoved();
                    listener.gap(readCache);
                }
            }

            /** One peer's replay says nothing of what the others have had. */
            @Override
            public void replayed() {
                if (!routes.hasPeers()) {
                    listener.replayed();
                }
            }
        };
    }
}
