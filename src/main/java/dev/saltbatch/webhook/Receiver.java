package dev.saltbatch.webhook;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.security.Hmac;
import dev.saltbatch.setup.SetupException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One entry of {@code saltbatch.webhooks}. Only the settings name receivers, so no caller can aim the service anywhere. */
final class Receiver {
    /** A program that names no events was perhaps written for batches alone, so it gets no other shape of message. */
    private static final List<String> USUAL =
            List.of("batch.started", "batch.paused", "batch.awaiting_approval", "batch.ended");

    private static final List<String> STORY = Stream.concat(
                    USUAL.stream(),
                    Stream.of(
                            "batch.waiting",
                            "rollout.waiting_for_down",
                            "rollout.retrying",
                            "rollout.rolling_back",
                            "rollout.paused",
                            "rollout.ended",
                            "schedule.skipped",
                            "schedule.failed"))
            .toList();
    private static final List<String> ALL = Stream.concat(
                    STORY.stream(), Stream.of("rollout.catching_up", "rollout.resumed", "rollout.wait_ended"))
            .toList();

    enum Format {
        JSON(Duration.ZERO),
        /** Slack takes one message a second through a hook. */
        SLACK(Duration.ofSeconds(1));

        final Duration spacing;

        Format(Duration spacing) {
            this.spacing = spacing;
        }
    }

    record Settings(
            @DefaultValue("") String url,
            @DefaultValue("") String secret,
            @DefaultValue List<String> events,
            @DefaultValue("json") Format format,
            @DefaultValue List<String> names) {
        @Override
        public String toString() {
            return "the settings of a webhook";
        }
    }

    final String name;
    final String url;
    final URI origin;
    final Format format;

    /** A chat that names no events hears each thing about a rollout once. */
    final boolean tellsStory;

    private final List<String> events;
    private final List<String> names;
    private final byte[] key;

    Receiver(String name, Settings settings) {
        String prefix = "saltbatch.webhooks." + name;
        if (!settings.url().matches("https?://[\\w.:\\[\\]-]+([/?][!-~&&[^\"<>\\\\^`{|}]]*)?")) {
            throw new SetupException(
                    prefix + ".url is missing, or is not an http or https address without a user name.");
        }
        boolean unsigned =
                settings.format() == Format.SLACK && settings.secret().isEmpty();
        String base64 = "(whsec_)?([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?";
        if (!unsigned && !settings.secret().matches(base64)) {
            String advice = "Make one with: echo whsec_$(openssl rand -base64 32)";
            throw new SetupException(prefix + ".secret must be 24 bytes or more in base64. " + advice);
        }
        if (!ALL.containsAll(settings.events())) {
            throw new SetupException(prefix + ".events: give any of " + new TreeSet<>(ALL) + ".");
        }
        this.name = name;
        this.url = settings.url();
        this.origin = URI.create(url.replaceFirst("(://[^/?]+).*", "$1"));
        this.key = Base64.getDecoder().decode(settings.secret().replaceFirst("^whsec_", ""));
        this.format = settings.format();
        this.names = settings.names();
        this.tellsStory = format == Format.SLACK && settings.events().isEmpty();
        this.events = tellsStory ? STORY : settings.events().isEmpty() ? USUAL : settings.events();
    }

    String sign(String id, long timestamp, String body) {
        return "v1," + Base64.getEncoder().encodeToString(Hmac.sha256(key, id + "." + timestamp + "." + body));
    }

    boolean signs() {
        return key.length > 0;
    }

    boolean wants(String type) {
        return events.contains(type);
    }

    /** Whether it wants to hear of something that goes by those names. */
    boolean follows(List<String> known) {
        return names.isEmpty()
                || names.stream()
                        .map(glob -> "(?s)" + new Glob(glob).regex("."))
                        .anyMatch(regex -> known.stream().anyMatch(one -> one.matches(regex)));
    }
}
