package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.setup.Finding;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** For {@code saltbatch doctor}: logs in, and names the cause if that fails. */
record LoginCheckup(String prefix, MasterSettings settings, Consumer<Finding> report) {
    static final String REPLACED =
            " A file in master.d that sets external_auth replaces the whole of that key in /etc/salt/master.";

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    boolean logsIn(Connection connection) {
        SaltHttp http = connection.http();
        try {
            connection.login().token();
        } catch (CallFailed e) {
            report.accept(faultOf(e, http));
            return false;
        }
        if (http.address.startsWith("https:")) {
            report.accept(Finding.ok(
                    "TLS", http.engine ? "The engine's certificate is trusted." : "The certificate is trusted."));
        } else if (http.address.matches("http://(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?")) {
            report.accept(Finding.ok("TLS", "Not needed on loopback."));
        } else {
            report.accept(Finding.warning(
                    "TLS",
                    "The password crosses the network in the clear. Set ssl_crt and ssl_key "
                            + (http.engine ? "for the engine" : "under rest_cherrypy") + ", and https:// in "
                            + urlSetting(http) + "."));
        }
        report.accept(
                Finding.ok("login", "Logged in as " + settings.username() + (http.engine ? " at the engine." : ".")));
        return true;
    }

    private String urlSetting(SaltHttp http) {
        return prefix + (http.engine ? ".engine-url" : ".url");
    }

    private Finding faultOf(CallFailed failed, SaltHttp http) {
        if (failed.failure().reason().code() == Reason.Code.LOGIN_REFUSED) {
            return Finding.fault("login", failed.getMessage() + " " + causesOfRefusal() + REPLACED);
        }
        ConnectionFault fault = failed.connectionFault();
        if (http.address.startsWith("http:") && (fault == null || fault == ConnectionFault.OTHER) && speaksTls(http)) {
            return Finding.fault(
                    "TLS",
                    http.peer() + " speaks TLS on this port. Write https:// in place of http:// in " + urlSetting(http)
                            + ".");
        }
        return fault == null
                ? Finding.fault("connection", failed.getMessage())
                : Finding.fault(fault.concernsTls() ? "TLS" : "connection", http.advice(fault));
    }

    /** Salt gives the same answer for each of them. */
    private String causesOfRefusal() {
        return switch (settings.eauth()) {
            case "pam" ->
                "If the master runs as the user salt, as its packages install it, PAM refuses every login, also with the right"
                        + " password, because that user cannot read /etc/shadow. Use eauth file, as the README shows.";
            case "file" ->
                "The password is wrong, or the master's user cannot read the file that ^filename names, or external_auth has no entry for file.";
            default -> "The password is wrong, or external_auth has no entry for " + settings.eauth() + ".";
        };
    }

    /** It sends no credentials. A certificate that is not trusted is an answer too. */
    private boolean speaksTls(SaltHttp plain) {
        var secure = new SaltHttp(prefix, plain.address.replaceFirst("^http:", "https:"), plain.engine, null);
        try {
            secure.post(new SaltHttp.Request("/", Map.of(), SaltHttp.JSON, PATIENCE, () -> true), null, body -> "");
            return true;
        } catch (CallFailed e) {
            return e.connectionFault() == ConnectionFault.UNTRUSTED;
        }
    }
}
