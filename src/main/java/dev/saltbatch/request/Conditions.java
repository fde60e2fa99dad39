package dev.saltbatch.request;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.spec.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a condition: a step's {@code onlyif} or {@code unless}, or a pool's {@code healthy}. */
public final class Conditions {

    private Conditions() {}

    /** A text is a shell command, whose exit code is the answer. */
    public static boolean isCommand(Value given) {
        return given.json() instanceof String;
    }

    public static Call callOf(Value given) {
        Call call;
        if (given.json() instanceof String command && !command.isBlank()) {
            call = new Call(
                    List.of("cmd.retcode"),
                    false,
                    List.of(),
                    new TreeMap<>(Map.of("cmd", command, "python_shell", true, "ignore_retcode", true)));
        } else if (given.json() instanceof Map<?, ?> fields && !(fields.get("fun") instanceof List)) {
            call = RequestReader.read(new Fields(fields, given.field() + "."), CallRequest.class)
                    .resolve();
        } else {
            throw given.bad("give a shell command as a text, or an object with one fun, and its arg and kwarg.");
        }
        if (Placeholders.in(call).anyMatch(name -> name.startsWith("minion."))) {
            throw given.bad("a condition is asked on the minion itself, and ${minion...} is not replaced in it.");
        }
        return call;
    }
}
