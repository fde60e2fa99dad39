package dev.saltbatch.store;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import dev.saltbatch.store.embedded.EmbeddedWatchdog;
import dev.saltbatch.store.sql.Outages;
import java.io.IOException;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.core.support.RepositoryFactoryBeanSupport;

/**
 * A repository's read is one statement and needs no transaction. The few writes say where theirs begins. Hibernate must start on
 * the main thread: started beside it, it looks up beans and can deadlock with Spring.
 */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(basePackages = "dev.saltbatch", enableDefaultTransactions = false)
class StoreConfiguration {
    static class NoExternalDatabase implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return DatabaseSettings.isEmbedded(context.getEnvironment());
        }
    }

    /** The data source depends on this bean, so PostgreSQL stops only after the pool has closed. */
    @Bean
    @Conditional(NoExternalDatabase.class)
    EmbeddedDatabase embeddedDatabase(DatabaseSettings settings) throws IOException {
        return settings.startEmbedded();
    }

    @Bean
    @Conditional(NoExternalDatabase.class)
    EmbeddedWatchdog embeddedWatchdog(EmbeddedDatabase database, DataFolder folder) {
        return new EmbeddedWatchdog(database, folder);
    }

    @Bean
    DatabaseSettings databaseSettings(Environment environment, DataFolder folder) {
        var settings = new DatabaseSettings(environment, folder);
        settings.capacity(); // a malformed one stops the start
        return settings;
    }

    @Bean
    BatchCipher cipher(DatabaseSettings settings) {
        return settings.cipher(List.of());
    }

    @Bean
    static BeanPostProcessor outagesOfRepositories() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof RepositoryFactoryBeanSupport<?, ?, ?> repository) {
                    repository.addRepositoryFactoryCustomizer(factory -> factory.addRepositoryProxyPostProcessor(
                            (proxy, unused) -> proxy.addAdvice(0, (MethodInterceptor) Outages::detectIn)));
                }
                return bean;
            }
        };
    }
}
