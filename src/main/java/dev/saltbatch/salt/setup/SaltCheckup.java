package dev.saltbatch.salt.setup;

import dev.saltbatch.salt.JidSource;
import dev.saltbatch.setup.Findings;
import dev.saltbatch.setup.ServiceSettings;
import dev.saltbatch.setup.SetupException;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** The masters' part of {@code saltbatch doctor}: each peer by itself, and then who serves which minions. */
public final class SaltCheckup {
    private SaltCheckup() {}

    /** Checks each master in the settings, and pings the glob {@code target}. Returns whether there is any. */
    public static boolean examine(
            Environment environment,
            SslBundles bundles,
            InstantSource clock,
            String target,
            Function<String, Findings> about) {
        Map<String, MasterSettings> masters = mastersIn(environment);
        var fleets = new LinkedHashMap<String, List<Fleet>>();
        masters.forEach((name, settings) -> {
            Findings findings = about.apply("master " + name);
            try {
                List<ConfiguredPeer> peers = ConfiguredMaster.of(name, settings, bundles, clock, new JidSource(clock))
                        .peers();
                List<Fleet> own = peers.stream()
                        .flatMap(peer -> MasterCheckup.run(
                                peer,
                                peers.size() == 1
                                        ? findings
                                        : about.apply("master " + name + ", peer " + peer.ports.name()),
                                target,
                                peers.size() > 1 || masters.size() > 1)
                                .stream())
                        .toList();
                new FleetCheckup(findings).comparePeers(own);
                fleets.forEach((earlier, its) -> new FleetCheckup(findings).compareMasters(earlier, its, name, own));
                fleets.put(name, own);
            } catch (SetupException e) {
                findings.fault("settings", e.getMessage());
            }
        });
        return !masters.isEmpty();
    }

    private static Map<String, MasterSettings> mastersIn(Environment environment) {
        return new TreeMap<>(ServiceSettings.bind(environment, "saltbatch", SaltConfiguration.Settings.class)
                .masters());
    }
}
