package dev.saltbatch.definition;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.SecretPlaces;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.json.JsonMapper;

/** Hides the secrets of a stored template or schedule, in such a way that it can be edited and sent back. */
public final class Masks {
    private Masks() {}

    public static Map<String, @Nullable Object> overTemplate(Map<String, ?> definition) {
        var fields = new Fields(definition);
        List<List<String>> secrets = secretParameters(definition).stream()
                .flatMap(name -> Stream.of("default", "const", "enum", "examples")
                        .map(keyword -> List.of("parameters", name, keyword)))
                .toList();
        Map<String, @Nullable Object> masked = new SecretPlaces(secrets).maskIn(definition);
        Object request = definition.get("request");
        BiPredicate<@Nullable Object, @Nullable Object> isParameter =
                (shown, stored) -> stored instanceof String text && text.matches("([\\w.-]+=)?\\$\\{params\\.[\\w-]+}");
        masked.put(
                "request",
                restore(
                        SecretMask.over(fields.get("request").object()),
                        request,
                        request,
                        isParameter,
                        Masks::inPlace));
        return masked;
    }

    public static List<String> secretParameters(Map<String, ?> template) {
        return new Fields(template)
                .get("parameters").object().entrySet().stream()
                        .filter(parameter -> parameter.getValue() instanceof Map<?, ?> keywords
                                && String.valueOf(keywords.get("secret"))
                                        .strip()
                                        .equalsIgnoreCase("true"))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    /** Throws {@link BadRequest} if a secret that {@link #lift} has put back would no longer be masked. */
    static void requireStillHidden(
            @Nullable Object given, @Nullable Object lifted, @Nullable Object shown, String path) {
        if (Objects.equals(given, lifted)) {
            return;
        }
        if (given instanceof Map<?, ?> map && lifted instanceof Map<?, ?> whole && shown instanceof Map<?, ?> masked) {
            whole.forEach((key, item) -> requireStillHidden(map.get(key), item, masked.get(key), path + "." + key));
        } else if (Objects.equals(lifted, shown)) {
            throw new BadRequest(
                    path.substring(1),
                    "it was stored as a secret, and would now be shown. Give it a new value, or keep it secret.");
        }
    }

    /** Puts the stored secrets back wherever {@code given} has what {@code masked} showed. Throws {@link BadRequest} if a mask is left. */
    static Map<String, Object> lift(Map<String, ?> given, Map<String, ?> masked, Map<String, ?> stored) {
        var whole = new LinkedHashMap<String, Object>();
        given.forEach((field, value) -> {
            Object lifted = restore(value, masked.get(field), stored.get(field), Objects::equals, MaskedItems::pair);
            if (masksIn(lifted) > masksIn(stored.get(field))
                    && (masksIn(masked.get(field)) > 0
                            || masksAloneIn(lifted) > masksAloneIn(stored.get(field))
                            || (lifted instanceof Map<?, ?> map && SecretMask.isOver(map)))) {
                throw new BadRequest(
                        field,
                        "a secret in it is masked as " + SecretMask.MASK
                                + ", and is not where it was stored. Put its value back.");
            }
            whole.put(field, lifted);
        });
        return whole;
    }

    private static int masksIn(@Nullable Object value) {
        return StringUtils.countOccurrencesOf(String.valueOf(value), SecretMask.MASK);
    }

    /** That of a parameter's value stands alone, and under any key. */
    private static int masksAloneIn(@Nullable Object value) {
        return StringUtils.countOccurrencesOf(
                JsonMapper.shared().writeValueAsString(value), '"' + SecretMask.MASK + '"');
    }

    /** Takes the part of {@code stored} wherever {@code value} and {@code guide} are as {@code matches} wants. {@code pairing} gives an item's place in the guide. */
    private static @Nullable Object restore(
            @Nullable Object value,
            @Nullable Object guide,
            @Nullable Object stored,
            BiPredicate<@Nullable Object, @Nullable Object> matches,
            BiFunction<List<?>, List<?>, Map<Integer, Integer>> pairing) {
        if (matches.test(value, guide)) {
            return stored;
        }
        if (value instanceof Map<?, ?> map
                && guide instanceof Map<?, ?> guides
                && stored instanceof Map<?, ?> originals) {
            var copy = new LinkedHashMap<Object, @Nullable Object>();
            map.forEach(
                    (key, item) -> copy.put(key, restore(item, guides.get(key), originals.get(key), matches, pairing)));
            return copy;
        }
        if (value instanceof List<?> list
                && guide instanceof List<?> guides
                && stored instanceof List<?> originals
                && guides.size() == originals.size()) {
            var copy = new ArrayList<@Nullable Object>(list);
            pairing.apply(list, guides)
                    .forEach((at, from) -> copy.set(
                            at, restore(list.get(at), guides.get(from), originals.get(from), matches, pairing)));
            return copy;
        }
        return value;
    }

    private static Map<Integer, Integer> inPlace(List<?> items, List<?> guides) {
        return IntStream.range(0, Math.min(items.size(), guides.size()))
                .boxed()
                .collect(Collectors.toMap(at -> at, at -> at));
    }
}
