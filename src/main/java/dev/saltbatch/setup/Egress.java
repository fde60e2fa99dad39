package dev.saltbatch.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import reactor.netty.http.client.HttpClient;
import reactor.netty.transport.ProxyProvider;

/** The way out to monitors, webhooks' receivers and the OIDC issuer: through the proxy that the JVM's settings give for the address. */
public final class Egress {
    private Egress() {}

    public static ClientHttpConnector connector(HttpClient client) {
        return (method, address, request) ->
                new ReactorClientHttpConnector(to(address, client)).connect(method, address, request);
    }

    /** The client must keep no connections, since it may be sent another way for its next address. */
    public static HttpClient to(URI address, HttpClient client) {
        Proxy proxy = ProxySelector.getDefault().select(address).get(0);
        if (!(proxy.address() instanceof InetSocketAddress through)) {
            return client;
        }
        boolean socks = proxy.type() == Proxy.Type.SOCKS;
        String prefix = socks ? "java.net.socks." : address.getScheme() + ".proxy";
        String user = System.getProperty(prefix + (socks ? "username" : "User"), "");
        String password = System.getProperty(prefix + (socks ? "password" : "Password"), "");
        HttpClient unresolved = client.resolver(NoopAddressResolverGroup.INSTANCE); // only the proxy may know the name
        if (!socks && address.getScheme().equals("http")) {
            var forwarding = new Forwarding(through, "http://" + address.getRawAuthority(), user, password);
            return unresolved.doOnChannelInit(
                    (observer, channel, remote) -> channel.pipeline().addLast(forwarding.handler()));
        }
        return unresolved.proxy(spec -> {
            ProxyProvider.Builder way = spec.type(socks ? ProxyProvider.Proxy.SOCKS5 : ProxyProvider.Proxy.HTTP)
                    .host(through.getHostString())
                    .port(through.getPort());
            if (!user.isEmpty()) {
                way.username(user).password(name -> password);
            }
        });
    }

    /** Netty only tunnels, and most proxies allow that to port 443 alone. So a plain request is handed to the proxy, as the JVM would. */
    private record Forwarding(InetSocketAddress proxy, String origin, String user, String password) {
        ChannelOutboundHandlerAdapter handler() {
            return new ChannelOutboundHandlerAdapter() {
                @Override
                public void connect(
                        ChannelHandlerContext context,
                        SocketAddress remote,
                        SocketAddress local,
                        ChannelPromise promise)
                        throws Exception {
                    super.connect(
                            context, new InetSocketAddress(proxy.getHostString(), proxy.getPort()), local, promise);
                }

                @Override
                public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
                        throws Exception {
                    if (message instanceof HttpRequest request) {
                        request.setUri(origin + request.uri());
                        if (!user.isEmpty()) {
                            request.headers()
                                    .set(
                                            HttpHeaders.PROXY_AUTHORIZATION,
                                            "Basic " + HttpHeaders.encodeBasicAuth(user, password, UTF_8));
                        }
                    }
                    super.write(context, message, promise);
                }
            };
        }
    }
}
