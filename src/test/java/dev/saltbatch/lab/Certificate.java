package dev.saltbatch.lab;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate, which stands for a private CA. */
public record Certificate(Path keyStore, Path pem) {
    public static final String PASSWORD = "changeit";

    private static Certificate loopback;

    /** The one that every lab serves, and that {@link Http} trusts. */
    public static synchronized Certificate loopback() {
        if (loopback == null) {
            loopback = issue("ip:127.0.0.1");
        }
        return loopback;
    }

    public Path keyFile() {
        return pem.resolveSibling("api.key");
    }

    SSLContext forClient() {
        try {
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()));
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For a name such as {@code ip:127.0.0.1}. */
    public static Certificate issue(String name) {
        Path folder = Scratch.folder();
        var certificate = new Certificate(folder.resolve("key.p12"), folder.resolve("api.crt"));
        Path keytool = Path.of(Shell.java()).resolveSibling("keytool");
        Shell.check(
                keytool,
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=test",
                "-ext",
                "san=" + name,
                "-keystore",
                certificate.keyStore,
                "-storepass",
                PASSWORD);
        Shell.check(
                keytool,
                "-exportcert",
                "-rfc",
                "-file",
                certificate.pem,
                "-keystore",
                certificate.keyStore,
                "-storepass",
                PASSWORD);
        Scratch.write(certificate.keyFile(), certificate.keyPem());
        return certificate;
    }

    public SslContext forServer() throws IOException, GeneralSecurityException {
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        return SslContextBuilder.forServer(keys).build();
    }

    public String keyPem() {
        try {
            byte[] key = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray())
                    .getKey("mykey", PASSWORD.toCharArray())
                    .getEncoded();
            return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                    .formatted(
                            "PRIVATE KEY",
                            Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
