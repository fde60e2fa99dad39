package dev.saltbatch.batch;

/** How a batch came to be, where that changes how it runs. */
public enum Origin {
    API,
    /** It only pings, fires no event, and is not listed. */
    PREVIEW;

    boolean announces() {
        return this != PREVIEW;
    }
}
