package dev.saltbatch.cli.setup;

import static dev.saltbatch.cli.setup.InitPlan.LOOPBACK;
import static dev.saltbatch.cli.setup.MasterConfig.at;
import static dev.saltbatch.cli.setup.MasterConfig.listOf;
import static dev.saltbatch.cli.setup.UsersFile.ACCOUNT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.cli.common.Exit;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine that somebody has set up by hand, and that {@code init} keeps. */
final class EarlierEngine {
    private EarlierEngine() {}

    /** Throws {@link Exit.Now} unless the service could reach it at that host, which is none for loopback. */
    static void requireUsable(Object engine, @Nullable String host, String certificate) {
        String found = "This master already has the engine, ";
        Object users = at(engine, "users");
        if (!listOf(users instanceof Map ? at(users, "file") : users).contains(ACCOUNT)) {
            throw Exit.badInput(found + "which does not admit the account. Add file: [" + ACCOUNT
                    + "] to its users, and run init again.");
        }

        String listensOn = Objects.toString(at(engine, "host"), LOOPBACK);
        if (!List.of("0.0.0.0", "::").contains(listensOn) && listensOn.equals(LOOPBACK) != (host == null)) {
            throw Exit.badInput(
                    found + "which listens on " + listensOn + ". Give --host only if that is not loopback.");
        }
        List<String> names = namesIn(certificate);
        if (!names.isEmpty()
                && names.stream()
                        .noneMatch(name -> new Glob(name).matcher(true).test(requireNonNullElse(host, LOOPBACK)))) {
            throw Exit.badInput(
                    found + "whose certificate is for " + String.join(", ", names) + ". Give such a name with --host.");
        }
    }

    private static List<String> namesIn(String pem) {
        try {
            var certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
            return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .map(name -> String.valueOf(name.get(1)))
                    .toList();
        } catch (CertificateException e) {
            throw Exit.badInput("The ssl_crt of the master's engine cannot be read as a certificate in PEM.");
        }
    }
}
