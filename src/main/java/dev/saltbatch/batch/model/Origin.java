package dev.saltbatch.batch.model;

/** How a batch came to be, where that changes how it runs. */
public enum Origin {
    API,
    /** It only pings, fires no event, and is not listed. */
    PREVIEW,
    /** A salt-api call through the gateway. */
    LOCAL_ASYNC,
    /** The same, whose caller waits for the results. Like Salt's, it fires no event. */
    LOCAL_BATCH;

    public boolean isGateway() {
        return this == LOCAL_ASYNC || this == LOCAL_BATCH;
    }

    public boolean announces() {
        return this == API || this == LOCAL_ASYNC;
    }
}
