package dev.saltbatch.setup;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** The service's settings without the service, for the commands that work beside it. */
public final class ServiceSettings {
    private ServiceSettings() {}

    /** A group of settings, read and checked as the service does. */
    public static <T> T bind(Environment environment, String prefix, Class<T> type) {
        var conversions = new ApplicationConversionService();
        conversions.addConverter(new FractionalSeconds());
        var binder = new Binder(
                ConfigurationPropertySources.get(environment),
                new PropertySourcesPlaceholdersResolver(environment),
                conversions);
        return binder.bindOrCreate(prefix, Bindable.of(type), new UnknownSettings().apply(BindHandler.DEFAULT));
    }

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
