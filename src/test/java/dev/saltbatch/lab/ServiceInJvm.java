package dev.saltbatch.lab;

import dev.saltbatch.Saltbatch;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole service inside the test's JVM, which starts it several times faster than the jar. */
public final class ServiceInJvm implements AutoCloseable {
    private final ConfigurableApplicationContext context;

    public ServiceInJvm(TestDatabase database, Map<String, String> settings) {
        this(Json.merged(
                Json.merged(database.settings(), Api.TOKENS), Json.merged(Map.of("server.port", "0"), settings)));
    }

    public ServiceInJvm(Map<String, String> settings) {
        context = new SpringApplicationBuilder(Saltbatch.class)
                .registerShutdownHook(false)
                .run(settings.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
    }

    public String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    public Api api() {
        return new Api(url(), Api.OPERATOR);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    public <T> T bean(String name, Class<T> type) {
        return context.getBean(name, type);
    }
}
