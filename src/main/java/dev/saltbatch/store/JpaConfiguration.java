package dev.saltbatch.store;

import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/**
 * A read is one statement and needs no transaction. The few writes say where theirs begins. Hibernate must start on
 * the main thread: started beside it, it looks up beans and can deadlock with Spring.
 */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(basePackages = "dev.saltbatch", enableDefaultTransactions = false)
class JpaConfiguration {}
