package dev.saltbatch.doctor;

import dev.saltbatch.monitor.HttpMonitors;
import dev.saltbatch.salt.setup.MasterCheckup;
import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.Finding;
import dev.saltbatch.setup.ServiceSettings;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiConsumer;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;

/** Checks the database and the masters with the service's own settings. It needs no running service. */
public final class Doctor {
    private Doctor() {}

    /** Reports the findings under their subjects. {@code settings} are arguments as the service takes them. */
    public static void examine(List<String> settings, String target, BiConsumer<String, Finding> report) {
        try (var context = ServiceSettings.load(settings)) {
            Environment environment = context.getEnvironment();
            new DatabaseCheckup(
                            environment, context.getBean(DataFolder.class), found -> report.accept("database", found))
                    .run();
            SslBundles bundles = context.getBean(SslBundles.class);
            boolean anyMaster = MasterCheckup.examine(environment, bundles, InstantSource.system(), target, report);
            HttpMonitors.examine(environment, bundles, InstantSource.system(), report);
            if (!anyMaster) {
                report.accept(
                        "masters",
                        Finding.fault(
                                "settings",
                                "None is set up. Set saltbatch.masters.default.url, .username, .password and .eauth."));
            }
        } catch (RuntimeException e) {
            String place = e instanceof BindException bind ? bind.getName() + ": " : "";
            report.accept(
                    "service",
                    Finding.fault(
                            "settings",
                            place + NestedExceptionUtils.getMostSpecificCause(e).getMessage()));
        }
    }
}
