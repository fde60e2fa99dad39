package dev.saltbatch.salt;

import dev.saltbatch.batch.master.PublishQuery;
import java.util.function.Consumer;

/** The engine's record of what became of each publish. */
public interface PublishLog {
    void lookUp(PublishQuery query, Consumer<PublishQuery.Answer> reply);
}
