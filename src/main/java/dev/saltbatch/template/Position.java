package dev.saltbatch.template;

import dev.saltbatch.batch.model.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where a text stands in a request, and so what a parameter's value could do there. */
record Position(List<String> path, Kind kind, boolean expandsMinions) {
    private static final Set<String> STEP_LISTS = Set.of("steps", "rescue", "always", "rollback");
    private static final Set<String> FIXED = Set.of(
            "fun",
            "approval",
            "approve_stages",
            "tgt_type",
            "expr_form",
            "delimiter",
            "module_executors",
            "executor_opts",
            "ret",
            "ret_config",
            "ret_kwargs",
            "monitor");
    private static final Set<String> WHOLE_PARTS =
            Set.of("kwarg", "gates", "silence", "steps", "rescue", "always", "rollback");

    enum Kind {
        /** The author alone decides it. */
        FIXED,
        ARGUMENT,
        KEYWORD,
        CONDITION,
        TARGET,
        QUERY,
        LABEL,
        SETTING
    }

    /** {@code path} has the keys and, as numbers, the places in lists. */
    static Position of(Map<String, ?> request, List<String> path) {
        List<String> rest = path;
        boolean expands = path.get(0).equals("silence");
        if (STEP_LISTS.contains(path.get(0)) && path.size() > 2) {
            rest = path.subList(2, path.size());
            expands = request.get(path.get(0)) instanceof List<?> steps
                    && steps.get(Integer.parseInt(path.get(1))) instanceof Map<?, ?> step
                    && step.containsKey("run_on");
        }
        boolean condition = rest.get(0).matches("onlyif|unless");
        rest = condition && rest.size() > 1 ? rest.subList(1, rest.size()) : rest;
        String field = rest.get(0);
        boolean fixed = FIXED.contains(field)
                || STEP_LISTS.contains(field)
                || (WHOLE_PARTS.contains(field) && rest.size() == 1)
                || (field.matches("gates|silence")
                        && (rest.contains("monitor") || (field.equals("gates") && rest.size() == 2)));
        return new Position(
                path,
                fixed
                        ? Kind.FIXED
                        : field.equals("arg")
                                ? Kind.ARGUMENT
                                : condition
                                        ? Kind.CONDITION
                                        : switch (field) {
                                            case "kwarg" -> Kind.KEYWORD;
                                            case "tgt", "limit_to", "count_as_down", "run_on" -> Kind.TARGET;
                                            case "gates", "silence" -> Kind.QUERY;
                                            case "name", "metadata" -> Kind.LABEL;
                                            default -> Kind.SETTING;
                                        },
                expands);
    }

    /** As errors name it. */
    String field() {
        return path.stream()
                .map(part -> part.matches("\\d+") ? "[" + part + "]" : "." + Text.clip(part, 60))
                .collect(Collectors.joining("", "request", ""));
    }

    /** Viewers see the other places. */
    boolean keepsSecrets() {
        return kind == Kind.ARGUMENT || kind == Kind.KEYWORD || kind == Kind.CONDITION;
    }

    boolean takesAnyValueAlone() {
        return kind == Kind.KEYWORD || kind == Kind.LABEL || kind == Kind.SETTING;
    }
}
