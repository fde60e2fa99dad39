package dev.saltbatch.pool;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** Stands in for systemd on lab minions. Each minion has a folder with the scripts {@code start} and {@code stop} of its one service. */
final class LabServices implements AutoCloseable {

    static final List<String> MEMBERS = List.of("web-00", "db-01", "web-02");

    final Path folder = Scratch.folder();
    final Map<String, Integer> ports = MEMBERS.stream().collect(Collectors.toMap(name -> name, name -> Scratch.port()));

    LabServices() {
        Scratch.closeAtExit(this);
    }

    void define(String member, String start, String stop) {
        Scratch.write(folder.resolve(member + "/port"), ports.get(member).toString());
        Scratch.write(folder.resolve(member + "/start"), start);
        Scratch.write(folder.resolve(member + "/stop"), stop);
    }

    void run(String verb, String member) {
        Shell.check("sh", folder.resolve(member + "/" + verb));
    }

    /** For a command on a minion. */
    String ownPort() {
        return "$(cat " + folder + "/$LAB_NAME/port)";
    }

    /** A request of the guide, for the lab's minions. Its upgrade is a job that writes to the ledger. */
    Map<String, Object> request(String name, String target, String upgrade) {
        String block = Manual.block(ClustersIT.GUIDE, "yaml", "name: " + name);
        return Json.yaml(Manual.filledIn(block, target, "'[wd]*'", "fun: pkg.upgrade", upgrade)
                .replaceAll(
                        "systemctl (start|stop) \\w+",
                        Matcher.quoteReplacement("sh " + folder + "/$LAB_NAME/") + "$1"));
    }

    @Override
    public void close() {
        MEMBERS.forEach(member -> Shell.run(Map.of(), "sh", folder.resolve(member + "/stop")));
    }
}
