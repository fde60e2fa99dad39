package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import dev.saltbatch.upgrade.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** An empty database on a real PostgreSQL: in a container where a Docker engine answers, embedded elsewhere. */
public record TestDatabase(String url, String username, String password) {
    public static final String KEY =
            Base64.getEncoder().encodeToString("thirty-two bytes for tests only!".getBytes(UTF_8));

    private static TestDatabase server;

    public static synchronized TestDatabase create() {
        if (server == null) {
            server = startServer();
        }
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        server.jdbc().sql("CREATE DATABASE " + name).update();
        return new TestDatabase(
                server.url.replaceFirst("/\\w+(\\?.*)?$", "/" + name), server.username, server.password);
    }

    private static TestDatabase startServer() {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            var container = Scratch.closeAtExit(new PostgreSQLContainer("postgres:17-alpine"));
            container.start();
            return new TestDatabase(container.getJdbcUrl(), container.getUsername(), container.getPassword());
        }
        try {
            return of(Scratch.closeAtExit(
                    new EmbeddedDatabase(new DataFolder(Scratch.folder().toString()), Scratch.port())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TestDatabase of(EmbeddedDatabase embedded) {
        return new TestDatabase(embedded.getJdbcUrl(), embedded.getUsername(), embedded.getPassword());
    }

    public DataSource dataSource() {
        return Schema.connections(new DriverManagerDataSource(url, username, password));
    }

    public JdbcClient jdbc() {
        return JdbcClient.create(dataSource());
    }

    public int count(String from) {
        return jdbc().sql("SELECT count(*) FROM " + from).query(Integer.class).single();
    }

    public int port() {
        return URI.create(url.substring("jdbc:".length())).getPort();
    }

    /** The same database, reached through another port. */
    public TestDatabase via(int port) {
        return new TestDatabase(url.replaceFirst("//[^/]+", "//127.0.0.1:" + port), username, password);
    }

    /** The settings, as a command takes them. */
    public List<String> arguments() {
        return settings().entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    public Map<String, String> settings() {
        return Map.of(
                "spring.datasource.url", url,
                "spring.datasource.username", username,
                "spring.datasource.password", password,
                "saltbatch.encryption-key", KEY);
    }
}
