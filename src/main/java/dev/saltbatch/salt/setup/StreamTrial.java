package dev.saltbatch.salt.setup;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.api.BusListener;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.engine.Engine;
import dev.saltbatch.setup.Findings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For {@code saltbatch doctor}: opens the event stream as the service does, and asks minions through it. */
final class StreamTrial implements AutoCloseable {
    private static final String CHECK = "event stream";
    private static final String SILENCE =
            "It brings no events. salt-api must be rest_cherrypy, and a proxy before it must not buffer replies (in nginx: proxy_buffering off).";
    private static final String REPLACED =
            "The first stream did not bring the ping, and a second one did. The service replaces such a stream by itself.";
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration BETWEEN_ANSWERS = Duration.ofSeconds(2);
    private static final int MOST_MINIONS = 20;

    private final ConfiguredPeer master;
    private final Findings report;
    private BlockingDeque<BusEvent> events = new LinkedBlockingDeque<>();
    private Runnable close = () -> {};
    private ConfiguredPeer.Sent ping = new ConfiguredPeer.Sent("", List.of());

    StreamTrial(ConfiguredPeer master, Findings report) {
        this.master = master;
        this.report = report;
    }

    /**
     * The first few answers, if a stream brings any. A sound master loses an event or a stream now and then, and the
     * service opens another. So only a second failure is a fault.
     */
    List<BusEvent.Returned> ping(String target) {
        BusEvent last = null;
        try {
            for (int stream = 1; stream <= 2; stream++) {
                last = open();
                if (!(last instanceof BusEvent.Opened)) {
                    continue;
                }
                ping = master.publishNow(Call.of(Call.PING), Target.matching("glob", target), null);
                String jid = ping.jid();
                if (jid.isEmpty()) {
                    return unanswered("matches no minion");
                }
                Duration patience = master.deafAfter.multipliedBy(3);
                last = next(event -> event instanceof BusEvent.Closed || concerns(event, jid), patience);
                if (last != null && concerns(last, jid)) {
                    if (stream > 1) {
                        report.warning(CHECK, REPLACED);
                    }
                    return hear(jid, last);
                }
            }
            report.fault(
                    CHECK,
                    last instanceof BusEvent.Closed closed ? closed.reason().text() : SILENCE);
        } catch (CallFailed e) {
            report.fault("ping", e.getMessage() + " For an account that is limited to some minions, give --tgt.");
        }
        return List.of();
    }

    ConfiguredPeer.Sent lastPing() {
        return ping;
    }

    /**
     * Those of the minions that answer here, and drop a ping under the JID of one that they have answered elsewhere. Only the same
     * process knows that JID, so a machine of the same name in another fleet does not count.
     */
    List<MinionId> dropping(String jid, List<MinionId> minions) {
        if (minions.isEmpty() || !(open() instanceof BusEvent.Opened)) {
            return List.of();
        }
        master.publishNow(Call.of(Call.PING), Target.listing(minions), jid);
        String fresh = master.publishNow(Call.of(Call.PING), Target.listing(minions));
        Map<Boolean, List<MinionId>> answers = answers(
                        event -> isAnswer(event, jid) || isAnswer(event, fresh),
                        Integer.MAX_VALUE,
                        BETWEEN_ANSWERS.multipliedBy(2))
                .stream()
                .collect(Collectors.partitioningBy(
                        answer -> answer.jid().value().equals(jid),
                        Collectors.mapping(BusEvent.Returned::minion, Collectors.toList())));
        return requireNonNull(answers.get(false)).stream()
                .filter(minion -> !requireNonNull(answers.get(true)).contains(minion))
                .distinct()
                .sorted()
                .toList();
    }

    /** Replaces the stream. Returns that the new one has opened or closed, or null if it has done neither. */
    private @Nullable BusEvent open() {
        close();
        events = new LinkedBlockingDeque<>(100_000);
        close = master.ports.events().listen(null, events::offer);
        return next(
                event -> event instanceof BusEvent.Opened || event instanceof BusEvent.Closed,
                PATIENCE.multipliedBy(2));
    }

    private static boolean concerns(BusEvent event, String jid) {
        return (event instanceof BusEvent.Published echo && echo.jid().value().equals(jid)) || isAnswer(event, jid);
    }

    private static boolean isAnswer(BusEvent event, String jid) {
        return event instanceof BusEvent.Returned returned
                && returned.jid().value().equals(jid);
    }

    /** The answers of those minions that give one in time. */
    List<BusEvent.Returned> ask(Call question, List<MinionId> minions) {
        return answersTo(master.publishNow(question, Target.listing(minions)), minions.size());
    }

    private List<BusEvent.Returned> hear(String jid, BusEvent first) {
        events.offerFirst(first); // it may be an answer
        if (master.ports.events() instanceof BusListener listener) {
            describe(listener.choice());
        } else {
            report.ok(CHECK, "The engine, with protocol " + Engine.PROTOCOL + ".");
        }
        List<BusEvent.Returned> answers = answersTo(jid, MOST_MINIONS);
        return answers.isEmpty() ? unanswered("was not answered") : answers;
    }

    private void describe(BusListener.Choice choice) {
        String slow =
                "Server-sent events. They work, and are about ten times slower than the websocket, which shows from some hundreds of minions. ";
        String proxy =
                "For the websocket, put a TLS proxy in front of salt-api, as docs/guides/prepare-a-master.md shows. The engine of docs/guides/install-the-engine.md is faster still.";
        String setting = master.prefix + ".stream=";
        String remedy = switch (choice) {
            case WEBSOCKET -> null;
            case SSE_AS_SET -> "Set " + setting + "auto.";
            case SSE_FOR_OWN_TLS ->
                "salt-api's websocket does not work through its own TLS. " + proxy + " Behind a proxy, set " + setting
                        + "websocket.";
            case SSE_FOR_NO_WEBSOCKET ->
                "The websocket was refused. On the master, run salt-pip install ws4py and restart salt-api; a proxy must pass the Upgrade header on.";
            case SSE_FOR_SILENCE ->
                "The websocket opened and stayed silent, as it does when salt-api speaks TLS itself, and each try leaves a process on the master. Set "
                        + setting + "sse. " + proxy;
        };
        if (remedy == null) {
            report.ok(CHECK, "Websocket.");
        } else {
            report.warning(CHECK, slow + remedy);
        }
    }

    private List<BusEvent.Returned> answersTo(String jid, int most) {
        return answers(event -> isAnswer(event, jid), most, PATIENCE);
    }

    private List<BusEvent.Returned> answers(Predicate<BusEvent> wanted, int most, Duration forTheFirst) {
        var answers = new ArrayList<BusEvent.Returned>();
        while (answers.stream().map(BusEvent.Returned::minion).distinct().count() < most
                && next(wanted, answers.isEmpty() ? forTheFirst : BETWEEN_ANSWERS)
                        instanceof BusEvent.Returned answer) {
            answers.add(answer);
        }
        return answers;
    }

    private List<BusEvent.Returned> unanswered(String why) {
        report.warning(
                "ping",
                "The ping " + why + ", so the job cache and the minions are untested. Name a live minion with --tgt.");
        return List.of();
    }

    private @Nullable BusEvent next(Predicate<BusEvent> sought, Duration patience) {
        long end = System.nanoTime() + patience.toNanos();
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

    @Override
    public void close() {
        close.run();
    }
}
