package dev.saltbatch.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Connections that trust a private CA. Not by the JDK's newer client: that one takes most of a second to start and stop. */
final class Trust {
    private final List<Certificate> authorities = new ArrayList<>();
    private @Nullable SSLSocketFactory sockets;

    /** {@code pem} is none for the JVM's CAs. */
    Trust(@Nullable String pem) {
        if (pem != null) {
            authorities.addAll(certificatesIn("The saved CA", pem));
        }
    }

    static String read(String caFile) {
        String pem = TextFiles.read(caFile);
        certificatesIn(caFile, pem);
        return pem;
    }

    private static Collection<? extends Certificate> certificatesIn(String source, String pem) {
        try {
            var found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)));
            if (found.isEmpty()) {
                throw new CertificateException();
            }
            return found;
        } catch (CertificateException e) {
            throw Exit.badInput(source + " cannot be read as a CA's certificate in PEM.");
        }
    }

    /** For an issuer, which may have a public certificate beside a service with a private one. */
    Trust andUsualCas() {
        try {
            authorities.addAll(List.of(((X509TrustManager) managers(null).getTrustManagers()[0]).getAcceptedIssuers()));
            return this;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static TrustManagerFactory managers(@Nullable KeyStore store) throws GeneralSecurityException {
        var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(store);
        return managers;
    }

    HttpURLConnection connect(String url) throws IOException {
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        if (!authorities.isEmpty() && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(sockets());
        }
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(10_000);
        return connection;
    }

    private SSLSocketFactory sockets() throws IOException {
        try {
            if (sockets == null) {
                KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
                store.load(null, null);
                for (Certificate authority : authorities) {
                    store.setCertificateEntry("ca" + store.size(), authority);
                }
                SSLContext tls = SSLContext.getInstance("TLS");
                tls.init(null, managers(store).getTrustManagers(), null);
                sockets = tls.getSocketFactory();
            }
            return sockets;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isDistrust(Exception error) {
        return error instanceof SSLHandshakeException && error.getCause() instanceof CertificateException;
    }
}
