package dev.saltbatch.salt;

import dev.saltbatch.batch.master.CallFailure;
import java.util.Optional;
import java.util.function.Consumer;

/** A call that the master itself has to answer, and that puts nothing on its bus. salt-api outlives its master, and shows no sign of that. */
public interface Heartbeat {
    void beat(Consumer<Optional<CallFailure>> reply);
}
