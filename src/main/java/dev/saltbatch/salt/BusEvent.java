package dev.saltbatch.salt;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an event stream brings, reduced to what batches need. */
public sealed interface BusEvent {
    /**
     * From here on, every event on the bus will come, by {@code websocket}, {@code sse} or {@code engine}.
     *
     * @param replayed whether every event since the cursor has come already
     * @param run tells this start of the engine from every other
     */
    public record Opened(
            String stream, boolean replayed, @Nullable String run) implements BusEvent {}

    /** A stream that is opened with this cursor begins with the events after those that have come. */
    public record Position(String cursor) implements BusEvent {}

    /** The stream has ended, or never opened. */
    public record Closed(Reason reason) implements BusEvent {}

    /** The master announced a publish; {@code firstName} is the first of a list target, {@code pinged} the minions of a {@code test.ping}. */
    public record Published(
            Jid jid, @Nullable MinionId firstName, @Nullable List<MinionId> pinged) implements BusEvent {}

    /** A minion answered; {@code bytes} is the size of the event. */
    public record Returned(Jid jid, MinionId minion, JobReturn value, boolean ofStateRun, int bytes)
            implements BusEvent {}

    /** A minion has confirmed that it got a job which asked for a {@code start_event}. */
    public record Started(Jid jid, MinionId minion) implements BusEvent {}

    /** A minion signed in to the master, or said that it has started. */
    public record Reconnected(MinionId minion) implements BusEvent {}

    /** An event of no interest, which still shows that the stream is alive. */
    public record Noise() implements BusEvent {}

    /** An event that could not be read or kept. */
    public record Missed() implements BusEvent {}
}
