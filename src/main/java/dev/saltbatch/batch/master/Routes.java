package dev.saltbatch.batch.master;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.MinionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which peers of a master are away, and through which of them each minion answers. The master's owner keeps it in memory, and
 * its batches read it. A master without peers has no routes: its one peer has no name, and is never away.
 */
public final class Routes {
    /** One bit for each. */
    public static final int MOST_PEERS = 16;

    /**
     * Once {@code round} is over, a minion's next answer replaces its route.
     *
     * @param peers those on whose buses it has answered
     * @param losses how often a peer had gone away by then
     */
    private record Route(int peers, int losses, int round) {}

    private final List<String> names;
    private final Map<Integer, String> runs = new HashMap<>();
    private final Map<MinionId, Route> routes = new HashMap<>();
    private int away;
    private int round;
    private int losses;

    /** For each peer, what {@code losses} came to when it last went away. */
    private final int[] lostAs = new int[MOST_PEERS];

    private boolean isCluster;

    public Routes(List<String> names) {
        this.names = List.copyOf(names);
    }

    public boolean hasPeers() {
        return names.size() > 1;
    }

    // What the peers report

    public void setAway(int peer, boolean isAway) {
        if (isAway) {
            lostAs[peer] = ++losses;
        }
        away = isAway ? away | 1 << peer : away & ~(1 << peer);
        mayHaveMoved();
    }

    /** {@code run} tells one start of the peer's engine from every other. */
    public void setRun(int peer, @Nullable String run) {
        runs.compute(peer, (place, earlier) -> run);
    }

    public void answered(MinionId minion, int peer) {
        note(minion, new Route(1 << peer, losses, round));
    }

    /** In a cluster the answer may still have come through the peer that has just gone away, whose master often outlives its salt-api by a moment. */
    public void answeredSoonAfterLoss(MinionId minion, int peer) {
        note(minion, new Route(1 << peer, losses - 1, round));
    }

    private void note(MinionId minion, Route route) {
        if (hasPeers()) {
            routes.merge(
                    minion,
                    route,
                    (old, fresh) ->
                            old.round == round ? new Route(old.peers | fresh.peers, fresh.losses, round) : fresh);
        }
    }

    /** One return has come on two buses. So the bus on which a minion is heard does not tell which peer it is connected to. */
    public void heardOnTwoBuses() {
        isCluster = true;
    }

    public void signedIn(MinionId minion) {
        routes.computeIfPresent(minion, (name, old) -> new Route(old.peers, old.losses, round - 1));
    }

    /** Sign-ins may have been missed. */
    public void mayHaveMoved() {
        round++;
    }

    // What batches ask

    /** The place of a stored name in the settings, or -1 if they no longer have it. */
    public int placeOf(@Nullable String peer) {
        return peer == null ? 0 : hasPeers() ? names.indexOf(peer) : -1;
    }

    public boolean isAway(@Nullable String peer) {
        return placeOf(peer) < 0 || (away & 1 << placeOf(peer)) != 0;
    }

    public boolean anyAway() {
        return away != 0;
    }

    public boolean allAway() {
        return anyAway() && names.stream().allMatch(this::isAway);
    }

    /** To begin a sentence with. */
    public String whoIsAway() {
        List<String> gone = names.stream().filter(this::isAway).toList();
        return gone.size() == 1
                ? "The peer " + gone.get(0) + " is away"
                : "The peers " + String.join(", ", gone) + " are away";
    }

    public @Nullable String runOf(@Nullable String peer) {
        return runs.get(placeOf(peer));
    }

    /** Whether a job for it can be given a peer: it has answered since anything could have moved it. */
    public boolean knowsWayTo(MinionId minion) {
        Route route = routes.get(minion);
        return !hasPeers() || (route != null && route.round == round && (route.peers & ~away) != 0);
    }

    /** The peer for a minion's job, once the way is known. */
    public @Nullable String peerFor(MinionId minion, @Nullable String preferred) {
        if (!hasPeers()) {
            return null;
        }
        int open = requireNonNull(routes.get(minion)).peers & ~away;
        return preferred != null && !isAway(preferred) && (open & 1 << placeOf(preferred)) != 0
                ? preferred
                : names.get(Integer.numberOfTrailingZeros(open));
    }

    /** Whether its silence may be due to a peer that is away. In a cluster every bus has every answer, so one such peer is enough. */
    public boolean isCutOff(MinionId minion) {
        return anyAway() && (!routes.containsKey(minion) || wentAwayWithPeer(minion));
    }

    /** The same, but only for a minion that is known to have answered through such a peer. */
    public boolean wentAwayWithPeer(MinionId minion) {
        Route route = routes.get(minion);
        return route != null && ((route.peers & away) != 0 || (isCluster && isAnyLostSince(route)));
    }

    private boolean isAnyLostSince(Route route) {
        return IntStream.range(0, names.size())
                .anyMatch(peer -> (away & 1 << peer) != 0 && lostAs[peer] > route.losses);
    }

    public Stream<MinionId> allThatWentAway() {
        return anyAway() ? routes.keySet().stream().filter(this::wentAwayWithPeer) : Stream.empty();
    }

    /** It is down through its own fault, so no later loss of a peer explains its silence. */
    public void forget(MinionId minion) {
        routes.remove(minion);
    }

    /** No peer has their keys any more. */
    public void forgetAll(Predicate<MinionId> isDeleted) {
        routes.keySet().removeIf(isDeleted);
    }

    /** A minion whose key that peer has. */
    public Optional<MinionId> anyOn(int peer) {
        return routes.entrySet().stream()
                .filter(route -> (route.getValue().peers & 1 << peer) != 0)
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
