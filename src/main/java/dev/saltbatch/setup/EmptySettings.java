package dev.saltbatch.setup;

import java.util.regex.Pattern;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.context.ApplicationListener;

/** Refuses a setting that restricts and is empty. Spring would read it as not set, which allows the most. */
final class EmptySettings implements ApplicationListener<ApplicationPreparedEvent> {
    /** A name from the environment has dots for its dashes, or nothing. */
    private static final Pattern RESTRICTING = Pattern.compile(String.join(
                    "|",
                    "server\\.(address|ssl\\.bundle)",
                    "saltbatch\\.tokens\\..+\\.(masters|functions)",
                    "saltbatch\\.webhooks\\..+\\.(names|events)",
                    "saltbatch\\.masters\\..+\\.(max-running|max-ssh-calls|max-publishes-per-second)",
                    "saltbatch\\.gateway\\.(address|ssl-bundle|rules.+\\.(fun|user))",
                    "saltbatch\\.oidc\\.audience")
            .replace("-", "[-.]?"));

    @Override
    public void onApplicationEvent(ApplicationPreparedEvent event) {
        var environment = event.getApplicationContext().getEnvironment();
        Binder binder = Binder.get(environment);
        for (var source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.stream()
                        .filter(name -> RESTRICTING.matcher(name.toString()).matches())
                        .filter(name -> binder.bind(name.toString(), String.class)
                                .orElse("")
                                .matches("[\\s,]*"))
                        .findFirst()
                        .ifPresent(name -> {
                            throw new SetupException(
                                    name
                                            + " is empty, which would lift what it restricts. Give it a value, or leave it out.");
                        });
            }
        }
    }
}
