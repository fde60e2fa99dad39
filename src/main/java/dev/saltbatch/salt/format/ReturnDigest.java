package dev.saltbatch.salt.format;

import dev.saltbatch.batch.model.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a summary needs of a return. It is stored beside the return, so its rules are a stored format. The digests here are not keyed yet.
 *
 * @param digest equal for returns that count as the same
 * @param cause for a failure, the line that says most
 * @param outline the states that changed, would change or failed
 */
public record ReturnDigest(long digest, @Nullable String cause, List<NotableState> outline) {
    private static final Set<String> OF_ONE_RUN = Set.of("start_time", "duration", "__run_num__");
    private static final Pattern TIME = Pattern.compile(
            "(?:\\b\\d{4}[-/]\\d\\d[-/]\\d\\d[ T])?(?<![\\d:])\\d\\d:\\d\\d:\\d\\d(?![\\d:]\\d)(?:[.,]\\d++)?");
    /** As nginx, syslog and most others write them. */
    private static final Pattern PID =
            Pattern.compile("(?i)(?<!\\d)\\d++#\\d++|(?<=\\w\\[)\\d++(?=]:)|(?<=\\bpid[ =:])\\d++");

    /**
     * One state. The texts may be cut.
     *
     * @param digest equal for the same state with the same outcome and, if it failed, the same cause
     */
    public record NotableState(
            long digest, String sls, String id, String outcome, String comment, String stderr, boolean byRequisite) {
        /** Equal for states that a summary shows in the same words. */
        public long digestWithComment() {
            return hash(List.of(digest, comment));
        }
    }

    /** A failure's texts are compared without times, pids and the minion's own name. A failed state run is compared by its causes alone. */
    public static ReturnDigest of(String minion, @Nullable Object value, int retcode, boolean failed) {
        List<NotableState> outline = stateRunsIn(value)
                .flatMap(run -> run.states().stream())
                .filter(state -> !state.outcome().equals("unchanged"))
                .map(state -> notable(state, minion))
                .toList();
        if (!failed) {
            return new ReturnDigest(hash(comparable(value, text -> text)), null, outline);
        }
        List<Long> causes = outline.stream()
                .filter(state -> state.outcome().equals("failed") && !state.byRequisite())
                .map(NotableState::digest)
                .sorted()
                .toList();
        Object compared =
                causes.isEmpty() ? Arrays.asList(retcode, comparable(value, text -> general(text, minion))) : causes;
        return new ReturnDigest(hash(compared), general(Highstate.cause(value), minion), outline);
    }

    /** Equal for outlines that a summary shows in the same words. Null for an empty one. */
    public static @Nullable Long ofOutline(List<NotableState> outline) {
        return outline.isEmpty()
                ? null
                : hash(outline.stream()
                        .map(NotableState::digestWithComment)
                        .sorted()
                        .toList());
    }

    /** A list of functions has each one's return a level down. */
    private static Stream<Highstate> stateRunsIn(@Nullable Object value) {
        Collection<?> parts =
                value instanceof Map<?, ?> map ? map.values() : value instanceof List<?> list ? list : List.of();
        return Highstate.of(value)
                .map(Stream::of)
                .orElseGet(() -> parts.stream().flatMap(part -> Highstate.of(part).stream()));
    }

    private static NotableState notable(Highstate.State state, String minion) {
        String comment = general(state.comment(), minion);
        String stderr = state.failed() ? general(state.stderr(), minion) : "";
        long digest = hash(List.of(state.sls(), state.id(), state.outcome(), state.failed() ? comment : "", stderr));
        return new NotableState(
                digest,
                state.sls(),
                state.id(),
                state.outcome(),
                Text.ends(comment, state.failed() ? 1000 : 400),
                Text.ends(stderr, 1000),
                state.failedByRequisite());
    }

    private static String general(String text, String minion) {
        String unnamed = text.contains(minion)
                ? text.replaceAll("(?<!\\w)" + Pattern.quote(minion) + "(?!\\w)", "‹minion›")
                : text;
        return PID.matcher(TIME.matcher(unnamed).replaceAll("‹time›")).replaceAll("‹pid›");
    }

    /** The value with its keys in order, and without what differs on every run of a state or a command. */
    private static @Nullable Object comparable(@Nullable Object value, UnaryOperator<String> texts) {
        if (value instanceof Map<?, ?> map) {
            var sorted = new TreeMap<String, @Nullable Object>();
            map.forEach((key, item) -> sorted.put(String.valueOf(key), comparable(item, texts)));
            if (sorted.containsKey("result") && sorted.containsKey("comment")) {
                sorted.keySet().removeAll(OF_ONE_RUN);
            }
            if (sorted.containsKey("retcode")) {
                sorted.remove("pid");
            }
            return sorted;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(item -> comparable(item, texts)).toList();
        }
        return value instanceof String text ? texts.apply(text) : value;
    }

    private static long hash(@Nullable Object value) {
        return UUID.nameUUIDFromBytes(JsonMapper.shared().writeValueAsBytes(value))
                .getLeastSignificantBits();
    }
}
