package dev.saltbatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The service on a real primary and its synchronous standby, named as in the manual. The two change places while a batch runs. */
public final class Switchover implements AutoCloseable {
    private static final int MINIONS = 40;

    /** What becomes of the old primary. */
    public enum Way {
        STOPPED_AND_BACK_AS_A_STANDBY,
        READ_ONLY_WITH_ITS_CONNECTIONS
    }

    private record Server(Path bin, Path data, int port) {
        /** PostgreSQL refuses to run as root, and in a user namespace root is nobody. */
        void run(String program, String arguments) {
            String prefix = System.getProperty("user.name").equals("root") ? "unshare -U " : "";
            Shell.check(
                    "sh",
                    "-c",
                    prefix + bin.resolve(program) + " -D " + data + " " + arguments + " </dev/null >/dev/null");
        }

        void start() {
            run("pg_ctl", "-l " + data + ".log -o '-p " + port + " -h 127.0.0.1 -k \"\" -F' start");
        }

        void stop() {
            if (Files.exists(data.resolve("postmaster.pid"))) {
                run("pg_ctl", "-m fast stop");
            }
        }

        void follow(Server primary) {
            run("pg_basebackup", "-N -R -c fast -h 127.0.0.1 -U postgres -p " + primary.port);
            start();
        }

        void sql(String statement) {
            Shell.check(bin.resolve("psql"), "-h", "127.0.0.1", "-p", port, "-U", "postgres", "-c", statement);
        }

        void set(String setting) {
            sql("ALTER SYSTEM SET " + setting);
            sql("SELECT pg_reload_conf()");
        }
    }

    private final Server first;
    private final Server second;
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final SimulatedSaltApi salt = new SimulatedSaltApi(
            IntStream.range(0, MINIONS).mapToObj(n -> "m" + n).toList());
    private final ServiceProcess service;

    public Switchover(Path bin) {
        Path folder = Scratch.folder();
        first = new Server(bin, folder.resolve("first"), Scratch.port());
        second = new Server(bin, folder.resolve("second"), Scratch.port());
        Scratch.closeAtExit(first::stop);
        Scratch.closeAtExit(second::stop);
        first.run("initdb", "-N -U postgres -E UTF8");
        first.start();
        first.sql("CREATE DATABASE saltbatch");
        second.follow(first);
        first.set("synchronous_standby_names = '*'");
        Object url = Json.yaml(Manual.filledIn(
                        Manual.block("docs/reference/settings.md", "yaml", "db2:5432"),
                        "db1:5432",
                        "127.0.0.1:" + first.port,
                        "db2:5432",
                        "127.0.0.1:" + second.port))
                .get("spring.datasource.url");
        salt.with(master -> master.work = (job, minion) -> {
            started.add(minion.toString());
            return SimulatedMaster.Work.taking(300, "ok", 0);
        });
        service = new ServiceProcess(Json.merged(
                        salt.settings("default"), new TestDatabase(url.toString(), "postgres", "unused").settings()))
                .start();
    }

    /** Returns the time from the promotion until further minions start. Fails unless each minion runs once, and the batch succeeds. */
    public Duration during(Way way) {
        Api api = service.api();
        String jid = api.submit("tgt: '*', fun: 'a.b', batch: 2, batch_delay: 0");
        Patience.until(() -> started.size() >= 4);
        if (way == Way.READ_ONLY_WITH_ITS_CONNECTIONS) {
            first.set("default_transaction_read_only = on");
        } else {
            first.stop();
            Scratch.write(first.data.resolve("standby.signal"), "");
            first.start();
        }
        Patience.until(() -> api.post(Api.BATCHES, Json.fields("tgt: 'none', fun: 'a.b', batch: 1"))
                        .status()
                == 503);
        int before = started.size();
        second.run("pg_ctl", "promote");
        long promotedAt = System.nanoTime();
        Patience.until(() -> started.size() > before + 2); // one publish may have been on its way
        Duration gap = Duration.ofNanos(System.nanoTime() - promotedAt);

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(started).hasSize(MINIONS).doesNotHaveDuplicates();
        return gap;
    }

    @Override
    public void close() {
        service.close();
        salt.close();
        first.stop();
        second.stop();
    }
}
