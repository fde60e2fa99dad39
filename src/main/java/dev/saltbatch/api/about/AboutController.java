package dev.saltbatch.api.about;

import dev.saltbatch.security.DeviceLogin;
import dev.saltbatch.setup.Version;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.security.SecurityRequirements;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Service")
record AboutController(DeviceLogin deviceLogin) {
    @Schema(name = "Version")
    record VersionJson(String version) {}

    @Schema(name = "LoginOffer")
    record LoginJson(
            @Schema(description = "Null unless people can log in with the device flow.") @Nullable
            DeviceFlowJson deviceFlow) {}

    @Schema(name = "DeviceFlow")
    record DeviceFlowJson(String issuer, String clientId, List<String> scopes) {}

    @GetMapping("/api/v1/version")
    @Operation(summary = "Read the release of the replica that answers")
    VersionJson readVersion() {
        return new VersionJson(Version.NUMBER);
    }

    @GetMapping("/api/v1/login")
    @SecurityRequirements
    @Operation(summary = "Read where a command line gets its token. This needs no token")
    LoginJson readLoginOffer() {
        DeviceLogin.Offer offer = deviceLogin.offer();
        return new LoginJson(
                offer == null ? null : new DeviceFlowJson(offer.issuer(), offer.clientId(), offer.scopes()));
    }
}
