package dev.saltbatch.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.query.Glob;
import dev.saltbatch.security.Hmac;
import dev.saltbatch.setup.SetupException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One entry of {@code saltbatch.webhooks}. Only the settings name receivers, so no caller can aim the service anywhere. */
final class Receiver {
    static final Map<HistoryEntry.Kind, String> TYPES = Map.ofEntries(
            Map.entry(HistoryEntry.Kind.STARTED, "batch.started"), Map.entry(HistoryEntry.Kind.PAUSED, "batch.paused"),
            Map.entry(HistoryEntry.Kind.AWAITING_APPROVAL, "batch.awaiting_approval"),
                    Map.entry(HistoryEntry.Kind.FINISHED, "batch.ended"),
            Map.entry(HistoryEntry.Kind.GATE_CLOSED, "batch.waiting"),
                    Map.entry(HistoryEntry.Kind.WINDOW_CLOSED, "batch.waiting"));

    private static final List<String> USUAL =
            List.of("batch.started", "batch.paused", "batch.awaiting_approval", "batch.ended");
    private static final List<String> ALL = Stream.concat(
                    USUAL.stream(), Stream.of("batch.waiting", "schedule.skipped", "schedule.failed"))
            .toList();

    enum Format {
        JSON,
        SLACK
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
    final Set<HistoryEntry.Kind> kinds;
    final Format format;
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
        this.key = Base64.getDecoder().decode(settings.secret().replaceFirst("^whsec_", ""));
        this.format = settings.format();
        this.names = settings.names();
        this.events = !settings.events().isEmpty() ? settings.events() : format == Format.SLACK ? ALL : USUAL;
        this.kinds = TYPES.keySet().stream()
                .filter(kind -> events.contains(TYPES.get(kind)))
                .collect(Collectors.toSet());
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

    /** {@code subject} is the name of a batch or of a schedule. */
    boolean follows(@Nullable String subject) {
        return names.isEmpty()
                || names.stream()
                        .anyMatch(glob -> requireNonNullElse(subject, "").matches("(?s)" + new Glob(glob).regex(".")));
    }
}
