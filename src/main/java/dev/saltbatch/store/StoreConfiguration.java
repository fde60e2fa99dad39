package dev.saltbatch.store;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

@Configuration(proxyBeanMethods = false)
class StoreConfiguration {
    static class NoExternalDatabase implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isEmbedded(context.getEnvironment());
        }
    }

    static boolean isEmbedded(Environment environment) {
        return environment.getProperty("spring.datasource.url", "").isBlank();
    }

    /** The data source depends on this bean, so PostgreSQL stops only after the pool has closed. */
    @Bean
    @Conditional(NoExternalDatabase.class)
    EmbeddedDatabase embeddedDatabase(DataFolder folder) throws IOException {
        return new EmbeddedDatabase(folder);
    }

    @Bean
    BatchCipher cipher(Environment environment, DataFolder folder) {
        return vaultOf(environment, folder);
    }

    static BatchCipher vaultOf(Environment environment, DataFolder folder) {
        List<String> others = Binder.get(environment)
                .bind("saltbatch.other-encryption-keys", Bindable.listOf(String.class))
                .orElseGet(List::of);
        String key = environment.getProperty("saltbatch.encryption-key", "");
        if (!key.isBlank()) {
            return new BatchCipher(key, others);
        }
        if (!isEmbedded(environment)) {
            throw new SetupException(
                    "saltbatch.encryption-key is not set. With an external database, give every replica"
                            + " the same key; make one with: openssl rand -base64 32");
        }
        return new BatchCipher(folder.secret("encryption-key", Base64.getEncoder()::encodeToString), others);
    }
}
