package dev.saltbatch.store.returns;

/** An attempt of a batch. Its return opens only in its own row. */
public record AttemptId(String minion, int step, int attempt) {
    String owner(String column) {
        return column + " " + step + " " + attempt + " " + minion;
    }
}
