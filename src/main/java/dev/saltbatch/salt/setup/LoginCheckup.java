package dev.saltbatch.salt.setup;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.ConnectionFault;
import dev.saltbatch.salt.api.Endpoint;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SaltHttp;
import dev.saltbatch.salt.engine.Engine;
import dev.saltbatch.setup.Findings;
import java.time.Duration;
import java.util.Map;

/** For {@code saltbatch doctor}: logs in, and names the cause if that fails. */
record LoginCheckup(MasterSettings settings, Findings report) {
    static final String REPLACED =
            " A file in master.d that sets external_auth replaces the whole of that key in /etc/salt/master.";

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    boolean logsIn(SaltClient client) {
        Endpoint endpoint = client.http.endpoint;
        boolean engine = endpoint instanceof Engine;
        try {
            client.login.token();
        } catch (CallFailed e) {
            explain(e, endpoint);
            return false;
        }
        if (endpoint.address.startsWith("https:")) {
            report.ok("TLS", engine ? "The engine's certificate is trusted." : "The certificate is trusted.");
        } else if (endpoint.address.matches("http://(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?")) {
            report.ok("TLS", "Not needed on loopback.");
        } else {
            String where = engine ? "for the engine" : "under rest_cherrypy";
            String remedy = "Set ssl_crt and ssl_key " + where + ", and https:// in " + urlSetting(endpoint) + ".";
            report.warning("TLS", "The password crosses the network in the clear. " + remedy);
        }
        report.ok("login", "Logged in as " + settings.username() + (engine ? " at the engine." : "."));
        return true;
    }

    private static String urlSetting(Endpoint endpoint) {
        return endpoint.addressPrefix + (endpoint instanceof Engine ? ".engine-url" : ".url");
    }

    private void explain(CallFailed failed, Endpoint endpoint) {
        ConnectionFault fault = failed.connectionFault();
        boolean unexplained = fault == null || fault == ConnectionFault.OTHER;
        if (failed.failure().reason().code() == Reason.Code.LOGIN_REFUSED) {
            report.fault(
                    "login",
                    failed.getMessage() + " " + causesOfRefusal()
                            + (endpoint instanceof Engine
                                    ? " Or the engine's users do not list " + settings.username() + " under "
                                            + settings.eauth() + "."
                                    : "")
                            + REPLACED);
        } else if (endpoint.address.startsWith("http:") && unexplained && speaksTls(endpoint)) {
            String remedy = "Write https:// in place of http:// in " + urlSetting(endpoint) + ".";
            report.fault("TLS", endpoint.name() + " speaks TLS on this port. " + remedy);
        } else if (fault == null) {
            report.fault("connection", failed.getMessage());
        } else {
            report.fault(fault.concernsTls() ? "TLS" : "connection", endpoint.advice(fault));
        }
    }

    /** Salt gives the same answer for each of them. */
    private String causesOfRefusal() {
        return switch (settings.eauth()) {
            case "pam" ->
                "If the master runs as the user salt, as its packages install it, PAM refuses every login, also with the right"
                        + " password, because that user cannot read /etc/shadow. Use eauth file, as saltbatch init does.";
            case "file" ->
                "The password is wrong, or the master's user cannot read the file that ^filename names, or external_auth has no entry for file.";
            default -> "The password is wrong, or external_auth has no entry for " + settings.eauth() + ".";
        };
    }

    /** It sends no credentials. A certificate that is not trusted is an answer too. */
    private boolean speaksTls(Endpoint plain) {
        var secure = new SaltHttp(
                new Endpoint(plain.master, plain.addressPrefix, plain.address.replaceFirst("^http:", "https:")), null);
        try {
            secure.post(new SaltHttp.Request("/", Map.of(), SaltHttp.JSON, PATIENCE, () -> true), null, body -> "");
            return true;
        } catch (CallFailed e) {
            return e.connectionFault() == ConnectionFault.UNTRUSTED;
        }
    }
}
