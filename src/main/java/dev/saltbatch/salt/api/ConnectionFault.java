package dev.saltbatch.salt.api;

import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.springframework.core.NestedExceptionUtils;

/** Why a connection to salt-api failed. It is told in our own words: an exception's message can hold the session token. */
enum ConnectionFault {
    UNTRUSTED,
    NO_TLS,
    TIMEOUT,
    REFUSED,
    UNKNOWN_HOST,
    OTHER;

    static ConnectionFault of(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SslHandshakeTimeoutException) {
                return TIMEOUT;
            }
            if (cause instanceof UnknownHostException) {
                return UNKNOWN_HOST;
            }
            if (cause instanceof SSLHandshakeException) {
                return UNTRUSTED;
            }
            if (cause instanceof NotSslRecordException) {
                return NO_TLS;
            }
        }
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(error);
        return cause instanceof TimeoutException
                ? TIMEOUT
                : cause instanceof ConnectException || cause instanceof NoRouteToHostException ? REFUSED : OTHER;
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
                "salt-api does not speak TLS on this port. If it is the port under rest_cherrypy, set ssl_crt and ssl_key there, or use http:// in "
                        + prefix + ".url.";
            case TIMEOUT -> "salt-api did not answer in time; the master may be down.";
            case REFUSED ->
                "salt-api takes no connection. Check that it runs, and " + prefix
                        + ".url. It does not start if the master's user, salt in the packages, cannot read its ssl_key and ssl_crt.";
            case UNKNOWN_HOST -> "The host in " + prefix + ".url does not resolve.";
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
            case UNKNOWN_HOST -> "The host in " + prefix + ".engine-url does not resolve.";
            case REFUSED, OTHER ->
                "The engine cannot be reached. Check that the master runs, that its log has no error of the saltbatch engine, and "
                        + prefix
                        + ".engine-url. It does not start if the master's user cannot read its ssl_key and ssl_crt, or if a file in master.d"
                        + " has replaced the engines of /etc/salt/master.";
        };
    }
}
