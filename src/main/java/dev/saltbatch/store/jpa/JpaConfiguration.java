package dev.saltbatch.store.jpa;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.config.BootstrapMode;

/** A read is one statement and needs no transaction. The few writes say where theirs begins. */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(bootstrapMode = BootstrapMode.DEFERRED, enableDefaultTransactions = false)
class JpaConfiguration {
    /**
     * Hibernate starts beside the other beans, but the repositories must exist before any loop or listener does. A thread that
     * makes one while Spring starts the web server can deadlock with it.
     */
    @Bean
    SmartInitializingSingleton repositoriesBeforeThreads(ListableBeanFactory beans) {
        return () -> beans.getBeansOfType(Repository.class);
    }
}
