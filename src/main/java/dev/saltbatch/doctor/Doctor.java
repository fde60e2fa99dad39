package dev.saltbatch.doctor;

import dev.saltbatch.gateway.GatewayCheckup;
import dev.saltbatch.monitor.HttpMonitors;
import dev.saltbatch.salt.setup.SaltCheckup;
import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.Finding;
import dev.saltbatch.setup.Findings;
import dev.saltbatch.setup.ServiceSettings;
import dev.saltbatch.store.DatabaseSettings;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;

/** Checks the database and the masters with the service's own settings. It needs no running service. */
public final class Doctor {
    private Doctor() {}

    /** Reports the findings under their subjects. {@code settings} are arguments as the service takes them. */
    public static void examine(List<String> settings, String target, BiConsumer<String, Finding> report) {
        Function<String, Findings> about = subject -> found -> report.accept(subject, found);
        try (var context = ServiceSettings.load(settings)) {
            Environment environment = context.getEnvironment();
            var database = new DatabaseSettings(environment, context.getBean(DataFolder.class));
            new DatabaseCheckup(database, about.apply("database")).run();
            SslBundles bundles = context.getBean(SslBundles.class);
            boolean anyMaster = SaltCheckup.examine(environment, bundles, InstantSource.system(), target, about);
            HttpMonitors.examine(environment, bundles, InstantSource.system(), about);
            GatewayCheckup.examine(environment, bundles, InstantSource.system(), about.apply("gateway"));
            if (!anyMaster) {
                String text = "None is set up. Set saltbatch.masters.default.url, .username, .password and .eauth.";
                about.apply("masters").fault("settings", text);
            }
        } catch (RuntimeException e) {
            String place = e instanceof BindException bind ? bind.getName() + ": " : "";
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            about.apply("service").fault("settings", place + cause.getMessage());
        }
    }
}
