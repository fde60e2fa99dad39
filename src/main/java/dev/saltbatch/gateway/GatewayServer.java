package dev.saltbatch.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.SetupException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The gateway's own listener. It has no sign-in of its own: salt-api judges every caller. */
@Component
@ConditionalOnProperty("saltbatch.gateway.port")
class GatewayServer implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(GatewayServer.class);

    private final HttpServer http;
    private volatile @Nullable DisposableServer server;

    GatewayServer(GatewaySettings settings, Environment environment, SslBundles bundles, Router router) {
        HttpServer plain = HttpServer.create()
                .host(requireNonNullElse(settings.address(), environment.getRequiredProperty("server.address")))
                .port(requireNonNull(settings.port()))
                .httpRequestDecoder(decoder -> decoder.maxHeaderSize(65_536))
                .handle(router::route);
        String bundle = settings.sslBundle();
        this.http = bundle == null ? plain : plain.secure(tls -> tls.sslContext(contextOf(bundles.getBundle(bundle))));
    }

    private static SslContext contextOf(SslBundle bundle) {
        try {
            return SslContextBuilder.forServer(bundle.getManagers().getKeyManagerFactory())
                    .build();
        } catch (SSLException e) {
            throw new SetupException("saltbatch.gateway.ssl-bundle cannot be used: " + e.getMessage());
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
            bound.disposeNow();
        }
    }

    @Override
    public boolean isRunning() {
        return server != null;
    }
}
