package dev.saltbatch.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.setup.Egress;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.Unpooled;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Delivers the stored messages, at least once. Each receiver has a thread, so one that hangs delays no other. */
@Component
final class WebhookSender implements SmartLifecycle {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration CLAIM = TIMEOUT.multipliedBy(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);
    private static final Logger log = LoggerFactory.getLogger(WebhookSender.class);

    private final Receivers receivers;
    private final WebhookStore store;
    private final Notices notices;
    private final MessageBodies bodies;
    private final InstantSource clock;
    private final MeterRegistry registry;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    WebhookSender(
            Receivers receivers,
            WebhookStore store,
            Notices notices,
            MessageBodies bodies,
            InstantSource clock,
            MeterRegistry registry) {
        this.registry = registry;
        receivers.all().forEach(this::givenUp);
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
            WebhookStore.Message message = store.claim(receiver.name, CLAIM).orElse(null);
            if (message == null) {
                return false;
            }
            Notice notice = notices.of(message);
            if (!notice.isFor(receiver)) {
                store.remove(message);
                return true;
            }
            String body = bodies.of(message, notice, receiver.format);
            if (!receiver.format.spacing.isZero() && !store.takeTurn(message, receiver.name, CLAIM)) {
                return false;
            }
            Answer answer = post(http, receiver, notice.id(), body);
            Duration pause = Collections.max(List.of(receiver.format.spacing, answer.pause()));
            if (!pause.isZero()) {
                store.nextTurnIn(receiver.name, pause);
            }
            if (answer.problem() == null) {
                store.remove(message);
                return true;
            }
            failed(receiver, message, answer);
            return false;
        } catch (StoreUnavailable away) {
            return false;
        } catch (RuntimeException e) {
            log.error("Webhook {} failed.", receiver.name, Redacted.of(e));
            return false;
        }
    }

    private void failed(Receiver receiver, WebhookStore.Message message, Answer answer) {

        String text = "Webhook " + receiver.name + " " + answer.problem();
        if (!(receiver.format == Receiver.Format.SLACK && answer.isFinalInChat())
                && clock.instant().isBefore(message.createdAt().plus(GIVE_UP_AFTER))) {
            warn(message, text + "; it is tried again.");
            long most = Math.min(LONGEST_PAUSE.toMillis(), 1000L << Math.min(message.tries(), 20));
            store.putOff(message, Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most)));
        } else {
            warn(message, text + "; it is given up. Check saltbatch.webhooks." + receiver.name + ".url.");
            store.remove(message);
            givenUp(receiver).increment();
        }
    }

    private Counter givenUp(Receiver receiver) {
        return registry.counter("saltbatch.webhook.given.up", "webhook", receiver.name);
    }

    private static void warn(WebhookStore.Message message, String text) {
        if (message.rollout() == null) {
            log.warn("Event {}: {}", message.type(), text);
        } else {
            BatchLog.write(log.atWarn(), requireNonNullElse(message.batch(), message.rollout()), text);
        }
    }

    private Answer post(HttpClient http, Receiver receiver, String id, String body) {
        long now = clock.instant().getEpochSecond();
        List<String> signature = receiver.signs() ? List.of(receiver.sign(id, now, body)) : List.of();
        try {
            return requireNonNull(Egress.to(receiver.origin, http)
                    .headers(headers -> headers.set("Content-Type", "application/json")
                            .set("webhook-id", id)
                            .set("webhook-timestamp", now)
                            .set("webhook-signature", signature))
                    .post()
                    .uri(receiver.url)
                    .send(Mono.just(Unpooled.wrappedBuffer(body.getBytes(UTF_8))))
                    .response((head, unread) -> Mono.just(Answer.of(
                            head.status().code(), head.responseHeaders().get("Retry-After"), clock.instant())))
                    .blockFirst(TIMEOUT));

        } catch (RuntimeException e) {
            return Answer.unreached(e);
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
