package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.Announcer;
import dev.saltbatch.salt.JobCache;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;

/** The runners that read the job cache and put events on the bus. Only the methods of the ports do not block. */
public final class Runners implements JobCache, Announcer {
    public static final String LIST_JOB = "jobs.list_job";
    public static final String SEND_EVENT = "event.send";

    /** A refusal is the answer for this long, without asking: the master logs each one, and puts some on its bus. */
    private static final Duration REFUSAL_STANDS = Duration.ofMinutes(5);

    private record Refused(CallFailed failure, Instant until) {}

    private final SaltClient client;
    private final Map<String, Refused> refusals = new ConcurrentHashMap<>();

    public Runners(SaltClient client) {
        this.client = client;
    }

    @Override
    public void readCache(CacheRead read, Consumer<CacheResult> reply) {
        client.inBackground(() -> read(read), failure -> failure, reply);
    }

    @Override
    public void announce(Announcement announcement, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply) {
        Supplier<Optional<CallFailure>> send = () -> {
            send(announcement.tag(), announcement.data(), permit);
            return Optional.empty();
        };
        client.inBackground(send, Optional::of, reply);
    }

    /** A record too large to arrive in time never will, and must not be asked for for ever. */
    public CacheResult read(CacheRead read) {
        try {
            return readWithWitness(read);
        } catch (CallFailed e) {
            if (e.failure().kind() == CallFailure.Kind.UNKNOWN && client.masterAnswers()) {
                throw CallFailed.unreachable(
                        CallFailure.Kind.ERROR,
                        "The job cache could not be read in time; raise the master's request-timeout.");
            }
            throw e;
        }
    }

    private CacheResult readWithWitness(CacheRead read) {
        CacheResult result = listJob(read.jid(), read.minions());
        Jid witness = read.witness();
        CacheResult ofWitness = witness == null ? null : listJob(witness, Set.of());
        if (result instanceof CacheResult.Found found) {
            var witnessed = ofWitness instanceof CacheResult.Found shown ? shown.witness() : CacheResult.Witness.NONE;
            return new CacheResult.Found(found.latestTarget(), found.returns(), found.size(), witnessed);
        }
        return ofWitness instanceof CacheResult.Found shown ? new CacheResult.NeverPublished(shown.witness()) : result;
    }

    /** One binary return makes the whole record unwritable as JSON. YAML can carry it, and is far slower. */
    private CacheResult listJob(Jid jid, Set<MinionId> wanted) {
        Map<String, ?> arguments = client.http.endpoint.listJob(jid, wanted);
        Duration patience = client.timeout.multipliedBy(2); // the record holds every result of the JID
        try {
            return run(
                    request(LIST_JOB, arguments, SaltHttp.JSON, patience, () -> true),
                    body -> CacheRecordParser.parse(SaltJson.JSON.createParser(body), wanted));
        } catch (CallFailed e) {
            if (e.failure().kind() != CallFailure.Kind.ERROR) {
                throw e;
            }
            return run(
                    request(LIST_JOB, arguments, SaltHttp.YAML, patience, () -> true),
                    body -> CacheRecordParser.parse(SaltJson.YAML.createParser(body), wanted));
        }
    }

    /** The whole record, for a JID with few returns. */
    public JsonNode recordOf(Jid jid) {
        var request = request(LIST_JOB, Map.of("jid", jid.value()), SaltHttp.JSON, client.timeout, () -> true);
        return run(request, SaltJson::firstReturn);
    }

    public Optional<String> publisherOf(Jid jid) {
        try {
            JsonNode record = recordOf(jid);
            return record.has("Error") ? Optional.empty() : record.path("User").stringValueOpt();
        } catch (CallFailed e) {
            return Optional.empty();
        }
    }

    public void send(String tag, Map<String, ?> data, BooleanSupplier permit) {
        var request = request(SEND_EVENT, Map.of("tag", tag, "data", data), SaltHttp.JSON, client.timeout, permit);
        run(request, body -> SaltJson.firstReturn(body).filter(BooleanNode.TRUE::equals));
    }

    private static SaltHttp.Request request(
            String fun, Map<String, ?> arguments, String accept, Duration patience, BooleanSupplier permit) {
        var call = new LinkedHashMap<String, Object>(arguments);
        call.put("client", "runner");
        call.put("fun", fun);
        call.put("timeout", patience.toSeconds() + 1); // or salt-api keeps a thread for five minutes
        return new SaltHttp.Request("/", call, accept, patience, permit);
    }

    private <T> T run(SaltHttp.Request request, Function<InputStream, Optional<T>> reader) {
        String fun = String.valueOf(request.call().get("fun"));
        Refused refused = refusals.get(fun);
        if (refused != null && client.clock.instant().isBefore(refused.until())) {
            throw refused.failure();
        }
        try {
            return client.call(request, null, "the runner " + fun, reader);
        } catch (CallFailed e) {
            if (e.failure().kind() == CallFailure.Kind.REFUSED && !e.concernsOneRequest()) {
                refusals.put(fun, new Refused(e, client.clock.instant().plus(REFUSAL_STANDS)));
            }
            throw e;
        }
    }
}
