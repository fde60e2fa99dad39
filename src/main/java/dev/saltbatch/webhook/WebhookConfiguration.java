package dev.saltbatch.webhook;

import dev.saltbatch.scheduler.port.Receivers;
import dev.saltbatch.scheduler.port.WebhookStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {
    @ConfigurationProperties("saltbatch")
    record Settings(@DefaultValue Map<String, Receiver.Settings> webhooks) {}

    private final List<Receiver> receivers;

    WebhookConfiguration(Settings settings) {
        receivers = settings.webhooks().entrySet().stream()
                .map(entry -> new Receiver(entry.getKey(), entry.getValue()))
                .toList();
    }

    @Bean
    Receivers receivers() {
        return new Receivers(
                receivers.stream().collect(Collectors.toMap(receiver -> receiver.name, receiver -> receiver.kinds)));
    }

    @Bean
    WebhookSender sender(WebhookStore store) {
        return new WebhookSender(receivers, store);
    }
}
