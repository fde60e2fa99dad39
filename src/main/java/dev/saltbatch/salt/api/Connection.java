package dev.saltbatch.salt.api;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/** The service's account on salt-api, or on the engine. */
record Connection(SaltHttp http, Login login, SaltClient client) {
    static Connection to(
            String address,
            boolean engine,
            String prefix,
            MasterSettings settings,
            @Nullable SslBundle bundle,
            Duration timeout) {
        var http = new SaltHttp(prefix, address, engine, bundle);
        var login = new Login(http, settings.credentials(prefix), prefix, timeout);
        return new Connection(http, login, new SaltClient(http, login, timeout));
    }
}
