package dev.saltbatch.salt.api;

import io.netty.handler.ssl.NotSslRecordException;
import java.net.ConnectException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.springframework.core.NestedExceptionUtils;

/** Why a connection to salt-api failed. It is told in our own words: an exception's message can hold the session token. */
enum ConnectionFault {
    UNTRUSTED,
    NO_TLS,
    TIMEOUT,
    REFUSED,
    OTHER;

    static ConnectionFault of(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLHandshakeException) {
                return UNTRUSTED;
            }
            if (cause instanceof NotSslRecordException) {
                return NO_TLS;
            }
        }
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        return cause instanceof TimeoutException ? TIMEOUT : cause instanceof ConnectException ? REFUSED : OTHER;
    }

    boolean concernsTls() {
        return this == UNTRUSTED || this == NO_TLS;
    }

    /** {@code prefix} is that of the master's settings. */
    String advice(String prefix) {
        return switch (this) {
            case UNTRUSTED ->
                "salt-api's TLS certificate is not accepted. It must name the host in " + prefix
                        + ".url. For a private CA, set " + prefix
                        + ".ssl-bundle=salt and spring.ssl.bundle.pem.salt.truststore.certificate=file:/path/to/ca.pem";
            case NO_TLS ->
                "salt-api does not speak TLS on this port. Set ssl_crt and ssl_key under rest_cherrypy, or use http:// in "
                        + prefix + ".url.";
            case TIMEOUT -> "salt-api did not answer in time; the master may be down.";
            case REFUSED -> "salt-api takes no connection. Check that it runs, and " + prefix + ".url.";
            case OTHER ->
                "The connection to salt-api broke off. salt-api may have stopped; if it has never answered, check "
                        + prefix + ".url, and whether it needs https.";
        };
    }

    String adviceForEngine(String prefix) {
        return switch (this) {
            case UNTRUSTED ->
                "The engine's TLS certificate is not accepted. It must name the host in " + prefix
                        + ".engine-url. For a private CA, set " + prefix + ".ssl-bundle.";
            case NO_TLS -> "The engine does not speak TLS on this port. Check " + prefix + ".engine-url.";
            case TIMEOUT -> "The engine did not answer in time; the master may be down.";
            case REFUSED, OTHER ->
                "The engine cannot be reached. Check that the master runs, that its log has no error of the saltbatch engine, and "
                        + prefix + ".engine-url.";
        };
    }
}
