package dev.saltbatch.batch.model;

/** What a minion is doing with its slot. */
public enum SlotUse {
    /** It holds no slot. */
    NONE,
    /** Its job goes out with the next publish. */
    READY,
    /** It must answer a question before it is sent its job. */
    CHECKING,
    /** Its job was, or may have been, published. */
    SENT,
    /** Its job is being stopped. */
    STOPPING,
    /** It waits out {@code retry_delay}. */
    RESTING
}
