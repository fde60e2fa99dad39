package dev.saltbatch.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.SetupException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The bearer tokens in the settings or, with none there and no OIDC issuer, one generated into the data folder. */
@Component
public class Tokens {
    private static final String GENERATED = "admin";

    record Token(
            @Nullable String secret,
            @DefaultValue("viewer") Role role,
            @DefaultValue List<String> masters,
            @DefaultValue List<String> functions,
            @DefaultValue List<String> templates) {
        @Override
        public String toString() {
            return "a token for the role " + role;
        }
    }

    @ConfigurationProperties("saltbatch")
    record Settings(@DefaultValue Map<String, Token> tokens) {}

    private final Map<String, Token> tokens;

    Tokens(Settings settings, OidcSettings oidc, DataFolder folder) {
        tokens = settings.tokens().isEmpty() && !oidc.takesTokens()
                ? Map.of(GENERATED, generated(folder))
                : settings.tokens();
        Set<String> secrets = new HashSet<>();
        tokens.forEach((name, token) -> {
            String prefix = "saltbatch.tokens." + name;
            if (token.secret() == null || !token.secret().matches("[\\w.~+/-]+=*")) {
                throw new SetupException(prefix + ".secret is missing, or holds a character that a bearer token cannot."
                        + " Make one with: openssl rand -hex 32");
            }
            if (token.role() == Role.AUDITOR
                    && !Stream.of(token.masters(), token.functions(), token.templates())
                            .allMatch(List::isEmpty)) {
                throw new SetupException(
                        prefix
                                + ": an auditor reads everything and starts nothing. Leave out masters, functions and templates.");
            }
            if (token.role() == (token.templates().isEmpty() ? Role.LAUNCHER : Role.VIEWER)) {
                throw new SetupException(
                        prefix + ": the role launcher and the setting templates go together. Give both.");
            }
            if (token.role() == Role.LAUNCHER
                    && !(token.masters().isEmpty() && token.functions().isEmpty())) {
                throw new SetupException(
                        prefix + ": masters and functions do not limit a launcher; its templates do. Leave them out.");
            }
            if (!secrets.add(token.secret())) {
                throw new SetupException(prefix + ".secret is also another token's secret. Give each its own.");
            }
        });
    }

    /** Only its file is named: the journal and a container's logs keep all output. */
    private static Token generated(DataFolder folder) {
        Path file = folder.resolve("token");

        String secret = folder.secret("token", HexFormat.of()::formatHex);
        LoggerFactory.getLogger(Tokens.class).info("The operator token is in {}.", file);
        return new Token(secret, Role.OPERATOR, List.of(), List.of(), List.of());
    }

    /** The names of the tokens that have been given that template to launch. */
    public List<String> launchersOf(String template) {
        return tokens.keySet().stream()
                .filter(name -> named(name).launches(template))
                .sorted()
                .toList();
    }

    Optional<Account> bearerOf(String secret) {
        byte[] given = secret.getBytes(UTF_8);
        return tokens.entrySet().stream()
                .filter(token -> MessageDigest.isEqual(
                        given, requireNonNull(token.getValue().secret()).getBytes(UTF_8)))
                .findFirst()
                .map(token -> named(token.getKey()));
    }

    Account named(String name) {
        Token token = requireNonNull(tokens.get(name));
        boolean operator = token.role() == Role.OPERATOR;
        return new Account(
                Identity.ofToken(name),
                name,
                operator,
                token.role() == Role.AUDITOR,
                token.masters(),
                token.functions(),
                token.templates());
    }

    /** For browsers, which give the token as a password. */
    Mono<Authentication> signIn(Authentication given) {
        return Mono.justOrEmpty(
                        bearerOf(Objects.toString(given.getCredentials(), "").strip()))
                .map(Role::signIn)
                .switchIfEmpty(Mono.error(() -> new BadCredentialsException("Unknown token.")));
    }

    Optional<String> secretOf(String name) {
        return Optional.ofNullable(tokens.get(name)).map(Token::secret);
    }
}
