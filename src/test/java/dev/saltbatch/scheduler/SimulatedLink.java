package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.salt.Announcer;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.EventSource;
import dev.saltbatch.salt.Heartbeat;
import dev.saltbatch.salt.HostCaller;
import dev.saltbatch.salt.JobCache;
import dev.saltbatch.salt.PublishLog;
import dev.saltbatch.salt.Publisher;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.SaltPeer;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The way from one owner to one peer of a master, on which calls and events are delayed, lost and repeated. */
final class SimulatedLink implements Heartbeat, PublishLog, Publisher, EventSource, JobCache, HostCaller, Announcer {
    static final Duration GRACE = Duration.ofSeconds(10);
    private static final long REQUEST_TIMEOUT = 7000;
    private static final Reason AWAY = Reason.Code.MASTER_UNREACHABLE.because("Away.");
    private static final CallFailure NOT_SENT = new CallFailure(CallFailure.Kind.NOT_SENT, AWAY);
    private static final CallFailure UNKNOWN = new CallFailure(CallFailure.Kind.UNKNOWN, AWAY);
    private static final CallFailure REFUSED =
            new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.REFUSED.because("Refused."));

    private final Simulation world;
    private final Site site;
    private final SimulatedPeer peer;
    private Instant lastPublish = Instant.EPOCH;
    private final SimulatedReplica replica;
    private final Lease lease;
    private EventStream current;
    private int hostCalls;

    private SimulatedLink(Simulation world, Site site, SimulatedPeer peer, SimulatedReplica replica, Lease lease) {
        this.world = world;
        this.site = site;
        this.peer = peer;
        this.replica = replica;
        this.lease = lease;
    }

    static MasterProfile profileOf(Site site) {
        return new MasterProfile(
                false,
                GRACE,
                Duration.ofSeconds(1),
                Duration.ofSeconds(1),
                Duration.ofSeconds(8),
                MasterProfile.USUAL.batchDelay(),
                site.maxRunning,
                new MasterProfile.SshLimits(site.maxSshCalls, Duration.ofSeconds(30), Duration.ofSeconds(5)));
    }

    static SaltMaster to(Site site, Simulation world, SimulatedReplica replica, Lease lease) {
        return new SaltMaster(
                site.name,
                profileOf(site),
                site.publishSpacing,
                Duration.ofSeconds(3),
                site.peers.stream()
                        .map(peer -> {
                            var link = new SimulatedLink(world, site, peer, replica, lease);
                            return new SaltPeer(peer.name, link, link, link, link, link, link, link);
                        })
                        .toList());
    }

    final class EventStream {
        private final Consumer<BusEvent> events;
        private long lastAt;

        EventStream(Consumer<BusEvent> events) {
            this.events = events;
        }

        void carry(SimulatedMaster.Event event) {
            if (event instanceof SimulatedMaster.Returned returned) {
                if (returned.result().value() instanceof byte[] && !site.hasEngine) {
                    breakDown(world.random.nextBoolean());
                    return;
                }
                var arrival = new BusEvent.Returned(
                        new Jid(returned.job().jid()),
                        new MinionId(returned.minion()),
                        valueOf(returned.job(), returned.result()),
                        returned.job().isStateRun(),
                        100);
                boolean ofJob = Scenario.isJob(returned.job());
                if (!(ofJob && world.faults.strikes(world.faults.eventRate))) {
                    push(arrival);
                }
                if (world.faults.strikes(world.faults.eventRate)) {
                    push(arrival);
                }
            } else if (event instanceof SimulatedMaster.Published published) {
                if (world.sabotage != Simulation.Sabotage.DEADLINE_IGNORES_STREAM
                        && !world.faults.strikes(world.faults.eventRate)) {
                    push(echoOf(published.job()));
                }
            } else if (event instanceof SimulatedMaster.Started started) {
                push(new BusEvent.Started(new Jid(started.job().jid()), new MinionId(started.minion())));
            } else {
                push(
                        event instanceof SimulatedMaster.SignedIn signedIn
                                ? new BusEvent.Reconnected(new MinionId(signedIn.minion()))
                                : new BusEvent.Noise());
            }
        }

        private void push(BusEvent event) {
            long now = world.time.millis();
            lastAt = Math.max(lastAt, now + 1 + (world.time.instant().isBefore(site.lagsUntil) ? site.lagMillis : 0));
            world.time.after(lastAt - now, () -> replica.run(() -> events.accept(event)));
        }

        void position() {
            if (site.hasEngine) {
                push(new BusEvent.Position(peer.starts + "-" + peer.journal.size()));
            }
        }

        void breakDown(boolean silently) {
            if (peer.streams.remove(this) && !silently) {
                push(new BusEvent.Closed(AWAY));
            }
        }
    }

    private static BusEvent echoOf(SimulatedMaster.Job job) {
        return new BusEvent.Published(
                new Jid(job.jid()),
                job.tgt() instanceof List<?> names ? new MinionId(names.get(0).toString()) : null,
                null);
    }

    private static JobReturn valueOf(SimulatedMaster.Job job, SimulatedMaster.Result result) {
        if (job.fun().equals(Call.FIND_CACHED_JOB) && result.value() instanceof Map<?, ?> kept) {
            return new JobReturn(
                    new JobReturn(kept.get("return"), (Integer) kept.get("retcode"), true, false), 0, true, false);
        }
        return new JobReturn(
                result.value() instanceof byte[] ? Map.of("base64", "") : result.value(),
                result.retcode(),
                true,
                false);
    }

    @Override
    public Runnable listen(String cursor, Consumer<BusEvent> events) {
        var stream = new EventStream(events);
        current = stream;
        if (isApiAway() || !peer.master.isUp()) {
            stream.push(new BusEvent.Closed(AWAY));
        } else {
            peer.streams.add(stream);
            boolean replays = site.hasEngine && cursor != null && cursor.startsWith(peer.starts + "-");
            if (replays) {
                peer.journal.stream()
                        .skip(Integer.parseInt(cursor.replaceFirst(".*-", "")))
                        .forEach(stream::carry);
            }
            stream.push(new BusEvent.Opened(
                    site.hasEngine ? "engine" : "sse", replays, site.hasEngine ? peer.run() : null));
            stream.position();
        }
        return () -> peer.streams.remove(stream);
    }

    private boolean isApiAway() {
        return world.time.instant().isBefore(peer.apiAwayUntil);
    }

    @Override
    public void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        if (world.time.instant().isBefore(lastPublish.plus(site.publishSpacing))) {
            throw new AssertionError("The cap on publishes is broken by " + publish);
        }
        lastPublish = world.time.instant();
        var job = new SimulatedMaster.Job(
                publish.jid().value(),
                publish.target().tgt(),
                publish.call().fun(),
                publish.call().arg(),
                publish.call().kwarg(),
                null);
        Supplier<PublishResult> effect = () -> {
            if (site.refusedFunctions.contains(job.fun().toString())
                    || (publish.purpose() == Publish.Purpose.JOB && world.faults.strikes(world.faults.refusalRate))) {
                return REFUSED;
            }
            if (world.sabotage == Simulation.Sabotage.DEADLINE_IGNORES_STREAM && current != null) {
                replica.run(() -> current.events.accept(echoOf(job))); // ahead of whatever the stream still holds
            }
            if (site.hasEngine
                    && publish.id() != null
                    && peer.outcomes.putIfAbsent(publish.id(), PublishQuery.Answer.TAKEN) != null) {
                return NOT_SENT;
            }
            if (publish.options().containsKey("start_event") && site.confirmsStarts) {
                peer.master.confirmed.add(job.jid());
            } else {
                peer.master.confirmed.remove(job.jid());
            }
            List<String> minions = peer.master.publish(job);
            if (!minions.isEmpty() && world.faults.strikes(world.faults.callRate)) {
                peer.master.fire(new SimulatedMaster.Published(job, minions)); // a slow master repeats itself
            }
            return new PublishResult.Accepted(
                    minions.stream().map(MinionId::new).toList(), !minions.isEmpty());
        };
        call(permit, effect, failure -> failure, reply);
    }

    @Override
    public void lookUp(PublishQuery query, Consumer<PublishQuery.Answer> reply) {
        call(
                null,
                () -> query.run().equals(peer.run())
                        ? peer.outcomes.computeIfAbsent(query.id(), id -> PublishQuery.Answer.NEVER_SENT)
                        : PublishQuery.Answer.UNKNOWN,
                failure -> PublishQuery.Answer.NONE,
                reply);
    }

    @Override
    public void beat(Consumer<Optional<CallFailure>> reply) {
        call(null, Optional::empty, Optional::of, reply);
    }

    @Override
    public void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply) {
        if (++hostCalls
                > site.maxSshCalls + world.database.batches.size()) { // an ended batch may have left its ping out
            throw new AssertionError("max-ssh-calls is broken by " + call);
        }
        var answered = new AtomicBoolean();
        Consumer<HostResult> once = result -> {
            if (!answered.getAndSet(true)) {
                hostCalls--;
                reply.accept(result);
            }
        };
        var hosts = new SimulatedHosts(
                world, site, call, result -> world.time.after(40, () -> replica.run(() -> once.accept(result))));
        this.<Optional<HostResult>>call(
                call.purpose() == HostCall.Purpose.LOOK_UP ? null : permit,
                hosts::answer,
                Optional::of,
                result -> result.ifPresent(once));
    }

    @Override
    public void readCache(CacheRead read, Consumer<CacheResult> reply) {
        call(null, () -> site.refusesRunners ? REFUSED : lookUp(read), failure -> failure, reply);
    }

    private CacheResult lookUp(CacheRead read) {
        SimulatedMaster.Entry entry = peer.master.cache.get(read.jid().value());
        SimulatedMaster.Entry witness = read.witness() == null
                ? null
                : peer.master.cache.get(read.witness().value());
        var witnessed = witness == null
                ? CacheResult.Witness.NONE
                : new CacheResult.Witness(
                        !witness.results.isEmpty(), witness.recorded.fun().equals(Call.FIND_JOB));
        if (entry == null) {
            return witness != null ? new CacheResult.NeverPublished(witnessed) : new CacheResult.NoRecord();
        }
        var returns = new LinkedHashMap<MinionId, JobReturn>();
        entry.results.forEach((minion, result) -> {
            if (result.value() instanceof byte[]) {
                List.copyOf(peer.streams).forEach(stream -> stream.breakDown(world.random.nextBoolean()));
            }
            if (read.minions().contains(new MinionId(minion))) {
                returns.put(new MinionId(minion), valueOf(entry.recorded, result));
            }
        });
        Set<MinionId> target = ((List<?>) entry.recorded.tgt())
                .stream().map(name -> new MinionId(name.toString())).collect(Collectors.toSet());
        world.referee.cacheRead(read, returns.keySet());

        return new CacheResult.Found(target, returns, entry.results.size(), witnessed);
    }

    @Override
    public void announce(Announcement event, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply) {
        Supplier<Optional<CallFailure>> effect = () -> {
            world.referee.announced(event);
            return site.refusesRunners ? Optional.of(REFUSED) : Optional.empty();
        };
        call(permit, effect, Optional::of, reply);
    }

    private <T> void call(
            BooleanSupplier permit, Supplier<T> effect, Function<CallFailure, T> failed, Consumer<T> reply) {
        replica.step();
        var answered = new AtomicBoolean();
        Consumer<T> answer = result -> {
            if (!answered.getAndSet(true)) {
                world.time.after(world.random.nextInt(30), () -> replica.run(() -> reply.accept(result)));
            }
        };
        world.time.after(
                world.random.nextInt(5),
                () -> replica.run(() -> {
                    if (isApiAway()
                            || (site.hasEngine && !peer.master.isUp())
                            || (permit != null && !permit.getAsBoolean())) {
                        answer.accept(failed.apply(NOT_SENT));
                        return;
                    }
                    if (permit != null && !world.database.isCurrent(lease)) {
                        throw new AssertionError("A replica published without its lease.");
                    }
                    long graceEnd = world.time.millis() + GRACE.toMillis();
                    int travel = 20 + world.random.nextInt(80);
                    if (world.faults.strikes(world.faults.callRate)) {
                        travel = world.random.nextInt((int) GRACE.toMillis() * 3 / 2); // beyond the grace, it is lost
                        world.time.after(
                                world.random.nextInt((int) REQUEST_TIMEOUT),
                                () -> answer.accept(failed.apply(UNKNOWN)));
                    }
                    world.time.after(REQUEST_TIMEOUT, () -> answer.accept(failed.apply(UNKNOWN)));
                    int start = peer.starts;
                    world.time.after(travel, () -> arrive(graceEnd, start, () -> answer.accept(effect.get())));
                }));
    }

    /** salt-api keeps trying while the master is down. A call to the engine ends with its master. */
    private void arrive(long graceEnd, int start, Runnable effect) {
        if (world.time.millis() < graceEnd && (!site.hasEngine || start == peer.starts)) {
            if (peer.master.isUp()) {
                effect.run();
            } else {
                world.time.after(400, () -> arrive(graceEnd, start, effect));
            }
        }
    }
}
