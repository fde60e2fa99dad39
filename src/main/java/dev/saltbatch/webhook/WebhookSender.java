package dev.saltbatch.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.logging.Redacted;
import io.netty.buffer.Unpooled;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Delivers the stored messages, at least once. Each receiver has a thread, so one that hangs delays no other. */
@Component
final class WebhookSender implements SmartLifecycle {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);
    private static final Logger log = LoggerFactory.getLogger(WebhookSender.class);

    private final Receivers receivers;
    private final WebhookStore store;
    private final Notices notices;
    private final MessageBodies bodies;
    private final InstantSource clock;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    WebhookSender(Receivers receivers, WebhookStore store, Notices notices, MessageBodies bodies, InstantSource clock) {
        this.notices = notices;
        this.bodies = bodies;
        this.receivers = receivers;
        this.store = store;
        this.clock = clock;
    }

    @Override
    public void start() {
        receivers.all().forEach(receiver -> threads.add(new Thread(() -> serve(receiver), "webhook-" + receiver.name)));
        threads.forEach(Thread::start);
    }

    private void serve(Receiver receiver) {
        // The JDK's client takes no host with an underscore, and containers often have one.
        HttpClient http = HttpClient.newConnection()
                .resolver(DefaultAddressResolverGroup.INSTANCE)
                .disableRetry(true);
        try {
            while (isRunning()) {
                if (!deliverNext(http, receiver)) {
                    TimeUnit.SECONDS.sleep(1);
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean deliverNext(HttpClient http, Receiver receiver) {
        try {
            WebhookStore.Message message =
                    store.claim(receiver.name, TIMEOUT.multipliedBy(2)).orElse(null);
            if (message == null) {
                return false;
            }
            Notice notice = notices.of(message);
            String problem = notice.isFor(receiver)
                    ? post(http, receiver, notice.id(), bodies.of(message, notice, receiver.format))
                    : null;
            boolean again = problem != null
                    && clock.instant().isBefore(message.createdAt().plus(GIVE_UP_AFTER));
            if (problem != null) {
                warn(
                        message,
                        "Webhook " + receiver.name + " " + problem
                                + (again ? "; it is tried again." : "; it is given up."));
            }
            if (again) {
                long most = Math.min(LONGEST_PAUSE.toMillis(), 1000L << Math.min(message.tries(), 20));
                store.putOff(
                        message, Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most)));
            } else {
                store.remove(message);
            }
            return problem == null;
        } catch (StoreUnavailable away) {
            return false;
        } catch (RuntimeException e) {
            log.error("Webhook {} failed.", receiver.name, Redacted.of(e));
            return false;
        }
    }

    private static void warn(WebhookStore.Message message, String text) {
        if (message.rollout() == null) {
            log.warn("Event {}: {}", message.type(), text);
        } else {
            BatchLog.write(log.atWarn(), requireNonNullElse(message.batch(), message.rollout()), text);
        }
    }

    /** Returns what went wrong, in words that do not hold the address: it may be a secret. */
    private @Nullable String post(HttpClient http, Receiver receiver, String id, String body) {
        long now = clock.instant().getEpochSecond();
        List<String> signature = receiver.signs() ? List.of(receiver.sign(id, now, body)) : List.of();
        try {
            int status = requireNonNull(http.headers(headers -> headers.set("Content-Type", "application/json")
                            .set("webhook-id", id)
                            .set("webhook-timestamp", now)
                            .set("webhook-signature", signature))
                    .post()
                    .uri(receiver.url)
                    .send(Mono.just(Unpooled.wrappedBuffer(body.getBytes(UTF_8))))
                    .response((head, unread) -> Mono.just(head.status().code()))
                    .blockFirst(TIMEOUT));
            return status / 100 == 2 ? null : "answered " + status;
        } catch (RuntimeException e) {
            return "was not reached ("
                    + NestedExceptionUtils.getMostSpecificCause(e).getClass().getSimpleName() + ")";
        }
    }

    @Override
    public void stop() {
        threads.forEach(Thread::interrupt);
        threads.clear();
    }

    @Override
    public boolean isRunning() {
        return !threads.isEmpty();
    }
}
