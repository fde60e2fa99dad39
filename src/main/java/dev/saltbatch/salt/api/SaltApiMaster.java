package dev.saltbatch.salt.api;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.setup.FractionalSeconds;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.setup.Tls;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JsonNode;

/** A stock Salt master behind {@code rest_cherrypy}, the engine, or both. */
final class SaltApiMaster implements SaltMaster {
    private static final Logger log = LoggerFactory.getLogger(SaltApiMaster.class);

    private final String name;

    private final MasterProfile profile;
    private final Duration deafAfter;
    private final Duration publishSpacing;
    private final String prefix;

    /** The engine if there is one, or else salt-api. */
    private final Connection main;

    private final @Nullable Connection api;
    private final @Nullable Engine engine;
    private final Runners runners;
    private final @Nullable SshCalls ssh;
    private final BusListener listener;

    /** As many threads as calls in flight, which the scheduler bounds. */
    private final ExecutorService threads;

    SaltApiMaster(String name, MasterSettings settings, SslBundles bundles) {
        this.prefix = "saltbatch.masters." + name;
        SslBundle bundle = Tls.bundle(bundles, prefix + ".ssl-bundle", settings.sslBundle());
        Duration timeout = FractionalSeconds.positive(
                prefix + ".request-timeout", settings.requestTimeout(), Duration.ofSeconds(30));
        String address = settings.address(prefix);
        String engineAddress = settings.engineAddress(prefix);
        this.api = address == null ? null : Connection.to(address, false, prefix, settings, bundle, timeout);
        this.main = engineAddress == null
                ? requireNonNull(api)
                : Connection.to(engineAddress, true, prefix, settings, bundle, timeout);
        this.engine = engineAddress == null ? null : new Engine(main);
        var factory = new CustomizableThreadFactory("salt-" + name + "-");
        factory.setDaemon(true);
        this.name = name;

        this.profile = settings.profile(prefix);
        this.deafAfter =
                FractionalSeconds.positive(prefix + ".deaf-after", settings.deafAfter(), Duration.ofSeconds(5));
        this.publishSpacing = settings.publishSpacing(prefix);
        this.runners = new Runners(main.client(), timeout);
        this.threads = Executors.newCachedThreadPool(factory);
        this.ssh = api == null
                ? null
                : new SshCalls(
                        api.client(),
                        new Runners(api.client(), timeout),
                        new OverdueCalls(profile.ssh().maxCalls(), threads));
        this.listener = new BusListener(main.http(), main.login(), settings.stream());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public MasterProfile profile() {
        return profile;
    }

    @Override
    public Duration deafAfter() {
        return deafAfter;
    }

    @Override
    public Duration publishSpacing() {
        return publishSpacing;
    }

    List<Connection> connections() {
        return Stream.of(main, api).filter(Objects::nonNull).distinct().toList();
    }

    boolean hasEngine() {
        return engine != null;
    }

    /** For what only salt-api can do. */
    private Connection api() {
        if (api == null) {
            throw withoutApi();
        }
        return api;
    }

    private CallFailed withoutApi() {
        return new CallFailed(
                CallFailure.Kind.REFUSED,
                Reason.Code.REFUSED,
                "The gateway and salt-ssh need salt-api beside the engine. Set " + prefix + ".url.");
    }

    Runners runners() {
        return runners;
    }

    BusListener.Choice streamChoice() {
        return listener.choice();
    }

    /** Blocks. Returns salt-api's answer to one call. */
    JsonNode publishNow(Map<String, ?> lowstate, String fun) {
        return main.client()
                .call(
                        main.client().request(lowstate, () -> true),
                        null,
                        fun,
                        body -> Optional.of(SaltJson.JSON.readTree(body).at("/return/0")));
    }

    String pathPrefix() {
        return forGateway().address.replaceFirst("^https?://[^/]*", "");
    }

    HttpClient direct() {
        return forGateway().direct();
    }

    private SaltHttp forGateway() {
        if (api == null) {
            throw new SetupException("The gateway needs salt-api beside the engine. Set " + prefix + ".url.");
        }
        return api.http();
    }

    Optional<String> publisherOf(Jid jid) {
        return runners.publisherOf(jid);
    }

    @Override
    public Runnable listen(@Nullable String cursor, Consumer<BusEvent> events) {
        return engine != null ? engine.listen(cursor, events) : listener.listen(events);
    }

    @Override
    public void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        inBackground(
                () -> engine != null && publish.as() == null
                        ? engine.publish(publish, lowstate(publish), permit, SaltApiMaster::accepted)
                        : api().client()
                                .call(
                                        api().client().request(lowstate(publish), permit),
                                        publish.as(),
                                        publish.call().toString(),
                                        SaltApiMaster::accepted),
                failure -> failure,
                reply);
    }

    private static Map<String, Object> lowstate(Publish publish) {
        var call = new LinkedHashMap<String, Object>(publish.options());
        call.putAll(publish.call().lowstateFor(publish.target()));
        call.put("jid", publish.jid().value());
        return call;
    }

    private static Optional<PublishResult> accepted(InputStream body) {
        JsonNode reply = SaltJson.JSON.readTree(body).at("/return/0");
        if (reply.isObject() && reply.isEmpty()) {
            return Optional.of(new PublishResult.Accepted(List.of(), false));
        }
        JsonNode minions = reply.path("minions");
        if (!minions.isArray()) {
            return Optional.empty();
        }
        List<MinionId> names = minions.valueStream()
                .map(minion -> minion.asString(""))
                .filter(MinionId::isValid)
                .map(MinionId::new)
                .toList();
        return Optional.of(new PublishResult.Accepted(names, true));
    }

    @Override
    public void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply) {
        inBackground(() -> callHostsNow(call, permit), failure -> failure, reply);
    }

    /** Blocks. */
    HostResult callHostsNow(HostCall call, BooleanSupplier permit) {
        if (ssh == null) {
            throw withoutApi();
        }
        return ssh.call(call, permit);
    }

    @Override
    public void readCache(CacheRead read, Consumer<CacheResult> reply) {
        inBackground(() -> runners.read(read), failure -> failure, reply);
    }

    @Override
    public void announce(Announcement announcement, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply) {
        Supplier<Optional<CallFailure>> send = () -> {
            runners.send(announcement.tag(), announcement.data(), permit);
            return Optional.empty();
        };
        inBackground(send, Optional::of, reply);
    }

    private <T> void inBackground(Supplier<T> call, Function<CallFailure, T> ifFailed, Consumer<T> reply) {
        threads.execute(() -> {
            T result;
            try {
                result = call.get();
            } catch (CallFailed e) {
                result = ifFailed.apply(e.failure());
            } catch (RuntimeException e) {
                log.error("A call to master {} failed unexpectedly.", name, Redacted.of(e));
                result = ifFailed.apply(new CallFailure(
                        CallFailure.Kind.ERROR,
                        Reason.Code.INTERNAL_ERROR.because("A call failed; see the service's log.")));
            }
            reply.accept(result);
        });
    }
}
