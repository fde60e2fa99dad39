package dev.saltbatch.batch;

import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.Restrictions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that a {@link Batch} can be told. */
public sealed interface Input {
    // From the store

    /** The freeze and the calendars as they are now. A batch must be told them before it is first advanced. */
    record Restricted(Restrictions restrictions) implements Input {}

    record Commanded(Command command) implements Input {}

    record NewCredentials(@Nullable Credentials credentials) implements Input {}

    /** It was stored before this owner began, so the database may have lost some of it meanwhile. */
    record Inherited() implements Input {}

    /** Makes a cancelled batch end at once, without waiting for its running minions. For one that keeps throwing. */
    record GivenUp() implements Input {}

    // From the bus

    /** A minion answered under one of the batch's JIDs. */
    record Returned(Jid jid, MinionId minion, JobReturn value) implements Input {}

    /** The master announced a publish. */
    record Echoed(Jid jid, MinionId firstName) implements Input {}

    /** A minion has confirmed that it got a job. */
    record Started(Jid jid, MinionId minion) implements Input {}

    /** The echo of the {@link Batch#adoptablePing} was heard, and no event since has been missed. */
    record PingOverheard(List<MinionId> listed, StreamStatus stream) implements Input {}

    /** A minion signed in to the master. That can be the only sign of a master restart. */
    record Reconnected(MinionId minion) implements Input {}

    /** A state run that is not this batch's has ended on a minion. */
    record OtherStateRunEnded(MinionId minion) implements Input {}

    /**
     * Events were, or may have been, missed.
     *
     * @param readCache false to leave missed returns to the probes, because reading the cache may be what broke the stream
     */
    record Gap(boolean readCache) implements Input {}

    /** It has been told every event since it was last stored, so the job cache has nothing to add. */
    record Replayed() implements Input {}

    // The replies to its effects

    record Published(Publish publish, PublishResult result) implements Input {}

    record HostsAnswered(HostCall call, HostResult result) implements Input {}

    record CacheAnswered(CacheRead read, CacheResult result) implements Input {}

    record PublishLookedUp(PublishQuery query, PublishQuery.Answer answer) implements Input {}

    record TimesFound(Map<MinionId, Duration> times) implements Input {}

    record GatesRead(List<GateReading> readings) implements Input {}

    record Silenced(MinionId minion, SilenceResult result) implements Input {}

    record SilenceEnded() implements Input {}
}
