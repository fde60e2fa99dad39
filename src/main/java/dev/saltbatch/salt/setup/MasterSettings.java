package dev.saltbatch.salt.setup;

import static dev.saltbatch.setup.FractionalSeconds.positive;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.salt.api.BusListener;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** One entry of {@code saltbatch.masters}. The settings page of the manual explains each. */
record MasterSettings(
        @Nullable String url,
        @Nullable String engineUrl,
        @DefaultValue List<Addresses> peers,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("pam") String eauth,
        @Nullable String sslBundle,
        @DefaultValue("auto") BusListener.StreamKind stream,
        boolean syndic,
        @Nullable Integer maxRunning,
        @Nullable Double maxPublishesPerSecond,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration deliveryGrace,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration timeout,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration gatherJobTimeout,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration lostAfter,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration requestTimeout,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration deafAfter,
        @Nullable Integer maxSshCalls,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration sshTimeout,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration sshPingTimeout) {

    MasterProfile profile(String prefix) {
        if (maxRunning != null && maxRunning < 1) {
            throw new SetupException(
                    prefix + ".max-running: " + maxRunning + " would never start a minion. Give 1 or more.");
        }
        if (maxSshCalls != null && maxSshCalls < 1) {
            throw new SetupException(
                    prefix + ".max-ssh-calls: " + maxSshCalls + " would never call a host. Give 1 or more.");
        }
        MasterProfile usual = MasterProfile.USUAL;
        MasterProfile.SshLimits usualSsh = usual.ssh();
        var ssh = new MasterProfile.SshLimits(
                requireNonNullElse(maxSshCalls, usualSsh.maxCalls()),
                positive(prefix + ".ssh-timeout", sshTimeout, usualSsh.timeout()),
                positive(prefix + ".ssh-ping-timeout", sshPingTimeout, usualSsh.pingTimeout()));
        return new MasterProfile(
                syndic,
                positive(prefix + ".delivery-grace", deliveryGrace, usual.deliveryGrace()),
                positive(prefix + ".timeout", timeout, usual.timeout()),
                positive(prefix + ".gather-job-timeout", gatherJobTimeout, usual.gatherJobTimeout()),
                positive(prefix + ".lost-after", lostAfter, usual.lostAfter()),
                hasEngines(prefix) ? Duration.ZERO : usual.batchDelay(),
                requireNonNullElse(maxRunning, usual.maxRunning()),
                ssh);
    }

    private boolean hasEngines(String prefix) {
        return addresses(prefix).values().stream().allMatch(peer -> peer.engineUrl() != null);
    }

    Duration publishSpacing(String prefix) {
        if (maxPublishesPerSecond != null && !(maxPublishesPerSecond >= 0.1)) {
            throw new SetupException(prefix + ".max-publishes-per-second: " + maxPublishesPerSecond
                    + " is too few to run a batch. Give 0.1 or more.");
        }
        return maxPublishesPerSecond == null
                ? Duration.ZERO
                : Duration.ofNanos(Math.round(1e9 / maxPublishesPerSecond));
    }

    /** The master's own addresses, and then each peer's, under the prefix of their settings. */
    Map<String, Addresses> addresses(String prefix) {
        if (peers.size() >= Routes.MOST_PEERS) {
            throw new SetupException(
                    prefix + ".peers has " + peers.size() + " entries. Give at most " + (Routes.MOST_PEERS - 1) + ".");
        }
        var all = new LinkedHashMap<String, Addresses>(Map.of(prefix, new Addresses(url, engineUrl).checked(prefix)));
        for (Addresses peer : peers) {
            String own = prefix + ".peers[" + (all.size() - 1) + "]";
            Addresses checked = peer.checked(own);
            all.forEach((earlier, other) -> {
                if (other.overlaps(checked)) {
                    throw new SetupException(
                            own + " has the same address as " + earlier + ". Give each peer's own address, once.");
                }
            });
            all.put(own, checked);
        }
        return all;
    }

    Map<String, String> credentials(String prefix) {
        return Map.of(
                "username", required(prefix + ".username", username),
                "password", required(prefix + ".password", password),
                "eauth", eauth);
    }

    private static String required(String setting, @Nullable String value) {
        if (value == null || value.isBlank()) {
            throw new SetupException(setting + " is not set. Each master needs url, username and password.");
        }
        return value;
    }

    @Override
    public String toString() {
        return "the settings of a master";
    }
}
