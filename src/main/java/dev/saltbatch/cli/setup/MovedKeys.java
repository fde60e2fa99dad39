package dev.saltbatch.cli.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * Keys of the master's main file on their way into master.d, where they merge with ours instead of being replaced by them.
 *
 * @param moved the text of the new file
 * @param rest the main file with their lines as comments; none if its lines cannot be told apart, as in JSON or with anchors
 */
record MovedKeys(String moved, @Nullable String rest) {
    static MovedKeys of(String main, List<String> keys, String note) {
        Map<?, ?> all = MasterConfig.yaml().load(main);
        var wanted = new LinkedHashMap<Object, Object>(all);
        wanted.keySet().retainAll(keys);
        var others = new LinkedHashMap<Object, Object>(all);
        others.keySet().removeAll(keys);

        MovedKeys byLines = byLines(main, keys, note);
        return holds(byLines.moved, wanted) && holds(requireNonNull(byLines.rest), others)
                ? byLines
                : new MovedKeys(MasterConfig.yaml().dump(wanted), null);
    }

    private static MovedKeys byLines(String main, List<String> keys, String note) {
        var moved = new StringBuilder();
        var rest = new StringBuilder();
        boolean isMoving = false;
        for (String line : main.split("(?<=\n)", 0)) {
            if (line.matches("(?s)[^\\s#-].*")) {
                isMoving = keys.contains(line.replaceFirst("(?s)\\s*:.*", "").replaceAll("['\"]", ""));
                rest.append(isMoving ? "# " + note + "\n" : "");
            }
            boolean moves = isMoving && !line.isBlank() && !line.startsWith("#");
            moved.append(moves ? line : "");
            rest.append(moves ? "#" + line : line);
        }
        return new MovedKeys(moved.toString(), rest.toString());
    }

    private static boolean holds(String text, Map<Object, Object> settings) {
        try {
            return settings.equals(requireNonNullElse(MasterConfig.yaml().<Object>load(text), Map.of()));
        } catch (YAMLException e) {
            return false;
        }
    }
}
