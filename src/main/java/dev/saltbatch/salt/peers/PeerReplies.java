package dev.saltbatch.salt.peers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one reply of those that several peers have given. */
final class PeerReplies {
    private PeerReplies() {}

    /** Calls each peer at once, and gives their replies, in the same order, when all have come. */
    static <T> void gather(List<PeerLink> peers, BiConsumer<PeerLink, Consumer<T>> call, Consumer<List<T>> all) {
        var replies = new HashMap<PeerLink, T>();
        for (PeerLink peer : peers) {
            call.accept(peer, reply -> {
                replies.put(peer, reply);
                if (replies.size() == peers.size()) {
                    all.accept(peers.stream()
                            .map(one -> requireNonNull(replies.get(one)))
                            .toList());
                }
            });
        }
    }

    /**
     * A peer that has gone away meanwhile is left out. Any other failure stands, since it leaves some minions unasked. A marker is on
     * the bus only if it is on every bus.
     */
    static PublishResult ofPublish(Publish publish, List<PublishResult> replies) {
        List<PublishResult.Accepted> accepted = replies.stream()
                .filter(PublishResult.Accepted.class::isInstance)
                .map(PublishResult.Accepted.class::cast)
                .toList();
        Optional<CallFailure> fault =
                failuresIn(replies).filter(failure -> !failure.isOutage()).findFirst();
        if (fault.isPresent() || accepted.isEmpty() || replies.size() == 1) {
            return fault.isPresent() ? fault.get() : replies.get(0);
        }
        return new PublishResult.Accepted(
                accepted.stream()
                        .flatMap(one -> one.minions().stream())
                        .distinct()
                        .toList(),
                publish.purpose() == Publish.Purpose.MARKER
                        ? accepted.stream().allMatch(PublishResult.Accepted::onBus)
                        : accepted.stream().anyMatch(PublishResult.Accepted::onBus));
    }

    private static Stream<CallFailure> failuresIn(List<?> replies) {
        return replies.stream().filter(CallFailure.class::isInstance).map(CallFailure.class::cast);
    }

    /**
     * Every peer's returns count. What the record says of the publish counts only from the peer that the read names: {@code own} is its
     * reply, unless it is away. If the read names none, the target is all that any peer has recorded.
     */
    static CacheResult ofRead(CacheRead read, List<CacheResult> replies, @Nullable CacheResult own) {
        Optional<CallFailure> failure = failuresIn(replies).findFirst();
        List<CacheResult.Found> records = replies.stream()
                .filter(CacheResult.Found.class::isInstance)
                .map(CacheResult.Found.class::cast)
                .toList();
        if (failure.isPresent()) {
            return failure.get();
        }
        var returns = new LinkedHashMap<MinionId, JobReturn>();
        records.forEach(record -> record.returns().forEach(returns::putIfAbsent));
        if (records.isEmpty() || (own instanceof CacheResult.NeverPublished && returns.isEmpty())) {
            return requireNonNullElse(own, new CacheResult.NoRecord());
        }
        if (own instanceof CacheResult.Found found) {
            return new CacheResult.Found(found.latestTarget(), returns, found.size(), found.witness());
        }
        Set<MinionId> targets = records.stream()
                .flatMap(record -> Stream.ofNullable(record.latestTarget()).flatMap(Set::stream))
                .collect(Collectors.toSet());
        int size = records.stream().mapToInt(CacheResult.Found::size).sum();
        return read.peer() == null
                ? new CacheResult.Found(targets, returns, size, CacheResult.Witness.NONE)
                : new CacheResult.Found(null, returns, 0, CacheResult.Witness.NONE);
    }
}
