package dev.saltbatch.store.sql;

import java.util.function.Consumer;

/** Wake-ups between replicas. They may be lost: polling is the guarantee. */
public interface Signals {
    /** What the signal's subject names. */
    enum Topic {
        /** A master that has a new batch or command. */
        AGENDA,
        /** A batch that has a new line in its history. */
        BATCH,
        /** A master whose lease was given up. */
        LEASE
    }

    /** The listener must not block. Running the returned action ends the subscription. */
    Runnable subscribe(Topic topic, Consumer<String> listener);
}
