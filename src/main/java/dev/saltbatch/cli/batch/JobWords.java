package dev.saltbatch.cli.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.salt.format.SaltArguments;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Reads the function and its arguments, as {@code salt} does. */
final class JobWords {
    @Option(names = "--args-separator", hidden = true)
    String separator = ",";

    @Option(names = "--args-stdin", hidden = true)
    boolean fromInput;

    @Option(
            names = "--no-parse",
            split = ",",
            paramLabel = "KEYWORD",
            description = "These keywords' values stay texts.")
    List<String> unparsed = new ArrayList<>();

    /** A request's {@code fun}, {@code arg} and {@code kwarg}. */
    Map<String, Object> fields(String fun, List<String> given) {
        List<String> words = fromInput
                ? Stream.concat(given.stream(), new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines())
                        .toList()
                : given;
        if (!fun.contains(",")) {
            var fields = new HashMap<>(SaltArguments.of(words, unparsed));
            fields.put("fun", fun);
            return fields;
        }
        List<String> functions = List.of(fun.split(",", -1));
        List<List<String>> lists =
                words.isEmpty() ? Collections.nCopies(functions.size(), List.of()) : split(words, functions.size());
        if (lists.size() != functions.size()) {
            throw Exit.badInput("Give one list of arguments for each function, with " + separator
                    + " between them, as in: test.version,test.echo " + separator + "x");
        }
        return Map.of(
                "fun", functions, "arg", lists.stream().map(this::asOneList).toList());
    }

    /** A separator inside a word counts only if too few stand alone. */
    private List<List<String>> split(List<String> words, int functions) {
        var lists = new ArrayList<List<String>>(List.of(new ArrayList<>()));
        boolean standsAlone = Collections.frequency(words, separator) == functions - 1;
        for (String word : words) {
            String[] parts = standsAlone && !word.equals(separator)
                    ? new String[] {word}
                    : word.split(Pattern.quote(separator), -1);
            for (int place = 0; place < parts.length; place++) {
                if (place > 0) {
                    lists.add(new ArrayList<>());
                }
                if (!parts[place].isEmpty() || parts.length == 1) {
                    lists.get(lists.size() - 1).add(parts[place]);
                }
            }
        }
        return lists;
    }

    /** Among several functions, keywords travel as a marked map after the other arguments. */
    private List<?> asOneList(List<String> words) {
        Map<String, Object> fields = SaltArguments.of(words, unparsed);
        var all = new ArrayList<Object>((List<?>) fields.getOrDefault("arg", List.of()));
        if (fields.get("kwarg") instanceof Map<?, ?> keywords) {
            var marked = new LinkedHashMap<Object, Object>(keywords);
            marked.put("__kwarg__", true);
            all.add(marked);
        }
        return all;
    }
}
