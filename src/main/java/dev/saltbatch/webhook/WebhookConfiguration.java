package dev.saltbatch.webhook;

import dev.saltbatch.setup.SetupException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    private final List<Receiver> receivers;
    private final String publicUrl;

    WebhookConfiguration(Settings settings) {
        publicUrl = settings.publicUrl().strip().replaceAll("/+$", "");
        if (!publicUrl.matches("(https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?)?")) {
            throw new SetupException("saltbatch.public-url is not an address such as https://saltbatch.example.com.");
        }
        receivers = settings.webhooks().entrySet().stream()
                .map(entry -> new Receiver(entry.getKey(), entry.getValue()))
                .toList();
    }

    @Bean
    Receivers receivers() {
        return new Receivers(
                receivers.stream().collect(Collectors.toMap(receiver -> receiver.name, receiver -> receiver.kinds)),
                Stream.of("skipped", "failed")
                        .collect(Collectors.toMap(
                                outcome -> outcome,
                                outcome -> receivers.stream()
                                        .filter(receiver -> receiver.wants("schedule." + outcome))
                                        .map(receiver -> receiver.name)
                                        .toList())));
    }

    @Bean
    WebhookSender sender(WebhookStore store, InstantSource clock) {
        return new WebhookSender(receivers, store, new MessageBodies(publicUrl), clock);
    }
}
