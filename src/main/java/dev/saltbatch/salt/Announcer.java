package dev.saltbatch.salt;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CallFailure;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Puts a batch's start and done events on a master's bus. */
public interface Announcer {
    void announce(Announcement announcement, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply);
}
