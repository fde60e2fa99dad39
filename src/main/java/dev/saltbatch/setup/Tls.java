package dev.saltbatch.setup;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import reactor.netty.http.client.HttpClient;

/** TLS for Netty, from Spring's SSL bundles. */
public final class Tls {
    private Tls() {}

    /** The bundle that {@code setting} names, if it names one. */
    public static @Nullable SslBundle bundle(SslBundles bundles, String setting, @Nullable String name) {
        if (name != null && !bundles.getBundleNames().contains(name)) {
            throw new SetupException(setting + ": there is no SSL bundle \"" + name
                    + "\". Set one up under spring.ssl.bundle.pem." + name + ".");
        }
        return name == null ? null : bundles.getBundle(name);
    }

    /** For an https address, the client with the bundle's CAs, or with none given, the JVM's. Either way the host's name is verified. */
    public static HttpClient trusting(HttpClient client, String address, @Nullable SslBundle bundle) {
        if (bundle == null || !address.startsWith("https:")) {
            return client;
        }
        SslContext context = build(SslContextBuilder.forClient()
                .trustManager(bundle.getManagers().getTrustManagerFactory())
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .endpointIdentificationAlgorithm("HTTPS"));
        return client.secure(tls -> tls.sslContext(context));
    }

    public static SslContext serving(SslBundle bundle) {
        return build(SslContextBuilder.forServer(bundle.getManagers().getKeyManagerFactory()));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new SetupException("An SSL bundle under spring.ssl.bundle cannot be used: " + e.getMessage());
        }
    }
}
