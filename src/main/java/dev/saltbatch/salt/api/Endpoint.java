package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import java.util.Map;
import java.util.Set;

/** What answers at an address: salt-api, unless a subclass says otherwise. */
public class Endpoint {
    public final String master;

    /** Of the master's settings. */
    public final String prefix;

    /** Of the settings that hold its address: the master's, or those of one of its peers. */
    public final String addressPrefix;

    public final String address;

    public Endpoint(String master, String addressPrefix, String address) {
        this.addressPrefix = addressPrefix;
        this.master = master;
        this.prefix = "saltbatch.masters." + master;
        this.address = address;
    }

    /** To begin a sentence with. */
    public String name() {
        return "salt-api";
    }

    protected Map<String, ?> login(Map<String, String> credentials) {
        return credentials;
    }

    /** Throws {@link CallFailed} if the login was answered by something that cannot be used. */
    protected void checkLoginReply(String server, int status) {}

    /** The arguments of the runner that reads the job cache. */
    protected Map<String, ?> listJob(Jid jid, Set<MinionId> wanted) {
        return Map.of("jid", jid.value());
    }

    /** Where a user must be named to log in. */
    protected String userLists() {
        return "external_auth on the master";
    }

    protected String adviceOnRefusedBody() {
        return "See its log, and check max_request_body_size and authorized_ips under rest_cherrypy.";
    }

    public String advice(ConnectionFault fault) {
        return switch (fault) {
            case UNTRUSTED ->
                "salt-api's TLS certificate is not accepted. It must name the host in " + addressPrefix
                        + ".url. For a private CA, set " + prefix
                        + ".ssl-bundle=salt and spring.ssl.bundle.pem.salt.truststore.certificate=file:/path/to/ca.pem";
            case NO_TLS ->
                "salt-api does not speak TLS on this port. If it is the port under rest_cherrypy, set ssl_crt and ssl_key there, or use http:// in "
                        + addressPrefix + ".url.";
            case TIMEOUT -> "salt-api did not answer in time; the master may be down.";
            case REFUSED ->
                "salt-api takes no connection. Check that it runs, and " + addressPrefix
                        + ".url. It does not start if the master's user, salt in the packages, cannot read its ssl_key and ssl_crt.";
            case UNKNOWN_HOST -> "The host in " + addressPrefix + ".url does not resolve.";
            case OTHER ->
                "The connection to salt-api broke off. salt-api may have stopped; if it has never answered, check "
                        + addressPrefix + ".url, and whether it needs https.";
        };
    }
}
