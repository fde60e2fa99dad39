package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.ControlsRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.MonitoringRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.setup.SetupException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code saltbatch.gateway.rules}: safeguards for the batches of callers that cannot ask for any. */
final class GatewayRules {
    /** What a rule may say: how a batch goes, but not what it runs, where, or on which date. */
    private static final List<String> FIELDS = Stream.of(
                    RequestReader.fieldsOf(ControlsRequest.class).keySet(),
                    RequestReader.fieldsOf(MonitoringRequest.class).keySet(),
                    List.of("batch", "batch_delay", "batch_wait", "job_timeout", "lost_after", "judge", "name"))
            .flatMap(names -> names.stream())
            .filter(name ->
                    !List.of("not_before", "not_after", "start_by", "subset").contains(name))
            .toList();

    private record Rule(Predicate<String> fun, @Nullable Predicate<String> user, Map<String, Object> request) {}

    private final List<Rule> rules = new ArrayList<>();

    /** {@code check} throws if no caller could submit that request. Throws {@link SetupException}. */
    GatewayRules(List<GatewaySettings.Rule> settings, Consumer<BatchRequest> check) {
        for (GatewaySettings.Rule rule : settings) {
            String place = "saltbatch.gateway.rules[" + rules.size() + "].request";
            if (rule.request() == null) {
                throw new SetupException(place + " is missing. Give fields such as max_failures.");
            }

            var request = new LinkedHashMap<String, Object>();
            rule.request().forEach((name, value) -> request.put(name.replace('-', '_'), withLists(value)));
            try {
                new Fields(request).only(FIELDS);
                var example = new LinkedHashMap<String, Object>(
                        Map.of("tgt", List.of("minion"), "fun", "state.apply", "batch", 1));
                example.putAll(request);
                check.accept(BatchRequest.read(example));
            } catch (BadRequest | RequestRefused e) {
                throw new SetupException(place + "." + e.getMessage());
            }

            rules.add(new Rule(
                    new Glob(rule.fun()).matcher(false),
                    rule.user() == null ? null : new Glob(rule.user()).matcher(false),
                    request));
        }
    }

    /** Spring gives a list of the settings as a map from its places. */
    private static Object withLists(Object setting) {
        if (!(setting instanceof Map<?, ?> map)) {
            return setting;
        }

        var entries = new LinkedHashMap<String, Object>();
        map.forEach((key, value) -> entries.put(key.toString(), withLists(value)));
        List<String> places =
                IntStream.range(0, entries.size()).mapToObj(Integer::toString).toList();
        return entries.keySet().containsAll(places)
                ? places.stream().map(entries::get).toList()
                : entries;
    }

    private Stream<Rule> about(List<String> functions) {
        return rules.stream().filter(rule -> functions.stream().anyMatch(rule.fun));
    }

    /** Whether it takes the caller's name to tell which rule counts. */
    boolean dependOnUser(List<String> functions) {
        return about(functions).limit(1).anyMatch(rule -> rule.user != null);
    }

    /** The fields of the first rule that matches. Without a user, only the rules for everybody can. */
    Map<String, Object> requestFor(List<String> functions, @Nullable String user) {
        return about(functions)
                .filter(rule -> rule.user == null || (user != null && rule.user.test(user)))
                .findFirst()
                .map(Rule::request)
                .orElse(Map.of());
    }
}
