package dev.saltbatch.webhook;

import dev.saltbatch.setup.SetupException;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {
    @ConfigurationProperties("saltbatch")
    record Settings(
            @DefaultValue Map<String, Receiver.Settings> webhooks,
            @DefaultValue("") String publicUrl) {}

    @Bean
    Receivers receivers(Settings settings) {
        return new Receivers(settings.webhooks().entrySet().stream()
                .map(entry -> new Receiver(entry.getKey(), entry.getValue()))
                .toList());
    }

    @Bean
    MessageBodies messageBodies(Settings settings) {
        String publicUrl = settings.publicUrl().strip().replaceAll("/+$", "");
        if (!publicUrl.matches("(https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?)?")) {
            throw new SetupException("saltbatch.public-url is not an address such as https://saltbatch.example.com.");
        }
        return new MessageBodies(publicUrl);
    }
}
