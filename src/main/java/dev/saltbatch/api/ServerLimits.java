package dev.saltbatch.api;

import dev.saltbatch.request.RequestBodies;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ServerLimits {
    @Bean
    NettyServerCustomizer closingStalledClients() {
        return RequestBodies::closingStalledClients;
    }
}
