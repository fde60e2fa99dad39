package dev.saltbatch.dashboard.steering;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.dashboard.Diff;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.RolloutFilter;
import dev.saltbatch.rollout.RolloutPreviews;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * How a batch that waits for approval differs from the last approved run of its template.
 *
 * @param diff of the two requests, with their secrets masked; none if the reader may not see the earlier one
 * @param added the minions that the earlier run did not target; {@code dropped} is the reverse
 */
public record LastApproval(RolloutView rollout, @Nullable Diff diff, List<String> added, List<String> dropped) {

    /** Finds that run. */
    @Component
    record Finder(BatchQueries queries, RolloutQueries rollouts, RolloutPreviews requests) {
        /** Empty if there is none. A dry run is no measure for a real one. */
        Mono<LastApproval> before(BatchView batch, Account caller) {
            Launch launch = batch.launch();
            if (launch == null || batch.kind() != BatchKind.FIRST) {
                return Mono.empty();
            }
            var filter = new RolloutFilter(BatchFilter.ALL, Set.of(), launch.template(), new Glob("*"), Map.of(), null);
            return rollouts.list(filter, null, 50)
                    .flatMapIterable(found -> found)
                    .filter(earlier -> !earlier.id().equals(batch.rollout())
                            && earlier.first().dryRun() == batch.dryRun()
                            && !earlier.approvedBy(earlier.first()).isEmpty())
                    .next()
                    .flatMap(earlier -> compare(earlier, batch, caller));
        }

        private Mono<LastApproval> compare(RolloutView earlier, BatchView batch, Account caller) {
            Mono<Optional<Diff>> diff = Mono.zip(
                            requests.typedRequest(earlier.id(), caller, false),
                                    requests.typedRequest(batch.jid(), caller, false),
                            requests.typedRequest(earlier.id(), caller, true),
                                    requests.typedRequest(batch.jid(), caller, true))
                    .map(read -> Diff.of(
                            YamlWriter.write(read.getT1()),
                            YamlWriter.write(requireNonNull(marked(read.getT2(), read.getT3(), read.getT4())))))
                    .onErrorComplete(RequestRefused.class)
                    .singleOptional();
            return Mono.zip(diff, namesOf(earlier.first()), namesOf(batch))
                    .map(read -> new LastApproval(
                            earlier,
                            read.getT1().orElse(null),
                            without(read.getT3(), read.getT2()),
                            without(read.getT2(), read.getT3())));
        }

        /** An approver reads more of a request than stays readable later. Where that has changed, the mask says so. */
        private static @Nullable Object marked(
                @Nullable Object shown, @Nullable Object before, @Nullable Object after) {
            if (shown instanceof Map<?, ?> map && before instanceof Map<?, ?> old && after instanceof Map<?, ?> fresh) {
                var copy = new LinkedHashMap<Object, @Nullable Object>();
                map.forEach((key, item) -> copy.put(key, marked(item, old.get(key), fresh.get(key))));
                return copy;
            }
            if (shown instanceof List<?> list && before instanceof List<?> old && after instanceof List<?> fresh) {
                return IntStream.range(0, list.size())
                        .mapToObj(at -> marked(list.get(at), itemAt(old, at), itemAt(fresh, at)))
                        .toList();
            }
            return shown instanceof String text && text.contains(SecretMask.MASK) && !Objects.equals(before, after)
                    ? text + " (changed; see below)"
                    : shown;
        }

        private static @Nullable Object itemAt(List<?> list, int at) {
            return at < list.size() ? list.get(at) : null;
        }

        private Mono<Set<String>> namesOf(BatchView batch) {
            if (batch.phaseNumber() != null) {
                return rollouts.get(batch.jid())
                        .flatMapMany(rollout -> rollouts.minions(rollout, Set.of()))
                        .map(minion -> minion.id().value())
                        .collect(Collectors.toSet());
            }
            return queries.minions(batch, Set.of(), null, Integer.MAX_VALUE)
                    .map(all -> all.stream().map(minion -> minion.id().value()).collect(Collectors.toSet()));
        }

        private static List<String> without(Set<String> names, Set<String> others) {
            return names.stream()
                    .filter(name -> !others.contains(name))
                    .sorted()
                    .toList();
        }
    }
}
