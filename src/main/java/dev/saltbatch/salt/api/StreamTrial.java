package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.scheduler.port.BusEvent;
import dev.saltbatch.setup.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** For {@code saltbatch doctor}: opens the event stream as the service does, and asks minions through it. */
final class StreamTrial implements AutoCloseable {
    private static final String CHECK = "event stream";
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration BETWEEN_ANSWERS = Duration.ofSeconds(2);
    private static final int MOST_MINIONS = 20;

    private final SaltApiMaster master;
    private final String prefix;
    private final Consumer<Finding> report;
    private final BlockingQueue<BusEvent> events = new LinkedBlockingQueue<>(100_000);
    private final Runnable close;

    StreamTrial(SaltApiMaster master, String prefix, Consumer<Finding> report) {
        this.master = master;
        this.prefix = prefix;
        this.report = report;
        this.close = master.listen(null, events::offer);
    }

    /** The first few answers, if the stream brings any. */
    List<BusEvent.Returned> ping(String target) {
        BusEvent first = next(
                event -> event instanceof BusEvent.Opened || event instanceof BusEvent.Closed,
                PATIENCE.multipliedBy(2));
        if (!(first instanceof BusEvent.Opened)) {
            report.accept(Finding.fault(
                    CHECK,
                    first instanceof BusEvent.Closed closed ? closed.reason().text() : silence()));
            return List.of();
        }
        try {
            return hear(publish(Call.of(Call.PING), Target.matching("glob", target)));
        } catch (CallFailed e) {
            report.accept(Finding.fault(
                    "ping", e.getMessage() + " For an account that is limited to some minions, give --tgt."));
            return List.of();
        }
    }

    /** The answers of those minions that give one in time. */
    List<BusEvent.Returned> ask(Call question, List<MinionId> minions) {
        return answersTo(publish(question, Target.listing(minions)), minions.size());
    }

    private String publish(Call call, Target target) {
        return master.publishNow(call.lowstateFor(target), call.toString())
                .path("jid")
                .asString("");
    }

    private List<BusEvent.Returned> hear(String jid) {
        if (jid.isEmpty()) {
            return unanswered("matches no minion");
        }
        if (next(
                        event -> event instanceof BusEvent.Echo echo
                                && echo.jid().value().equals(jid),
                        PATIENCE)
                == null) {
            report.accept(Finding.fault(CHECK, silence()));
            return List.of();
        }
        report.accept(
                master.hasEngine()
                        ? Finding.ok(CHECK, "The engine, with protocol " + Engine.PROTOCOL + ".")
                        : describe(master.streamChoice()));
        List<BusEvent.Returned> answers = answersTo(jid, MOST_MINIONS);
        return answers.isEmpty() ? unanswered("was not answered") : answers;
    }

    private Finding describe(BusListener.Choice choice) {
        String slow =
                "Server-sent events. They work, and are about ten times slower than the websocket, which shows from some hundreds of minions. ";
        String proxy =
                "For the websocket, put a TLS proxy in front of salt-api, as docs/masters.md shows. The engine of docs/engine.md is faster still.";
        return switch (choice) {
            case WEBSOCKET -> Finding.ok(CHECK, "Websocket.");
            case SSE_AS_SET -> Finding.warning(CHECK, slow + "Set " + prefix + ".stream=auto.");
            case SSE_FOR_OWN_TLS ->
                Finding.warning(
                        CHECK,
                        slow + "salt-api's websocket does not work through its own TLS. " + proxy
                                + " If you have one, set " + prefix + ".stream=websocket.");
            case SSE_FOR_NO_WEBSOCKET ->
                Finding.warning(
                        CHECK,
                        slow
                                + "The websocket was refused. On the master, run salt-pip install ws4py and restart salt-api; a proxy must pass the Upgrade header on.");
            case SSE_FOR_SILENCE ->
                Finding.warning(
                        CHECK,
                        slow
                                + "The websocket opened and stayed silent, as it does when salt-api speaks TLS itself, and each try leaves a process on the master. Set "
                                + prefix + ".stream=sse. " + proxy);
        };
    }

    private List<BusEvent.Returned> answersTo(String jid, int most) {
        var answers = new ArrayList<BusEvent.Returned>();
        while (answers.stream().map(BusEvent.Returned::minion).distinct().count() < most
                && next(
                                event -> event instanceof BusEvent.Returned returned
                                        && returned.jid().value().equals(jid),
                                answers.isEmpty() ? PATIENCE : BETWEEN_ANSWERS)
                        instanceof BusEvent.Returned answer) {
            answers.add(answer);
        }
        return answers;
    }

    private List<BusEvent.Returned> unanswered(String why) {
        report.accept(Finding.warning(
                "ping",
                "The ping " + why + ", so the job cache and the minions are untested. Name a live minion with --tgt."));
        return List.of();
    }

    private static String silence() {
        return "It brings no events. salt-api must be rest_cherrypy, and a proxy before it must not buffer replies (in nginx: proxy_buffering off).";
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
