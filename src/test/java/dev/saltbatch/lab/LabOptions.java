package dev.saltbatch.lab;

import dev.saltbatch.fleet.SimulatedMaster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** How a {@link Lab} is set up. Unless told otherwise, salt-api speaks TLS itself; {@code -Dengine=true} adds the engine. */
public final class LabOptions {
    /** What the service connects to. */
    public enum Front {
        OWN_TLS,
        TLS_PROXY,
        PLAIN,
        /** Beside it, salt-api speaks TLS itself. */
        ENGINE
    }

    String version = Venv.SALT_VERSION;
    public Front front = Boolean.getBoolean("engine") ? Front.ENGINE : Front.OWN_TLS;
    int sshHosts;
    boolean syndic;

    /** None for one master. */
    SimulatedMaster.Layout pair;

    int ghosts;
    int deadKeys = 1;
    final int minions;
    public final Map<String, Map<String, Object>> settings = new HashMap<>();

    private LabOptions(int minions) {
        this.minions = minions;
    }

    public static LabOptions minions(int count) {
        return new LabOptions(count);
    }

    public LabOptions ghosts(int count) {
        ghosts = count;
        return this;
    }

    /** They are named gone-00 and so on. */
    public LabOptions deadKeys(int count) {
        deadKeys = count;
        return this;
    }

    public LabOptions salt(String version) {
        this.version = version;
        return this;
    }

    public LabOptions front(Front front) {
        this.front = front;
        return this;
    }

    /** A second master of the same minions, with {@code master2} and {@code api2}. None for no second one. */
    public LabOptions pair(SimulatedMaster.Layout layout) {
        pair = layout;
        return this;
    }

    /** A killed master of a pair can be started again. In a cluster of two, one of 3008.4 often waits for ever for an election. */
    public LabOptions pairThatRestarts(SimulatedMaster.Layout layout) {
        return (layout == SimulatedMaster.Layout.CLUSTER ? salt("3007.16") : this).pair(layout);
    }

    public LabOptions behindSyndic() {
        syndic = true;
        return this;
    }

    /** Adds settings for {@code master}, {@code api}, {@code users}, {@code minions} or one minion. */
    public LabOptions set(String who, String fields) {
        return set(who, Json.fields(fields));
    }

    public LabOptions set(String who, Map<String, ?> fields) {
        settings.computeIfAbsent(who, key -> new HashMap<>()).putAll(fields);
        return this;
    }

    /** Adds the user {@code least}, with the manual's least rights and the given functions as its jobs. */
    public LabOptions withLeastRights(Object... jobs) {
        Map<String, Map<String, Map<String, List<Object>>>> config =
                new Yaml().load(Manual.block("docs/guides/prepare-a-master.md", "yaml", "saltutil.term_job"));
        var rights = new ArrayList<>(config.get("external_auth").get("file").get("saltbatch"));
        rights.addAll(List.of(jobs));
        return set("users", Map.of("least", rights));
    }

    /** Puts the modules in {@code machine} in the place of Salt's own, so that minions can be sent a reboot, an upgrade or a reload. */
    public LabOptions withStandInMachines() {
        return set(
                "minions",
                Map.of(
                        "module_dirs",
                                List.of(
                                        Lab.SOURCE.resolve("machine").toString(),
                                        Lab.SOURCE.resolve("modules").toString()),
                        "disable_modules",
                                List.of(
                                        "aptpkg",
                                        "yumpkg",
                                        "zypperpkg",
                                        "pacmanpkg",
                                        "systemd_service",
                                        "debian_service",
                                        "rh_service",
                                        "upstart_service",
                                        "linux_service")));
    }

    /** Keeps the master's job cache in a real PostgreSQL, through Salt's {@code postgres} returner. */
    public LabOptions withSqlJobCache() {
        TestDatabase cache = TestDatabase.create();
        cache.jdbc().sql("""
                CREATE TABLE jids (jid text PRIMARY KEY, load text);
                CREATE TABLE salt_returns (fun text, jid text, return text, full_ret text, id text, success text)
                """).update();
        return set(
                "master",
                Map.of(
                        "master_job_cache", "postgres",
                        "returner.postgres.host", "127.0.0.1",
                        "returner.postgres.port", cache.port(),
                        "returner.postgres.user", cache.username(),
                        "returner.postgres.passwd", cache.password(),
                        "returner.postgres.db", cache.url().replaceAll(".*/", "")));
    }

    public Lab start() {
        return new Lab(this);
    }

    /** They are named ssh-00 and so on, beside four broken ones named bad-*. */
    public LabOptions sshHosts(int count) {
        sshHosts = count;
        return this;
    }
}
