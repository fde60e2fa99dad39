package dev.saltbatch.pool;

import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Tools;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Three real etcd members on loopback, and a client that writes all the time. */
final class EtcdCluster implements AutoCloseable {

    final Path bin = Tools.orSkip(Tools::kubernetes);
    final LabServices services = new LabServices();
    final AtomicInteger written = new AtomicInteger();

    /** Writes that no member took, while fewer than two were up. One that meets an election is tried again, as clients do. */
    final AtomicInteger lostForWantOfQuorum = new AtomicInteger();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicBoolean done = new AtomicBoolean();
    private final Thread client = new Thread(this::keepWriting);

    EtcdCluster() {
        Map<String, String> peers = LabServices.MEMBERS.stream()
                .collect(Collectors.toMap(name -> name, name -> "http://127.0.0.1:" + Scratch.port()));
        String all = peers.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
        peers.forEach((member, peer) -> services.define(
                member,
                """
                cd %s
                [ -f pid ] && exit
                setsid %s/etcd --name %s --data-dir data --listen-client-urls %s --advertise-client-urls %4$s --listen-peer-urls %s \\
                    --initial-advertise-peer-urls %5$s --initial-cluster %s --unsafe-no-fsync </dev/null >>log 2>&1 &
                echo $! > pid
                """.formatted(services.folder.resolve(member), bin, member, url(member), peer, all),
                """
                cd %s
                [ -f pid ] || exit 0
                kill $(cat pid)
                while grep -qs etcd /proc/$(cat pid)/cmdline; do sleep 0.05; done
                rm pid
                """.formatted(services.folder.resolve(member))));
        LabServices.MEMBERS.forEach(member -> services.run("start", member));
        awaitAll();
        client.start();
    }

    private String url(String member) {
        return "http://127.0.0.1:" + services.ports.get(member);
    }

    void awaitAll() {
        Patience.until(() -> LabServices.MEMBERS.stream().allMatch(this::takesAWrite));
    }

    private boolean takesAWrite(String member) {
        var put = HttpRequest.newBuilder(URI.create(url(member) + "/v3/kv/put"))
                .timeout(Duration.ofMillis(500))
                .POST(HttpRequest.BodyPublishers.ofString("{\"key\": \"aw==\", \"value\": \"dg==\"}"));
        return http.sendAsync(put.build(), HttpResponse.BodyHandlers.discarding())
                .handle((answer, error) -> error == null && answer.statusCode() == 200)
                .join();
    }

    private long countUp() {
        return LabServices.MEMBERS.stream()
                .filter(member -> Files.exists(services.folder.resolve(member + "/pid")))
                .count();
    }

    private void keepWriting() {
        while (!done.get()) {
            long upBefore = countUp();
            if (LabServices.MEMBERS.stream().anyMatch(this::takesAWrite)) {
                written.incrementAndGet();
            } else if (Math.min(upBefore, countUp()) < 2) {
                lostForWantOfQuorum.incrementAndGet();
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    /** Returns once the client has written again. */
    void awaitWrites() {
        int before = written.get();
        Patience.until(() -> written.get() > before + 10);
    }

    @Override
    public void close() {
        done.set(true);
        Patience.until(() -> !client.isAlive());
        services.close();
    }
}
