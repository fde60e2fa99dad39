package dev.saltbatch.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.request.RequestBodies;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.setup.Tls;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The gateway's own listener. It has no sign-in of its own: salt-api judges every caller. */
@Component
@ConditionalOnProperty("saltbatch.gateway.port")
class GatewayServer implements SmartLifecycle {
    private static final Duration LAST_CALLS = Duration.ofSeconds(3);
    private static final Logger log = LoggerFactory.getLogger(GatewayServer.class);

    private final HttpServer http;
    private volatile @Nullable DisposableServer server;

    GatewayServer(GatewaySettings settings, Environment environment, SslBundles bundles, Router router) {
        HttpServer plain = RequestBodies.closingStalledClients(HttpServer.create())
                .host(requireNonNullElse(settings.address(), environment.getRequiredProperty("server.address")))
                .port(requireNonNull(settings.port()))
                .httpRequestDecoder(decoder -> decoder.maxHeaderSize(65_536))
                .channelGroup(
                        new DefaultChannelGroup(GlobalEventExecutor.INSTANCE)) // so that stopping waits for open calls
                .handle(router::route);
        SslContext context = tlsOf(settings, bundles);
        this.http = context == null ? plain : plain.secure(tls -> tls.sslContext(context));
    }

    /** None for plain HTTP. Throws {@link SetupException}. */
    static @Nullable SslContext tlsOf(GatewaySettings settings, SslBundles bundles) {
        SslBundle bundle = Tls.bundle(bundles, "saltbatch.gateway.ssl-bundle", settings.sslBundle());
        try {
            return bundle == null ? null : Tls.serving(bundle);
        } catch (IllegalStateException | UncheckedIOException e) {
            throw new SetupException(
                    "saltbatch.gateway.ssl-bundle: the service's user cannot use its certificate or its key. "
                            + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }

    @Override
    public void start() {
        DisposableServer bound = http.bindNow();
        server = bound;
        log.info("The salt-api gateway listens on {}:{}.", bound.host(), bound.port());
    }

    @Override
    public void stop() {
        DisposableServer bound = server;
        server = null;
        if (bound != null) {
            try {
                bound.disposeNow(LAST_CALLS);
            } catch (IllegalStateException stillOpen) {
                log.info("Closing the gateway's open streams and calls; their batches go on.");
            }
        }
    }

    @Override
    public boolean isRunning() {
        return server != null;
    }

    /** Stops with the web server, after the shutdown delay. */
    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 1024;
    }
}
