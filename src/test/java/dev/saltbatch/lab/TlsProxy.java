package dev.saltbatch.lab;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real nginx in front of a salt-api, with the manual's configuration. */
final class TlsProxy {
    private TlsProxy() {}

    static Daemon start(int port, int saltApiPort) {
        Path nginx = Tools.orSkip(Tools::nginx);
        Path folder = Scratch.folder();
        String server = Manual.filledIn(
                Manual.block("docs/masters.md", "nginx", "proxy_pass"),
                "listen 8000",
                "listen 127.0.0.1:" + port,
                "127.0.0.1:8001",
                "127.0.0.1:" + saltApiPort,
                "/etc/pki/tls/certs/salt-api.crt",
                Certificate.loopback().pem(),
                "/etc/pki/tls/private/salt-api.key",
                Certificate.loopback().keyFile());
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
