package dev.saltbatch.security;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What {@code saltbatch login} needs for the issuer's device flow. None of it is secret. */
@Component
public class DeviceLogin {

    public record Offer(String issuer, String clientId, List<String> scopes) {}

    private final OidcSettings settings;

    DeviceLogin(OidcSettings settings) {
        this.settings = settings;
    }

    public @Nullable Offer offer() {
        return settings.deviceClientId().isEmpty()
                ? null
                : new Offer(settings.issuer(), settings.deviceClientId(), settings.scopes());
    }
}
