package dev.saltbatch.batch;

/** What an operator asks of a live batch. */
public record Command(Kind kind, String by) {
    /** The verb. */
    public enum Kind {
        CANCEL;

        public boolean isAllowedIn(BatchState state) {
            return !state.isFinished();
        }
    }
}
