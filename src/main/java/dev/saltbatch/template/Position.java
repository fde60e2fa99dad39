package dev.saltbatch.template;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.Param;
import dev.saltbatch.salt.format.SecretPlaces;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a text stands in a request. */
record Position(List<String> path, Param kind, boolean expandsMinions) {
    /** {@code path} has the keys and, as numbers, the places in lists. */
    static Position of(Map<?, ?> request, List<String> path) {
        if (path.size() > 2
                && path.get(0).equals("phases")
                && request.get("phases") instanceof List<?> phases
                && path.get(1).matches("\\d{1,9}")
                && phases.get(Integer.parseInt(path.get(1))) instanceof Map<?, ?> phase) {
            return new Position(
                    path,
                    Param.at(path),
                    of(phase, path.subList(2, path.size())).expandsMinions());
        }
        boolean runsElsewhere = path.size() > 2
                && Param.at(path.subList(0, 2)) == Param.FIXED
                && request.get(path.get(0)) instanceof List<?> steps
                && steps.get(Integer.parseInt(path.get(1))) instanceof Map<?, ?> step
                && step.containsKey("run_on");
        return new Position(path, Param.at(path), runsElsewhere || path.get(0).equals("silence"));
    }

    /** The path within its phase, if it stands in one. */
    List<String> inBatch() {
        return path.size() > 2 && path.get(0).equals("phases") && kind != Param.FIXED
                ? path.subList(2, path.size())
                : path;
    }

    List<String> pathOfPart(int start, int end) {
        return Stream.concat(path.stream(), Stream.of(SecretPlaces.range(start, end)))
                .toList();
    }

    /** As errors name it. */
    String field() {
        return path.stream()
                .map(part -> part.matches("\\d+") ? "[" + part + "]" : "." + Text.clip(part, 60))
                .collect(Collectors.joining("", "request", ""));
    }

    /** Viewers see the other places. */
    boolean keepsSecrets() {
        return kind == Param.ARGUMENT || kind == Param.KEYWORD || kind == Param.CONDITION;
    }

    boolean takesAnyValueAlone() {
        return kind == Param.KEYWORD || kind == Param.LABEL || kind == Param.SETTING || kind == Param.UNGUESSED;
    }
}
