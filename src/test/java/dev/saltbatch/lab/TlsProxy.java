package dev.saltbatch.lab;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real nginx in front of a salt-api or of the service, with the manual's configuration. */
public final class TlsProxy {
    private TlsProxy() {}

    public static Daemon start(int port, int saltApiPort) {
        return run(
                port,
                Manual.filledIn(
                        Manual.block("docs/guides/prepare-a-master.md", "nginx", "proxy_pass"),
                        "listen 8000",
                        "listen 127.0.0.1:" + port,
                        "127.0.0.1:8011",
                        "127.0.0.1:" + saltApiPort,
                        "/etc/salt/saltbatch/api.crt",
                        Certificate.loopback().pem(),
                        "/etc/salt/saltbatch/api.key",
                        Certificate.loopback().keyFile()));
    }

    public static Daemon beforeService(int port, int servicePort) {
        return run(
                port,
                Manual.filledIn(
                        Manual.block("docs/guides/serve-over-https.md", "nginx", "proxy_pass"),
                        "listen 443",
                        "listen 127.0.0.1:" + port,
                        "127.0.0.1:8080",
                        "127.0.0.1:" + servicePort,
                        "/etc/pki/tls/certs/saltbatch.crt",
                        Certificate.loopback().pem(),
                        "/etc/pki/tls/private/saltbatch.key",
                        Certificate.loopback().keyFile()));
    }

    private static Daemon run(int port, String server) {
        Path nginx = Tools.orSkip(Tools::nginx);
        Path folder = Scratch.folder();
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + kind + ";")
                .collect(Collectors.joining());
        Path config = Scratch.write(
                folder.resolve("nginx.conf"),
                "user root; daemon off; master_process off; pid pid; events {} http { access_log off; " + temporary
                        + server + "}");
        return new Daemon(nginx, "-p", folder, "-e", "stderr", "-c", config).await(() -> !Scratch.isFree(port));
    }
}
