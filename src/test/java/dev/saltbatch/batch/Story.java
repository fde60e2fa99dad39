package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.decision.Decision;
import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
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
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.batch.start.SlotLedger;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BatchRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A batch on a pretended clock, with a master that takes every publish unless told otherwise. Minions answer pings
 * and probes truthfully, and finish when the story says so. The promises are checked after every input.
 */
final class Story {
    static final Jid JID = new Jid("20260101000000000000");
    static final Jid OTHER = new Jid("20250101000000000000");
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    final List<Publish> published = new ArrayList<>();
    final List<CacheRead> cacheReads = new ArrayList<>();
    final Set<String> keys = new LinkedHashSet<>();
    final Set<String> silent = new HashSet<>();
    final Map<String, Object> grains = new HashMap<>();
    final Map<String, Integer> earlierSeconds = new HashMap<>();
    final Map<String, Jid> working = new TreeMap<>();

    /** Minions on which somebody else's state run is at work. A state run of the batch waits behind it. */
    final Set<String> busy = new HashSet<>();

    final Set<String> threaded = new HashSet<>();
    final Set<String> cachesGrains = new HashSet<>();
    final Set<String> newPidEachTime = new HashSet<>();

    /** The answer to status.uptime of a machine that booted then. */
    Function<Instant, Object> uptime = boot -> Map.of(
            "since_t",
            boot.getEpochSecond(),
            "seconds",
            Duration.between(boot, this.now).toSeconds());

    int rules = BatchSpec.RULES;
    GatewayTerms terms = GatewayTerms.NONE;
    final Set<String> inBlackout = new HashSet<>();

    /** The returns that minions have kept themselves. */
    final Map<String, JobReturn> kept = new HashMap<>();

    /** The minions with {@code cache_jobs}, which keep their answers too. */
    final Set<String> keepsReturns = new HashSet<>();

    /** The run of the engine, if there is one, and what it says of a publish. */
    String engineRun;

    PublishQuery.Answer engineSays = PublishQuery.Answer.UNKNOWN;
    final List<PublishQuery> lookUps = new ArrayList<>();
    Routes routes;
    private final Map<String, JobReturn> keptAnswers = new HashMap<>();

    final List<String> warnings = new ArrayList<>();

    final List<String> starts = new ArrayList<>();
    final Map<Jid, Map<MinionId, JobReturn>> cached = new HashMap<>();

    /** Answers in the master's place where it returns a result. */
    Function<Publish, PublishResult> publishFault = publish -> null;

    Function<CacheRead, CacheResult> cacheFault = read -> null;
    MasterProfile master = MasterProfile.USUAL;
    boolean ignoresSignals;
    boolean diesOnGettingItsJob;
    boolean repliesComeLast;

    /** Job publishes do not leave, as under max-publishes-per-second. */
    boolean jobsWaitInLine;

    final List<Publish> line = new ArrayList<>();
    boolean cacheKeepsFirstPublish;
    Restrictions restrictions = Restrictions.NONE;
    GateReading.Outcome gate = GateReading.Outcome.PASS;
    final List<Effect> monitorCalls = new ArrayList<>();
    boolean silencesLinger;
    SilenceResult silenceResult = new SilenceResult("s1", null);
    /** What the call for a host's job ends with. Without it, the connection breaks. */
    JobReturn hostReturn;

    final List<HostCall> hostCalls = new ArrayList<>();
    Function<HostCall, HostResult> hostFault = call -> null;

    /** The minions on which the batch {@link #OTHER} holds a slot. */
    final Set<String> heldByOthers = new HashSet<>();

    SlotLedger slots;
    Batch batch;
    StoredRows rows;
    Instant now = START;

    private final Map<String, Object> request;
    private final Map<Jid, Set<MinionId>> latestTargets = new HashMap<>();
    private final Set<String> everStarted = new HashSet<>();
    private final Deque<Runnable> replies = new ArrayDeque<>();
    private final Deque<Runnable> stream = new ArrayDeque<>();
    private final Map<String, Instant> boots = new HashMap<>();
    private final Map<String, Integer> pids = new HashMap<>();
    private final Map<String, Set<Jid>> seenJids = new HashMap<>();
    private final Map<Jid, String> recordedFunctions = new HashMap<>();
    private boolean lagging;
    private StreamStatus link = new StreamStatus(null, null, Instant.EPOCH, Instant.EPOCH);

    private Instant wakeAt;
    private long jids = 1;

    private Story(String fields) {
        request = Json.merged(
                Json.fields("tgt: '*', batch_delay: 0" + (fields.contains("steps") ? "" : ", fun: 'cmd.run'")),
                Json.fields(fields));
    }

    static Story givenBatch(String fields) {
        return new Story(fields);
    }

    Story on(String... minions) {
        keys.addAll(List.of(minions));
        return this;
    }

    /** Minions m1, m2, and so on. */
    Story on(int count) {
        IntStream.rangeClosed(1, count).forEach(number -> keys.add("m" + number));
        return this;
    }

    Story withDeadKeys(String... minions) {
        silent.addAll(List.of(minions));
        return on(minions);
    }

    Story with(Consumer<Story> setUp) {
        setUp.accept(this);
        return this;
    }

    Story started() {
        rows = new StoredRows(
                JID, BatchRequest.read(request).resolve(master, rules).under(terms), now);
        serviceRestarts();
        return this;
    }

    /** Memory and unread events are lost. */
    void serviceRestarts() {
        replies.clear();
        stream.clear();
        var shared = new MasterContext(
                master, List.of("master"), () -> new Jid("2026010100" + (1_000_000_000 + jids++)), new Random(1));
        slots = shared.slotLedger();
        routes = shared.routes();
        routes.setRun(0, engineRun);
        heldByOthers.forEach(minion -> slots.take(OTHER, new MinionId(minion), Set.of()));
        batch = new Batch(rows.load(), shared, now);
        restrict(restrictions);
    }

    void otherBatchFrees(String minion) {
        heldByOthers.remove(minion);
        slots.free(OTHER, new MinionId(minion));
        if (JID.equals(slots.nextToWake())) {
            settle();
        }
    }

    void restrict(Restrictions current) {
        restrictions = current;
        tell(new Input.Restricted(current));
    }

    void succeedsOn(String... minions) {
        Stream.of(minions).forEach(minion -> returns(minion, true, 0));
    }

    void failsOn(String... minions) {
        Stream.of(minions).forEach(minion -> returns(minion, "error", 1));
    }

    void returns(String minion, Object value, int retcode) {
        Jid jid = finishesUnheard(minion, value, retcode);
        arrives(jid, minion, new JobReturn(value, retcode, true, false));
    }

    /** The return reaches the job cache and not the stream. */
    Jid finishesUnheard(String minion, Object value, int retcode) {
        Jid jid = requireNonNull(working.remove(minion), minion + " is not at work");
        cached.computeIfAbsent(jid, key -> new HashMap<>())
                .put(new MinionId(minion), new JobReturn(value, retcode, true, false));
        return jid;
    }

    void arrives(Jid jid, String minion, JobReturn value) {
        stream.add(() -> batch.take(new Input.Returned(jid, new MinionId(minion), value), now));
        settle();
    }

    void dies(String minion) {
        silent.add(minion);
        working.remove(minion);
    }

    void comesBack(String minion) {
        silent.remove(minion);
        pids.merge(minion, 1, Integer::sum);
        seenJids.remove(minion);
    }

    void boots(String minion) {
        boots.put(minion, now);
        comesBack(minion);
    }

    void tell(Input input) {
        batch.take(input, now);
        settle();
    }

    void command(Command command) {
        tell(new Input.Commanded(command));
    }

    /** A call hangs for a while, and then the master answers again. */
    void masterStalls() {
        for (Reason stall : Arrays.asList(Reason.Code.MASTER_UNREACHABLE.because("Overdue."), null)) {
            link = new StreamStatus(null, stall, link.heardUpTo(), now);
            settle();
        }
    }

    void streamLags() {
        lagging = true;
    }

    void streamCatchesUp() {
        lagging = false;
        settle();
    }

    void streamCloses() {
        stream.clear();
        link = new StreamStatus(Reason.Code.STREAM_DOWN.because("Closed."), null, link.heardUpTo(), link.lastOutage());
        settle();
    }

    void streamOpens() {
        link = new StreamStatus(null, null, link.heardUpTo(), link.lastOutage());
        tell(new Input.Gap(true));
    }

    void secondsPass(double seconds) {
        Instant end = now.plusMillis(Math.round(seconds * 1000));
        while (wakeAt != null && !wakeAt.isAfter(end)) {
            now = wakeAt;
            settle();
        }
        now = end;
    }

    private void settle() {
        for (int inputs = 0; ; inputs++) {
            assertThat(inputs).as("inputs while no time passes").isLessThan(1_000_000);
            batch.advance(link, now);
            Decision decision = batch.decide();
            rows.write(decision.changes());
            wakeAt = decision.wakeAt();
            warnings.addAll(decision.warnings());
            decision.effects().forEach(this::carryOut);
            boolean fromStream = !lagging && !stream.isEmpty() && (repliesComeLast || replies.isEmpty());
            Runnable next = fromStream ? stream.poll() : replies.poll();
            if (next == null) {
                return;
            }
            next.run();
        }
    }

    private void carryOut(Effect effect) {
        if (effect instanceof Effect.Send send
                && jobsWaitInLine
                && send.publish().purpose() == Publish.Purpose.JOB) {
            line.add(send.publish());
        } else if (effect instanceof Effect.Withdraw) {
            line.forEach(job -> replies.add(() -> batch.take(new Input.Published(job, CallFailure.WITHDRAWN), now)));
            line.clear();
        } else if (effect instanceof Effect.Send send) {
            publish(send.publish());
        } else if (effect instanceof Effect.ReadCache cache) {
            read(cache.read());
        } else if (effect instanceof Effect.LookUpPublish lookUp) {
            lookUps.add(lookUp.query());
            replies.add(() -> batch.take(new Input.PublishLookedUp(lookUp.query(), engineSays), now));
        } else if (effect instanceof Effect.CallHosts hosts) {
            call(hosts.call());
        } else if (effect instanceof Effect.AskGates) {
            monitorCalls.add(effect);
            var reading = new GateReading("metrics", "errors", gate, null, List.of(), "", now, false);
            replies.add(() -> batch.take(new Input.GatesRead(List.of(reading)), now));
        } else if (effect instanceof Effect.Silence silence) {
            monitorCalls.add(effect);
            replies.add(() -> batch.take(new Input.Silenced(silence.minion(), silenceResult), now));
        } else if (effect instanceof Effect.EndSilence) {
            monitorCalls.add(effect);
            if (!silencesLinger) {
                replies.add(() -> batch.take(new Input.SilenceEnded(), now));
            }
        } else if (effect instanceof Effect.LookUpTimes lookup) {
            Map<MinionId, Duration> times = lookup.minions().stream()
                    .filter(name -> earlierSeconds.containsKey(name.value()))
                    .collect(Collectors.toMap(
                            name -> name, name -> Duration.ofSeconds(earlierSeconds.get(name.value()))));
            replies.add(() -> batch.take(new Input.TimesFound(times), now));
        }
    }

    private void call(HostCall call) {
        hostCalls.add(call);
        Object said = call.call().equals(HostCall.BOOT_ID)
                ? "boot " + boots.get(call.target().names().get(0).value())
                : true;
        JobReturn returned =
                call.purpose() == HostCall.Purpose.QUESTION || call.call().fun().equals(Call.PING)
                        ? new JobReturn(said, 0, true, false)
                        : hostReturn;
        HostResult.Answer answer = returned == null
                ? new HostResult.Cut(Reason.Code.SSH_FAILED.because("Broken."))
                : new HostResult.Returned(returned);
        var answers = new HostResult.Answers(
                call.target().names().stream().collect(Collectors.toMap(name -> name, name -> answer)));
        HostResult result = requireNonNullElse(hostFault.apply(call), answers);
        replies.add(() -> batch.take(new Input.HostsAnswered(call, result), now));
    }

    private void publish(Publish publish) {
        published.add(publish);
        PublishResult fault = publishFault.apply(publish);
        if (fault instanceof CallFailure) {
            link = new StreamStatus(link.problem(), null, link.heardUpTo(), now);
        }
        PublishResult result = fault != null ? fault : deliver(publish);
        replies.add(() -> batch.take(new Input.Published(publish, result), now));
    }

    /** The master takes the publish. */
    PublishResult deliver(Publish publish) {
        List<MinionId> matched = publish.target().isList()
                ? publish.target().names().stream()
                        .filter(name -> keys.contains(name.value()))
                        .toList()
                : keys.stream().map(MinionId::new).toList();
        if (!matched.isEmpty()) {
            if (!cacheKeepsFirstPublish || !latestTargets.containsKey(publish.jid())) {
                latestTargets.put(publish.jid(), Set.copyOf(matched));
                recordedFunctions.put(publish.jid(), publish.call().toString());
            }
            Instant sentAt = now;
            onBus(() -> {
                link = new StreamStatus(link.problem(), null, sentAt, link.lastOutage());
                if (publish.firstName() != null) {
                    batch.take(new Input.Echoed(publish.jid(), publish.firstName()), now);
                }
            });
        }
        matched.stream().filter(name -> !silent.contains(name.value())).forEach(name -> run(publish, name));
        return new PublishResult.Accepted(matched, !matched.isEmpty());
    }

    private void onBus(Runnable event) {
        if (link.isOpen()) {
            stream.add(event);
        }
    }

    private void run(Publish publish, MinionId name) {
        String minion = name.value();
        if (publish.purpose() == Publish.Purpose.JOB
                && !List.of(Call.PING, "grains.get").contains(publish.call().toString())) {
            rows.promise(3, everStarted.add(publish.jid() + minion), minion + " ran a job twice");
            rows.promise(
                    1,
                    rows.minions.values().stream()
                            .anyMatch(row -> row.state() == MinionState.RUNNING
                                    && publish.jid().equals(row.work().jid())
                                    && requireNonNullElse(
                                                    rows.spec
                                                            .placeOf(row.work().step())
                                                            .executor(),
                                                    row.id())
                                            .equals(name)),
                    minion + " was sent a job without a slot");
            starts.add(minion);
            working.put(minion, publish.jid());
            if (diesOnGettingItsJob) {
                dies(minion);
            }
            return;
        }
        if (!seenJids.computeIfAbsent(minion, key -> new HashSet<>()).add(publish.jid())) {
            return;
        }
        var answer = inBlackout.contains(minion)
                ? new JobReturn("Blackout", 1, false, false)
                : new JobReturn(answer(publish.call(), minion), 0, true, false);
        keptAnswers.put(minion + publish.jid(), answer);
        onBus(() -> batch.take(new Input.Returned(publish.jid(), name, answer), now));
    }

    private Object answer(Call call, String minion) {
        boolean runs = working.containsKey(minion) && !busy.contains(minion);
        boolean hasJob = runs && call.arg().contains(working.get(minion).value());
        return switch (call.toString()) {
            case Call.PING -> true;
            case Call.FIND_JOB -> hasJob ? Map.of("jid", "found") : Map.of();
            case Call.RUNNING_JOBS ->
                runs || busy.contains(minion)
                        ? List.of(Map.of(
                                "fun",
                                "state.apply",
                                "jid",
                                runs ? working.get(minion).value() : "1"))
                        : List.of();
            case Call.FIND_CACHED_JOB -> keptUnder(minion, call.arg().get(0));
            case Call.GET_CONFIG ->
                call.arg().contains("grains_cache") ? cachesGrains.contains(minion) : !threaded.contains(minion);
            case "grains.get" ->
                call.arg().contains("pid")
                        ? (Object) pids.merge(minion, newPidEachTime.contains(minion) ? 1 : 0, Integer::sum)
                        : grains.getOrDefault(minion, "");
            case "status.uptime" -> uptime.apply(boots.getOrDefault(minion, START.minusSeconds(86_400)));
            default -> hasJob && (ignoresSignals || working.remove(minion) != null) ? "Signal sent" : "";
        };
    }

    private Object keptUnder(String minion, Object jid) {
        JobReturn answer = keptAnswers.get(minion + jid);
        Object ofJob = answer == null ? kept.get(minion) : null;
        return ofJob != null || !keepsReturns.contains(minion)
                ? ofJob
                : requireNonNullElse(answer, "Local jobs cache directory /cache/" + jid + " not found");
    }

    long timesAsked(String function) {
        return published.stream()
                .filter(publish -> publish.call().toString().equals(function))
                .count();
    }

    private void read(CacheRead read) {
        cacheReads.add(read);
        var returns = new HashMap<>(cached.getOrDefault(read.jid(), Map.of()));
        int size = returns.size();
        returns.keySet().retainAll(read.minions());
        CacheResult truth = latestTargets.containsKey(read.jid())
                ? new CacheResult.Found(
                        latestTargets.get(read.jid()),
                        returns,
                        size,
                        new CacheResult.Witness(
                                read.witness() != null, Call.FIND_JOB.equals(recordedFunctions.get(read.witness()))))
                : read.witness() != null
                        ? new CacheResult.NeverPublished(new CacheResult.Witness(
                                true, Call.FIND_JOB.equals(recordedFunctions.get(read.witness()))))
                        : new CacheResult.NoRecord();
        CacheResult result = requireNonNullElse(cacheFault.apply(read), truth);
        replies.add(() -> batch.take(new Input.CacheAnswered(read, result), now));
    }

    List<String> running() {
        return in(MinionState.RUNNING);
    }

    List<String> in(MinionState state) {
        return rows.minions.values().stream()
                .filter(minion -> minion.state() == state)
                .map(minion -> minion.id().value())
                .toList();
    }

    MinionRecord minion(String name) {
        return rows.minions.get(new MinionId(name));
    }

    /** The batch's state and reason code, such as {@code running/batch_delay}. */
    String outcome() {
        return outcome(rows.status.state(), rows.status.reason());
    }

    String outcomeOf(String name) {
        return outcome(minion(name).state(), minion(name).reason());
    }

    private static String outcome(Enum<?> state, Reason reason) {
        return Text.word(state) + (reason == null ? "" : "/" + Text.word(reason.code()));
    }

    List<Publish> sent(Publish.Purpose purpose) {
        return published.stream()
                .filter(publish -> publish.purpose() == purpose)
                .toList();
    }

    /** The names in each job publish. */
    List<String> slices() {
        return sent(Publish.Purpose.JOB).stream()
                .map(publish -> publish.target().tgt().toString())
                .toList();
    }

    Map<String, Object> event(Announcement.Kind kind) {
        return new HashMap<>(rows.announcements.get(kind).data());
    }
}
