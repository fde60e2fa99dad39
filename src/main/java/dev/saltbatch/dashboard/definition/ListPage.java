package dev.saltbatch.dashboard.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Part;
import dev.saltbatch.request.Value;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.reactive.result.view.Rendering;

/** One page of the calendars, the templates or the schedules. */
public record ListPage(String kinds, String after, String search) {
    /** Throws {@link dev.saltbatch.request.BadRequest}. */
    static ListPage of(String kinds, Map<String, String> query) {
        return new ListPage(kinds, textIn(query, "after"), textIn(query, "q"));
    }

    private static String textIn(Map<String, String> query, String name) {
        return requireNonNullElse(new Value(name, query.get(name)).text(), "");
    }

    Part part(int most) {
        return new Part(after, search, most);
    }

    Rendering.Builder<?> view(Definitions.Some<?> some) {
        return Rendering.view(kinds)
                .modelAttribute("listPage", this)
                .modelAttribute(
                        "nextPage", some.last() == null ? "" : new ListPage(kinds, some.last(), search).address());
    }

    /** Whether it shows the start of the whole list. */
    public boolean isPlain() {
        return after.isEmpty() && search.isEmpty();
    }

    String address() {
        return Stream.of(Map.entry("q", search), Map.entry("after", after))
                .filter(given -> !given.getValue().isEmpty())
                .map(given -> given.getKey() + "=" + URLEncoder.encode(given.getValue(), UTF_8))
                .collect(Collectors.joining("&", "/" + kinds + (isPlain() ? "" : "?"), ""));
    }
}
