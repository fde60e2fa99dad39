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
public enum ConnectionFault {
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

    public boolean concernsTls() {
        return this == UNTRUSTED || this == NO_TLS;
    }
}
