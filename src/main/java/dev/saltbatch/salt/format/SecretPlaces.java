package dev.saltbatch.salt.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where secret parameters stand in a request. A path has keys and, as numbers, places in lists. If the secret is a part of a
 * text, the path ends with that part's {@link #range}.
 */
public record SecretPlaces(List<List<String>> paths) {
    public static String range(int start, int end) {
        return start + "-" + end;
    }

    /** Masks just what stands there. */
    public Map<String, @Nullable Object> maskIn(Map<?, ?> fields) {
        return maskIn(fields, secret -> {});
    }

    /** What stands there. */
    public List<Object> valuesIn(Map<?, ?> fields) {
        var values = new ArrayList<Object>();
        maskIn(fields, values::add);
        return values;
    }

    private Map<String, @Nullable Object> maskIn(Map<?, ?> fields, Consumer<Object> found) {
        return SecretMask.changed(fields, (name, value) -> below(name).mask(value, found));
    }

    private SecretPlaces below(Object key) {
        return new SecretPlaces(paths.stream()
                .filter(path -> path.get(0).equals(key.toString()))
                .map(path -> path.subList(1, path.size()))
                .toList());
    }

    private @Nullable Object mask(@Nullable Object value, Consumer<Object> found) {
        if (paths.isEmpty()) {
            return value;
        }
        if (paths.contains(List.<String>of())) {
            Optional.ofNullable(value).ifPresent(found);
            return SecretMask.MASK;
        }
        if (value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(at -> below(at).mask(list.get(at), found))
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            return maskIn(map, found);
        }
        return value instanceof String text ? maskRanges(text, found) : value;
    }

    /** The ranges of one text are in their order. */
    private String maskRanges(String text, Consumer<Object> found) {
        var masked = new StringBuilder();
        int copied = 0;
        for (List<String> path : paths) {
            String[] range = path.get(0).split("-", -1);
            int start = Integer.parseInt(range[0]);
            masked.append(text, copied, start).append(SecretMask.MASK);
            copied = Integer.parseInt(range[1]);
            found.accept(text.substring(start, copied));
        }
        return masked.append(text, copied, text.length()).toString();
    }
}
