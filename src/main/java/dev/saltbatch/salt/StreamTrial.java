package dev.saltbatch.salt;

import dev.saltbatch.Finding;
import dev.saltbatch.batch.Call;
import dev.saltbatch.batch.Target;
import dev.saltbatch.scheduler.port.BusEvent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** For {@code saltbatch doctor}: opens the event stream that the service would, and listens for a ping on it. */
final class StreamTrial {
    private static final String CHECK = "event stream";
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final SaltApiMaster master;
    private final MasterSettings.StreamKind wanted;
    private final String prefix;
    private final Consumer<Finding> report;
    private final BlockingQueue<BusEvent> events = new LinkedBlockingQueue<>(100_000);

    StreamTrial(SaltApiMaster master, MasterSettings.StreamKind wanted, String prefix, Consumer<Finding> report) {
        this.master = master;
        this.wanted = wanted;
        this.prefix = prefix;
        this.report = report;
    }

    /** The first answer, if the stream brings one. */
    Optional<BusEvent.Returned> ping(String target) {
        boolean auto = wanted == MasterSettings.StreamKind.AUTO;
        for (var kind :
                auto ? List.of(MasterSettings.StreamKind.WEBSOCKET, MasterSettings.StreamKind.SSE) : List.of(wanted)) {
            events.clear();
            Runnable close = master.listener(kind).listen(events::offer);
            try {
                BusEvent first = next(event -> event instanceof BusEvent.Opened || event instanceof BusEvent.Closed);
                if (first instanceof BusEvent.Opened) {
                    return hear(kind, target);
                }
                if (!auto || kind == MasterSettings.StreamKind.SSE) {
                    report.accept(Finding.fault(
                            CHECK,
                            first instanceof BusEvent.Closed closed
                                    ? closed.reason().text()
                                    : silence()));
                }
            } catch (CallFailed e) {
                report.accept(Finding.fault(
                        "ping", e.getMessage() + " For an account that is limited to some minions, give --tgt."));
                break;
            } finally {
                close.run();
            }
        }
        return Optional.empty();
    }

    private Optional<BusEvent.Returned> hear(MasterSettings.StreamKind kind, String target) {
        String jid = master.publishNow(Call.of(Call.PING).lowstateFor(Target.matching("glob", target)), Call.PING)
                .path("jid")
                .asString("");
        if (jid.isEmpty()) {
            return unanswered("matches no minion");
        }
        if (next(event -> event instanceof BusEvent.Echo echo
                        && echo.jid().value().equals(jid))
                == null) {
            report.accept(Finding.fault(CHECK, silence()));
            return Optional.empty();
        }
        report.accept(
                kind == MasterSettings.StreamKind.WEBSOCKET
                        ? Finding.ok(CHECK, "Websocket.")
                        : Finding.warning(
                                CHECK,
                                "Server-sent events, which are about ten times slower than the websocket. "
                                        + (wanted == kind
                                                ? "Set " + prefix + ".stream=auto."
                                                : "On the master, run salt-pip install ws4py and restart salt-api.")));
        return next(event -> event instanceof BusEvent.Returned returned
                                && returned.jid().value().equals(jid))
                        instanceof BusEvent.Returned answer
                ? Optional.of(answer)
                : unanswered("was not answered");
    }

    private Optional<BusEvent.Returned> unanswered(String why) {
        report.accept(Finding.warning(
                "ping", "The ping " + why + ", so the job cache is untested. Name a live minion with --tgt."));
        return Optional.empty();
    }

    private static String silence() {
        return "It brings no events. salt-api must be rest_cherrypy, and a proxy before it must not buffer replies"
                + " (in nginx: proxy_buffering off).";
    }

    private @Nullable BusEvent next(Predicate<BusEvent> sought) {
        long end = System.nanoTime() + PATIENCE.toNanos();
        try {
            BusEvent event;
            do {
                event = events.poll(end - System.nanoTime(), TimeUnit.NANOSECONDS);
            } while (event != null && !sought.test(event));
            return event;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
