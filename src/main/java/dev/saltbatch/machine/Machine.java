package dev.saltbatch.machine;

import dev.saltbatch.batch.model.MinionId;
import java.util.Optional;
import java.util.regex.Pattern;

/** A minion of one master. Two masters may each have a minion of the same id. */
public record Machine(MinionId id, String master) implements Comparable<Machine> {
    private static final Pattern FORM = Pattern.compile("(?s)([^/]*)/(.*)/");

    /** Reads what {@link #text} wrote. */
    public static Optional<Machine> parse(String text) {
        return Optional.of(FORM.matcher(text))
                .filter(parts -> parts.matches() && MinionId.isValid(parts.group(2)))
                .map(parts ->
                        new Machine(new MinionId(parts.group(2)), parts.group(1).replace("%2F", "/")));
    }

    /** A place in the list. The last slash keeps a space at the end of an id from being stripped. */
    public String text() {
        return master.replace("/", "%2F") + "/" + id + "/";
    }

    @Override
    public int compareTo(Machine other) {
        int byId = id.compareTo(other.id);
        return byId != 0 ? byId : master.compareTo(other.master);
    }
}
