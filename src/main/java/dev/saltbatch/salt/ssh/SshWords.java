package dev.saltbatch.salt.ssh;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.SaltJson;
import dev.saltbatch.salt.format.SaltArguments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes targets and arguments so that salt-ssh, which reads them anew as a command line, understands what was meant. */
final class SshWords {
    /**
     * salt-ssh contacts a target that resolves as a host name, even outside its roster, unless it holds a star. This is a
     * star that means nothing to a pattern.
     */
    private static final String STAR = "(?#*)";

    /** Some versions look the target up all the same, and fail on more than 63 characters without a dot. */
    private static final String DOT = "(?#.)";

    private SshWords() {}

    static Map<String, Object> target(Target target) {
        if (target.type().equals("glob") && target.expression().matches(".*[*?\\[].*")) {
            return Map.of("tgt", target.expression(), "tgt_type", "glob");
        }
        Stream<String> names =
                target.isList() ? target.names().stream().map(MinionId::value) : Stream.of(target.expression());
        String pattern = target.type().equals("pcre")
                ? target.expression()
                : names.map(SshWords::literal).collect(Collectors.joining("|", "(?:", ")\\Z"));
        return Map.of("tgt", pattern + STAR, "tgt_type", "pcre");
    }

    private static String literal(String name) {
        var pattern = new StringBuilder(DOT);
        int[] letters = name.codePoints().toArray();
        for (int place = 0; place < letters.length; place++) {
            int letter = letters[place];
            boolean plain = letter < 128 && Character.isLetterOrDigit(letter);
            pattern.append(plain ? Character.toString(letter) : "\\U%08x".formatted(letter));
            pattern.append(place % 4 == 3 ? DOT : "");
        }
        return pattern.toString();
    }

    static List<String> arguments(Call call) {
        var words = new ArrayList<String>();
        var keywords = new LinkedHashMap<Object, @Nullable Object>();
        for (Object argument : call.arg()) {
            if (argument instanceof Map<?, ?> marked && marked.containsKey("__kwarg__")) {
                keywords.putAll(marked);
            } else if (argument instanceof String text && SaltArguments.looksLikeKeyword(text)) {
                words.add(text); // a minion, too, reads this as a keyword
            } else {
                words.add(word("", argument, Map.of("arg", Collections.singletonList(argument))));
            }
        }
        keywords.putAll(call.kwarg());
        keywords.remove("__kwarg__");
        keywords.forEach((name, value) ->
                words.add(word(name + "=", value, Map.of("kwarg", Collections.singletonMap(name, value)))));
        return words;
    }

    /** The text itself if Salt reads it back unchanged, or else JSON. */
    private static String word(String prefix, @Nullable Object value, Map<String, ?> meant) {
        String json = SaltJson.JSON.writeValueAsString(value).replace("#", "\\u0023");
        String wanted = SaltJson.JSON.writeValueAsString(meant);
        for (String form : value instanceof String text ? List.of(text, json) : List.of(json)) {
            if (wanted.equals(SaltJson.JSON.writeValueAsString(SaltArguments.of(List.of(prefix + form))))) {
                return prefix + form;
            }
        }
        throw CallFailed.refused(
                "salt-ssh would change one of the job's arguments, so the job is not sent. Give that argument as a text.");
    }
}
