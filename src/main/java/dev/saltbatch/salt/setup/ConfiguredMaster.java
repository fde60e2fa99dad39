package dev.saltbatch.salt.setup;

import static dev.saltbatch.setup.FractionalSeconds.positive;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.EventSource;
import dev.saltbatch.salt.HostCaller;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Publisher;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.api.ApiPublisher;
import dev.saltbatch.salt.api.BusListener;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.Peer;
import dev.saltbatch.salt.api.Runners;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SaltHttp;
import dev.saltbatch.salt.engine.Engine;
import dev.saltbatch.salt.engine.EngineEvents;
import dev.saltbatch.salt.engine.EnginePublisher;
import dev.saltbatch.salt.ssh.SshCalls;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.setup.Tls;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** A stock Salt master behind {@code rest_cherrypy}, the engine, or both. Its settings say which fills each port. */
final class ConfiguredMaster {
    final String prefix;
    final MasterSettings settings;
    final SaltMaster ports;

    /** The engine if there is one, or else salt-api. */
    final SaltClient main;

    final @Nullable SaltClient api;
    final Runners runners;
    private final @Nullable SshCalls ssh;

    ConfiguredMaster(String name, MasterSettings settings, SslBundles bundles, InstantSource clock, JidSource jids) {
        this.prefix = "saltbatch.masters." + name;
        this.settings = settings;
        SslBundle bundle = Tls.bundle(bundles, prefix + ".ssl-bundle", settings.sslBundle());
        Duration timeout = positive(prefix + ".request-timeout", settings.requestTimeout(), Duration.ofSeconds(30));
        var factory = new CustomizableThreadFactory("salt-" + name + "-");
        factory.setDaemon(true);
        Executor threads = Executors.newCachedThreadPool(factory);
        Function<Peer, SaltClient> clientOf = peer ->
                new SaltClient(new SaltHttp(peer, bundle), settings.credentials(prefix), timeout, clock, threads);
        String address = settings.address(prefix);
        String engineAddress = settings.engineAddress(prefix);
        this.api = address == null ? null : clientOf.apply(new Peer(name, address));
        this.main = engineAddress == null ? requireNonNull(api) : clientOf.apply(new Engine(name, engineAddress));

        MasterProfile profile = settings.profile(prefix);
        Duration deafAfter = positive(prefix + ".deaf-after", settings.deafAfter(), Duration.ofSeconds(5));
        this.runners = new Runners(main);
        this.ssh = api == null ? null : new SshCalls(api, profile.ssh().maxCalls());
        EventSource events = hasEngine() ? new EngineEvents(main) : new BusListener(main, settings.stream());
        HostCaller hosts = ssh != null
                ? ssh
                : (call, permit, reply) -> reply.accept(withoutApi().failure());
        Duration spacing = settings.publishSpacing(prefix);
        this.ports =
                new SaltMaster(name, profile, spacing, deafAfter, publisher(jids), events, runners, hosts, runners);
    }

    boolean hasEngine() {
        return main.http.peer instanceof Engine;
    }

    /** Only salt-api publishes with a caller's credentials. */
    private Publisher publisher(JidSource jids) {
        Publisher forCallers = api != null
                ? new ApiPublisher(api, jids)
                : (publish, permit, reply) -> reply.accept(withoutApi().failure());
        Publisher own = hasEngine() ? new EnginePublisher(main, jids) : forCallers;
        return (publish, permit, reply) -> (publish.as() == null ? own : forCallers).publish(publish, permit, reply);
    }

    private CallFailed withoutApi() {
        return CallFailed.refused("The gateway and salt-ssh need salt-api beside the engine. Set " + prefix + ".url.");
    }

    /** Blocks. Returns the JID, or an empty text if no minion matches. */
    String publishNow(Call call, Target target) {
        return main.call(call.lowstateFor(target), call.toString()).path("jid").asString("");
    }

    /** Blocks. */
    HostResult callHostsNow(HostCall call) {
        if (ssh == null) {
            throw withoutApi();
        }
        return ssh.call(call, () -> true);
    }

    SaltHttp forGateway() {
        if (api == null) {
            throw new SetupException("The gateway needs salt-api beside the engine. Set " + prefix + ".url.");
        }
        return api.http;
    }
}
