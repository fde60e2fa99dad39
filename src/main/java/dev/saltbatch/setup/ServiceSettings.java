package dev.saltbatch.setup;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The service's settings without the service, for the commands that work beside it. */
public final class ServiceSettings {
    private ServiceSettings() {}

    /** {@code arguments} are as the service takes them. The context has the environment, the SSL bundles and the data folder. */
    public static ConfigurableApplicationContext load(List<String> arguments) {
        return new SpringApplicationBuilder(SslAutoConfiguration.class, DataFolder.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .run(Stream.concat(
                                arguments.stream(),
                                Stream.of("--logging.level.root=off", "--logging.level.dev.saltbatch=off"))
                        .toArray(String[]::new));
    }
}
