package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Jid;
import org.jspecify.annotations.Nullable;

/**
 * What settles the fate of a minion's job. It is stored, as JSON under these names, before the job is sent.
 *
 * @param peer the one that it is sent through; none on a master without peers
 * @param run that of the engine which is to publish it, and keeps a record of that
 * @param witness a ping that the worker has answered before. While it still drops that JID, it has not restarted.
 * @param witnessAsked whether that JID may have been sent again, which teaches it to a restarted minion too
 * @param repeats how many earlier publishes of this attempt were lost
 * @param lostAs their JID, while the job waits to be sent again
 */
public record Delivery(
        @Nullable String peer,
        @Nullable String run,
        @Nullable Jid witness,
        boolean witnessAsked,
        int repeats,
        @Nullable Jid lostAs) {
    public static final Delivery NONE = new Delivery(null, null, null, false, 0, null);

    public Delivery withWitness(@Nullable Jid other, boolean asked) {
        return new Delivery(peer, run, other, asked, repeats, lostAs);
    }

    /** For the next publish of the attempt. */
    public Delivery takenBack(Jid jid, boolean wasLost) {
        int lost = repeats + (wasLost ? 1 : 0);
        return new Delivery(null, null, null, false, lost, lost > 0 ? jid : null);
    }
}
