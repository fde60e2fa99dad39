package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.request.BadRequest;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param next the {@code cursor} of the next page; null on the last
 */
record Page<T>(List<T> items, @Nullable String next) {
    /** Makes a page from a query for one row more than {@code limit}. */
    static <R, T> Page<T> of(List<R> rows, int limit, Function<R, String> position, Function<R, T> item) {
        String next = rows.size() <= limit ? null : cursorOf(position.apply(rows.get(limit - 1)));
        return new Page<>(rows.stream().limit(limit).map(item).toList(), next);
    }

    static @Nullable String positionOf(@Nullable String cursor, Predicate<String> isValid) {
        if (cursor == null || cursor.isEmpty()) {
            return null;
        }
        try {
            String position = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
            if (isValid.test(position)) {
                return position;
            }
        } catch (IllegalArgumentException notBase64) {
            // reported below
        }
        throw new BadRequest(
                "cursor", BadRequest.show(cursor) + " is not from this list. Give the \"next\" of the page before.");
    }

    static String cursorOf(String position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
    }
}
