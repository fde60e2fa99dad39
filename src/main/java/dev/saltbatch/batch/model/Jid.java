package dev.saltbatch.batch.model;

/** A Salt job id: a UTC timestamp of 20 digits. */
public record Jid(String value) implements Comparable<Jid> {
    public Jid {
        if (!isValid(value)) {
            throw new IllegalArgumentException("A JID has 20 digits.");
        }
    }

    public static boolean isValid(String text) {
        return text.length() == 20 && text.chars().allMatch(c -> c >= '0' && c <= '9');
    }

    @Override
    public int compareTo(Jid other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
