package dev.saltbatch.fleet;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.salt.JidSource;
import io.netty.handler.ssl.SslContext;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;
import tools.jackson.databind.JsonNode;

/** A {@code rest_cherrypy} on loopback in front of a simulated master. It can misbehave as the real one does. */
public final class SimulatedSaltApi implements AutoCloseable {
    public static final String PASSWORD = "simulated-password";

    /** Not the global ones: a service that stops in this JVM takes those with it. */
    private static final LoopResources LOOPS = LoopResources.create("simulated-api", 2, true);

    public record Reply(int status, String body) {
        public static Reply page(int status, String message) {
            return new Reply(status, "<html><p>" + message + "</p></html>");
        }
    }

    /** Stands between a call and the master. It may pass the call on, answer in its place, or both. */
    public interface Fault {
        Reply apply(JsonNode call, Supplier<Reply> passOn);
    }

    public final List<JsonNode> calls = Collections.synchronizedList(new ArrayList<>());
    public final AtomicInteger logins = new AtomicInteger();
    public final List<String> streamsOpened = new CopyOnWriteArrayList<>();
    public volatile Fault fault = (call, passOn) -> passOn.get();
    public volatile boolean hasWebsocket = true;
    public volatile boolean recordsCalls = true;

    /** With TLS its websocket is silent, as the real one is. A proxy before it would give another name here. */
    public volatile String serverName = "CherryPy/18";

    public volatile int maxEventSize = 1 << 20;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(work -> {
        var daemon = new Thread(work, "simulated-master");
        daemon.setDaemon(true);
        return daemon;
    });
    private final SimulatedMaster master = new SimulatedMaster(new RealTime());
    private final JidSource jids = new JidSource(InstantSource.system());
    private final Set<String> tokens = ConcurrentHashMap.newKeySet();
    private final Map<FluxSink<String>, Boolean> streams = new ConcurrentHashMap<>();
    private final DisposableServer server;
    private final boolean tls;

    private final class RealTime implements Timeline {
        @Override
        public Instant instant() {
            return Instant.now();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void after(long millis, Runnable action) {
            thread.schedule(action, millis, TimeUnit.MILLISECONDS);
        }
    }

    public SimulatedSaltApi(Collection<String> minions) {
        this(minions, null);
    }

    public SimulatedSaltApi(Collection<String> minions, SslContext certificate) {
        minions.forEach(master::add);
        master.bus.add(this::broadcast);
        tls = certificate != null;
        HttpServer http =
                HttpServer.create().host("127.0.0.1").port(Scratch.port()).runOn(LOOPS);
        server = (tls ? http.secure(spec -> spec.sslContext(certificate)) : http)
                .route(routes -> routes.post("/login", (in, out) -> answer(in, out, body -> login(body.get(0))))
                        .post("/run", (in, out) -> answer(in, out, body -> run(body.get(0))))
                        .post("/", (in, out) -> answer(in, out, body -> call(in, body.get(0))))
                        .get("/events", this::events)
                        .get("/ws/{token}", this::websocket))
                .bindNow();
    }

    public String url() {
        return (tls ? "https" : "http") + "://127.0.0.1:" + server.port();
    }

    public Map<String, String> settings(String name) {
        String prefix = "saltbatch.masters." + name;
        return new HashMap<>(
                Map.of(prefix + ".url", url(), prefix + ".username", "saltbatch", prefix + ".password", PASSWORD));
    }

    /** Changes or reads the master, on its own thread. */
    public void with(Consumer<SimulatedMaster> action) {
        CompletableFuture.runAsync(() -> action.accept(master), thread).join();
    }

    /** As when salt-api restarts. */
    public void dropTokensAndStreams() {
        tokens.clear();
        streams.keySet().forEach(FluxSink::complete);
    }

    /** The open streams stay open and bring nothing more. */
    public void deafen() {
        streams.clear();
    }

    public List<JsonNode> callsOf(String fun) {
        return List.copyOf(calls).stream()
                .filter(call -> call.path("fun").asString("").equals(fun))
                .toList();
    }

    private Mono<Void> answer(HttpServerRequest in, HttpServerResponse out, Function<JsonNode, Reply> handler) {
        return in.receive()
                .aggregate()
                .asString()
                .publishOn(Schedulers.fromExecutor(thread))
                .map(body -> handler.apply(Json.strict(body)))
                .flatMap(reply -> out.status(reply.status())
                        .header("Server", serverName)
                        .sendString(Mono.just(reply.body()))
                        .then());
    }

    private Reply login(JsonNode credentials) {
        logins.incrementAndGet();
        if (!credentials.path("password").asString().equals(PASSWORD)) {
            return Reply.page(401, "Could not authenticate using provided credentials");
        }
        String token = UUID.randomUUID().toString().replace("-", "");
        tokens.add(token);
        return ok(Map.of("token", token));
    }

    private Reply call(HttpServerRequest in, JsonNode call) {
        if (!tokens.contains(in.requestHeaders().get("X-Auth-Token", ""))) {
            return Reply.page(401, "No permission");
        }
        if (recordsCalls) {
            calls.add(call);
        }
        boolean yaml = in.requestHeaders().get("Accept", "").contains("yaml");
        return fault.apply(
                call,
                () -> !master.isUp()
                        ? Reply.page(503, "Salt Master is not available.")
                        : call.get("client").asString().equals("runner") ? runner(call, yaml) : publish(call));
    }

    private Reply run(JsonNode call) {
        return fault.apply(call, () -> publish(call));
    }

    private Reply publish(JsonNode call) {
        Map<String, Object> fields = Json.toMap(call);
        Map<String, Object> kwarg = call.has("kwarg") ? Json.toMap(call.get("kwarg")) : Map.of();
        String jid = call.has("jid") ? call.get("jid").asString() : jids.get().value();
        List<String> minions = master.publish(new SimulatedMaster.Job(
                jid,
                fields.get("tgt"),
                fields.get("fun"),
                (List<?>) fields.getOrDefault("arg", List.of()),
                kwarg,
                fields.get("metadata")));
        return ok(minions.isEmpty() ? Map.of() : Map.of("jid", jid, "minions", minions));
    }

    private Reply runner(JsonNode call, boolean yaml) {
        if (call.get("fun").asString().equals("event.send")) {
            master.fire(new SimulatedMaster.Custom(call.get("tag").asString(), call.get("data")));
            return ok(true);
        }
        String jid = call.get("jid").asString();
        SimulatedMaster.Entry entry = master.cache.get(jid);
        boolean binary = entry != null && entry.results.values().stream().anyMatch(SaltFormats::isBinary);
        master.fire(
                new SimulatedMaster.Custom("salt/run/1/ret", binary ? new byte[0] : Map.of())); // results cross the bus
        if (yaml) {
            return new Reply(
                    200, SaltFormats.yaml(Map.of("return", List.of(SaltFormats.record(jid, entry, maxEventSize)))));
        }
        return binary
                ? Reply.page(500, "Could not serialize the return data from Salt.")
                : ok(SaltFormats.record(jid, entry, maxEventSize));
    }

    private static Reply ok(Object value) {
        return new Reply(200, SaltFormats.json(Map.of("return", List.of(value))));
    }

    private void broadcast(SimulatedMaster.Event event) {
        String frame = SaltFormats.frame(event, maxEventSize);
        streams.forEach((stream, websocket) -> {
            if (frame != null) {
                stream.next(frame);
            } else if (websocket) {
                streams.remove(stream);
            } else {
                stream.complete();
            }
        });
    }

    private Flux<String> stream(boolean websocket, String greeting) {
        streamsOpened.add(websocket ? "websocket" : "sse");
        return Flux.create(sink -> {
            sink.onDispose(() -> streams.remove(sink));
            streams.put(sink, websocket);
            sink.next(greeting);
        });
    }

    private Publisher<Void> events(HttpServerRequest in, HttpServerResponse out) {
        return tokens.contains(in.requestHeaders().get("X-Auth-Token", ""))
                ? out.sendString(stream(false, "retry: 400\n"))
                : out.status(401).send();
    }

    private Publisher<Void> websocket(HttpServerRequest in, HttpServerResponse out) {
        if (!hasWebsocket || !tokens.contains(in.param("token"))) {
            return out.status(hasWebsocket ? 401 : 404).send();
        }
        if (tls) {
            streamsOpened.add("silent websocket");
            return out.sendWebsocket((from, to) -> from.receive().then());
        }
        return out.sendWebsocket((from, to) -> to.sendString(from.receive()
                .asString()
                .switchMap(ready -> stream(true, "server received message")
                        .concatWith(to.sendClose().cast(String.class)))));
    }

    @Override
    public void close() {
        streams.keySet().forEach(FluxSink::complete);
        server.disposeNow();
        thread.shutdownNow();
    }
}
