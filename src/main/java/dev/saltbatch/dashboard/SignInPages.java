package dev.saltbatch.dashboard;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.security.Downloads;
import java.util.Objects;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;

/** The sign-in, and the page after it if a download was asked for. */
@Controller
class SignInPages {
    private final boolean singleSignOn;

    SignInPages(@Value("${saltbatch.oidc.client-id:}") String oidcClient) {
        this.singleSignOn = !oidcClient.isEmpty();
    }

    @GetMapping("/sign-in")
    Rendering signIn(ServerWebExchange exchange) {
        var query = exchange.getRequest().getQueryParams();
        return Rendering.view("sign-in")
                .modelAttribute(
                        "refused", query.containsKey("error") ? Objects.toString(query.getFirst("error"), "") : "none")
                .modelAttribute("singleSignOn", singleSignOn)
                .build();
    }

    @GetMapping("/download")
    Rendering download(@RequestParam String file) {
        String owner = Downloads.pageOf(file).orElseThrow(() -> new BadRequest("file", "this is no download."));
        return Rendering.view("download")
                .modelAttribute("file", file)
                .modelAttribute("owner", owner)
                .build();
    }
}
