package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What it means for the presence ping that a peer is away: it may be the only one to have a minion's key, or its connection. */
record PingWithPeers(BatchSpec spec, MasterLink link, PendingEffects pending) {
    /** The minions that a glob names and that have gone away with a peer. The other peers may never have seen them. */
    Stream<MinionId> unlisted() {
        if (!link.routes().anyAway() || !spec.target().type().equals("glob")) {
            return Stream.empty();
        }
        Predicate<String> glob = new Glob(spec.target().expression()).matcher(false);
        return link.routes()
                .allThatWentAway()
                .filter(minion -> glob.test(minion.value()))
                .sorted();
    }

    /** Forgets the way to minions whose keys are gone, or the next loss of a peer would bring them back. */
    void listed(Target target, List<MinionId> listed) {
        Credentials caller = link.credentials();
        if (!link.routes().hasPeers()
                || link.routes().anyAway()
                || link.master().syndic()
                || (caller != null && caller.workOnOnePeer())) {
            return;
        }
        Set<MinionId> known = new HashSet<>(listed);
        if (target.type().equals("glob")) {
            Predicate<String> glob = new Glob(target.expression()).matcher(false);
            link.routes().forgetAll(name -> !known.contains(name) && glob.test(name.value()));
        }
        target.names().stream().filter(name -> !known.contains(name)).forEach(link.routes()::forget);
    }

    /** Whether a name that no live peer has a key for may still be a minion's. */
    boolean mayKnow(MinionId name) {
        return link.routes().wentAwayWithPeer(name)
                || (link.routes().anyAway() && !spec.controls().reachesHosts());
    }

    /**
     * Whether a silent minion is queued all the same, to start once a peer reaches it. That needs no answer of its own: not on whether
     * the target matches it, and not on its group. A subset and {@code max_down} go by who is up now.
     */
    boolean awaits(Minion minion) {
        Controls controls = spec.controls();
        return link.routes().wentAwayWithPeer(minion.id())
                && spec.target().goesByName()
                && controls.groups() == null
                && controls.subset() == null
                && controls.maxDown() == null;
    }

    void markDown(Minion minion, Reason silence) {
        if (!link.routes().anyAway()) {
            link.routes().forget(minion.id());
        }
        minion.markDown(silence.equals(Reason.SILENT_SINCE_DRAWN) ? silence : link.withPeersAway(silence));
    }

    void warnIfAnyMayBeMissing() {
        Credentials caller = link.credentials();
        if (link.routes().anyAway()
                && !spec.target().isList()
                && spec.controls().reachesMinions()) {
            pending.warn(link.routes().whoIsAway()
                    + " at the ping. A minion that no other peer has a key for may be missing from this batch.");
        } else if (caller != null && caller.workOnOnePeer()) {
            pending.warn("The caller's Salt token works only on the peer " + caller.peer()
                    + ", so this batch reaches only the minions that are connected there.");
        }
    }
}
