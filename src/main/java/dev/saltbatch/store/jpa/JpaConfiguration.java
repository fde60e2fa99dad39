package dev.saltbatch.store.jpa;

import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.config.BootstrapMode;

/** A read is one statement and needs no transaction. The few writes say where theirs begins. */
@Configuration(proxyBeanMethods = false)
@EnableJpaRepositories(bootstrapMode = BootstrapMode.DEFERRED, enableDefaultTransactions = false)
class JpaConfiguration {}
