package dev.saltbatch.salt.setup;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.setup.Findings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * For {@code saltbatch doctor}: what one peer has shown of its minions.
 *
 * @param ping its {@code listed} are the minions that the peer has keys for
 * @param answered a few that have answered that ping
 * @param failoverLists the lists of masters among which those minions fail over
 */
record Fleet(ConfiguredPeer peer, ConfiguredPeer.Sent ping, List<MinionId> answered, Set<Set<String>> failoverLists) {
    static Fleet of(ConfiguredPeer peer, StreamTrial stream, List<BusEvent.Returned> answers) {
        List<MinionId> answered =
                answers.stream().map(BusEvent.Returned::minion).distinct().toList();
        return new Fleet(
                peer, stream.lastPing(), answered, answered.isEmpty() ? Set.of() : failoverLists(stream, answered));
    }

    /** Salt sets {@code master_list} on a minion that is connected to one of several masters at a time. */
    private static Set<Set<String>> failoverLists(StreamTrial stream, List<MinionId> minions) {
        try {
            return stream.ask(Call.of(Call.GET_CONFIG, "master_list"), minions).stream()
                    .map(answer -> answer.value().value() instanceof List<?> masters
                            ? masters.stream().map(String::valueOf).collect(Collectors.toSet())
                            : Set.<String>of())
                    .filter(masters -> masters.size() > 1)
                    .collect(Collectors.toSet());
        } catch (CallFailed refused) {
            return Set.of();
        }
    }

    String name() {
        return peer.ports.name();
    }

    /** Some minions that are connected to both. */
    List<MinionId> sharedWith(Fleet other, Findings report) {
        Set<MinionId> keys = new HashSet<>(other.ping.listed());
        try (var stream = new StreamTrial(other.peer, report)) {
            return stream.dropping(
                    ping.jid(), answered.stream().filter(keys::contains).toList());
        }
    }

    boolean failsOverLike(Fleet other) {
        return !Collections.disjoint(failoverLists, other.failoverLists);
    }

    List<MinionId> keysMissingOn(Fleet other) {
        Set<MinionId> keys = new HashSet<>(other.ping.listed());
        return ping.listed().stream()
                .filter(minion -> !keys.contains(minion))
                .sorted()
                .toList();
    }
}
