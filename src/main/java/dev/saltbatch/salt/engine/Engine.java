package dev.saltbatch.salt.engine;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.ConnectionFault;
import dev.saltbatch.salt.api.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The engine as an endpoint: its protocol, and what to say when it cannot be used. */
public final class Engine extends Endpoint {
    public static final int PROTOCOL = 1;

    /** A return is in memory many times over while it is stored, so a small heap gets less than the engine's 64 MiB. */
    public static final int LARGEST_RETURN =
            (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 24);

    /** Its protocol, and what tells this start of it from every other. */
    private static final Pattern SERVER = Pattern.compile("saltbatch-engine/(\\d{1,9}) (\\w+)");

    public Engine(String master, String addressPrefix, String address) {
        super(master, addressPrefix, address);
    }

    /** A token is good for one run, so the last reply to a call names the run of a stream that has opened since. */
    static @Nullable String runIn(String server) {
        Matcher engine = SERVER.matcher(server);
        return engine.matches() ? engine.group(2) : null;
    }

    @Override
    public String name() {
        return "The engine";
    }

    @Override
    protected Map<String, ?> login(Map<String, String> credentials) {
        var login = new LinkedHashMap<String, Object>(credentials);
        login.put("protocol", PROTOCOL);
        return login;
    }

    @Override
    protected void checkLoginReply(String server, int status) {
        Matcher engine = SERVER.matcher(server);
        boolean isEngine = engine.matches();
        if (isEngine && (status == 426 || Integer.parseInt(engine.group(1)) != PROTOCOL)) {
            throw CallFailed.notSent("The engine speaks protocol " + engine.group(1) + ", and this service " + PROTOCOL
                    + ". Save the output of saltbatch engine on the master, and restart it.");
        }
        if (!isEngine && status < 500) {
            throw CallFailed.notSent(
                    "What answers at " + addressPrefix + ".engine-url is not the engine. Give the engine's own port.");
        }
    }

    @Override
    protected Map<String, ?> listJob(Jid jid, Set<MinionId> wanted) {
        List<String> minions = wanted.stream().map(MinionId::value).toList();
        return Map.of("jid", jid.value(), "minions", minions, "room", LARGEST_RETURN);
    }

    @Override
    protected String userLists() {
        return "external_auth on the master, and the engine's users";
    }

    @Override
    protected String adviceOnRefusedBody() {
        return "It takes calls of up to 32 MiB.";
    }

    @Override
    public String advice(ConnectionFault fault) {
        return switch (fault) {
            case UNTRUSTED ->
                "The engine's TLS certificate is not accepted. It must name the host in " + addressPrefix
                        + ".engine-url. For a private CA, set " + prefix + ".ssl-bundle.";
            case NO_TLS -> "The engine does not speak TLS on this port. Check " + addressPrefix + ".engine-url.";
            case TIMEOUT -> "The engine did not answer in time; the master may be down.";
            case UNKNOWN_HOST -> "The host in " + addressPrefix + ".engine-url does not resolve.";
            case REFUSED, OTHER ->
                "The engine cannot be reached. Check that the master runs, that its log has no error of the saltbatch engine, and "
                        + addressPrefix
                        + ".engine-url. It does not start if the master's user cannot read its ssl_key and ssl_crt, or if a file in master.d"
                        + " has replaced the engines of /etc/salt/master.";
        };
    }
}
