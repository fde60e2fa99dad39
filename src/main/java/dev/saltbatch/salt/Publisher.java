package dev.saltbatch.salt;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Puts jobs on a master's bus. */
public interface Publisher {
    void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply);
}
