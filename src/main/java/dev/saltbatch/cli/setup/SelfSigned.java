package dev.saltbatch.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.cli.common.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import org.springframework.util.FileSystemUtils;

/** A new key with its certificate, in PEM. Java can make one only through its {@code keytool}. */
record SelfSigned(String certificate, String key) {
    /** It guards nothing: the store is in a private folder, and is deleted at once. */
    private static final String STORE_PASSWORD = "temporary";

    /** For loopback, and for that name or address. */
    static SelfSigned forHost(String host) {
        try {
            Path folder = Files.createTempDirectory("saltbatch");
            try {
                return read(generate(folder.resolve("store.p12"), host));
            } finally {
                FileSystemUtils.deleteRecursively(folder);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new Exit.Now(Exit.FAILED, "No certificate could be made. " + e.getMessage());
        }
    }

    private static Path generate(Path store, String host) throws IOException {
        String names = "dns:localhost,ip:127.0.0.1," + (host.matches("[\\d.]+") ? "ip:" : "dns:") + host;
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/keytool").toString(),
                        "-genkeypair",
                        "-alias",
                        "engine",
                        "-keyalg",
                        "RSA",
                        "-keysize",
                        "3072",
                        "-startdate",
                        "-1d",
                        "-validity",
                        "3650",
                        "-dname",
                        "CN=Saltbatch engine",
                        "-ext",
                        "san=" + names,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip());
        }
        return store;
    }

    private static SelfSigned read(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        return new SelfSigned(
                pem("CERTIFICATE", store.getCertificate("engine").getEncoded()),
                pem(
                        "PRIVATE KEY",
                        store.getKey("engine", STORE_PASSWORD.toCharArray()).getEncoded()));
    }

    private static String pem(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return "a key and its certificate";
    }
}
