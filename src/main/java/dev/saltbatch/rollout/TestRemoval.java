package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes {@code test=True} out of the state runs of a dry run's request, and keeps track of where a template's secrets move to. */
final class TestRemoval {
    private static final List<String> STEP_LISTS = List.of("steps", "rescue", "always", "rollback");

    private final Map<Object, @Nullable Object> request;
    private final List<List<String>> secrets = new ArrayList<>();

    TestRemoval(Map<String, ?> dryRun, List<List<String>> secretPaths) {
        secretPaths.forEach(path -> secrets.add(new ArrayList<>(path)));
        request = hasRealStateRun(dryRun) ? new LinkedHashMap<>(dryRun) : withoutTests(dryRun);
    }

    Fields request() {
        return new Fields(request);
    }

    List<List<String>> secrets() {
        return secrets;
    }

    /** Then only {@code dry_run} has made a dry run of it, and a step that tests first is meant to test in the real run too. */
    static boolean hasRealStateRun(Map<String, ?> request) {
        List<?> steps = request.get("steps") instanceof List<?> list ? list : List.of(request);
        return steps.stream()
                .map(step -> new Fields((Map<?, ?>) step))
                .filter(step -> !step.has("run_on"))
                .map(TestRemoval::callOf)
                .anyMatch(call -> !call.isDryRun() && call.testing().isDryRun());
    }

    private static Call callOf(Fields step) {
        List<String> functions = step.get("fun").list().stream()
                .map(name -> name.toString().strip())
                .toList();
        boolean compound = step.get("fun").json() instanceof List;
        List<?> arg = step.get("arg").list();
        return new Call(
                functions,
                compound,
                compound && arg.isEmpty() ? Collections.nCopies(functions.size(), List.of()) : arg,
                step.get("kwarg").object());
    }

    private Map<Object, @Nullable Object> withoutTests(Map<String, ?> dryRun) {
        Map<Object, @Nullable Object> real = withoutTest(dryRun, List.of());
        for (String field : STEP_LISTS) {
            if (dryRun.get(field) instanceof List<?> steps) {
                var realSteps = new ArrayList<Object>();
                steps.forEach(step ->
                        realSteps.add(withoutTest((Map<?, ?>) step, List.of(field, String.valueOf(realSteps.size())))));
                real.put(field, realSteps);
            }
        }
        return real;
    }

    private Map<Object, @Nullable Object> withoutTest(Map<?, ?> step, List<String> path) {
        var real = new LinkedHashMap<Object, @Nullable Object>(step);
        var fields = new Fields(step);
        Call call = callOf(fields);
        if (!fields.has("fun") || !call.isDryRun()) {
            return real;
        }
        List<String> functions = call.functions().stream()
                .map(function -> function.equals("state.test") ? "state.apply" : function)
                .toList();
        real.put("fun", call.compound() ? functions : functions.get(0));
        if (fields.has("kwarg")) {
            real.put("kwarg", withoutKeyword(call.kwarg()));
        }
        Value arg = fields.get("arg");
        if (call.compound()) {
            var lists = new ArrayList<Object>();
            call.arg()
                    .forEach(own -> lists.add(withoutArgument((List<?>) own, below(below(path, "arg"), lists.size()))));
            real.put("arg", lists);
        } else if (arg.isGiven()) {
            List<?> left = withoutArgument(call.arg(), below(path, "arg"));
            real.put("arg", arg.json() instanceof List || left.isEmpty() ? left : left.get(0));
        }
        return real;
    }

    private List<?> withoutArgument(List<?> arguments, List<String> path) {
        var left = new ArrayList<@Nullable Object>();
        for (Object argument : arguments) {
            if (argument instanceof String text && text.startsWith("test=")) {
                moveSecretsUp(path, left.size());
            } else {
                left.add(
                        argument instanceof Map<?, ?> keywords && keywords.containsKey("__kwarg__")
                                ? withoutKeyword(keywords)
                                : argument);
            }
        }
        return left;
    }

    private static Map<?, ?> withoutKeyword(Map<?, ?> keywords) {
        var left = new LinkedHashMap<Object, @Nullable Object>(keywords);
        left.remove("test");
        return left;
    }

    /** A secret's path names its place in a list, which changes when an argument before it goes. */
    private void moveSecretsUp(List<String> list, int removed) {
        int depth = list.size();
        List<String> gone = below(list, removed);
        secrets.removeIf(
                secret -> secret.size() > depth && secret.subList(0, depth + 1).equals(gone));
        for (List<String> secret : secrets) {
            if (secret.size() > depth
                    && secret.subList(0, depth).equals(list)
                    && Integer.parseInt(secret.get(depth)) > removed) {
                secret.set(depth, String.valueOf(Integer.parseInt(secret.get(depth)) - 1));
            }
        }
    }

    private static List<String> below(List<String> path, Object key) {
        return Stream.concat(path.stream(), Stream.of(key.toString())).toList();
    }
}
