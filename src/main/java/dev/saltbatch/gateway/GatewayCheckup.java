package dev.saltbatch.gateway;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.setup.Findings;
import dev.saltbatch.setup.ServiceSettings;
import dev.saltbatch.setup.SetupException;
import java.time.InstantSource;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** The gateway's part of {@code saltbatch doctor}: whether the service would start with these settings. */
public final class GatewayCheckup {
    private GatewayCheckup() {}

    public static void examine(Environment environment, SslBundles bundles, InstantSource clock, Findings report) {
        GatewaySettings settings = ServiceSettings.bind(environment, "saltbatch.gateway", GatewaySettings.class);
        if (settings.port() == null) {
            return;
        }

        try {
            new CallPolicy(settings, request -> request.resolve(MasterProfile.USUAL), clock);
            GatewayServer.tlsOf(settings, bundles);
            String url = "saltbatch.masters." + settings.master() + ".url";
            if (!environment.containsProperty(url)) {
                throw new SetupException("The gateway needs salt-api. Set " + url + ".");
            }
            report.ok("settings", "Its settings and its " + settings.rules().size() + " rules can be used.");
        } catch (SetupException e) {
            report.fault("settings", e.getMessage());
        }
    }
}
