package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends questions to minions: one publish for all who are due the same question, in rounds. */
final class Probes {
    /** One published question, and the watches that it was sent for. */
    record Probe(Jid jid, Question question, Map<MinionId, Watch> watches, Instant sentAt, boolean inRound) {}

    private final Scene scene;
    private final Timers<Watch> inRounds = new Timers<>();
    private final Timers<Watch> outOfTurn = new Timers<>();
    private final Map<Jid, Probe> open = new HashMap<>();
    private final Timers<Jid> expiries = new Timers<>();
    private Instant nextRound = Instant.EPOCH;
    private int repliesAwaited;

    Probes(Scene scene) {
        this.scene = scene;
    }

    /** Asks in the first round from {@code time} on. */
    void askFrom(Watch watch, Instant time) {
        outOfTurn.clear(watch);
        inRounds.set(watch, time);
    }

    /** Asks at {@code time}, without waiting for a round. */
    void askAt(Watch watch, Instant time) {
        inRounds.clear(watch);
        outOfTurn.set(watch, time);
    }

    void stopAsking(Watch watch) {
        inRounds.clear(watch);
        outOfTurn.clear(watch);
    }

    boolean isOptional(Jid probe) {
        Probe found = open.get(probe);
        return found != null && found.question().kind().isOptional();
    }

    @Nullable
    Probe find(Jid jid) {
        return open.get(jid);
    }

    void decide() {
        if (repliesAwaited > 0) {
            return;
        }
        for (Jid expired : expiries.takeDue(scene.link().heardUpTo())) {
            open.remove(expired);
            scene.pending.add(new Effect.Forget(expired));
        }
        if (!scene.mayCall()) {
            return;
        }
        if (scene.hasPassed(outOfTurn.next())) {
            send(outOfTurn.takeDue(scene.now()), false);
        }
        if (scene.hasPassed(inRounds.next()) && scene.hasPassed(nextRound)) {
            send(inRounds.takeDue(scene.now()), true);
        }
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.ofNullable(outOfTurn.next()),
                Stream.ofNullable(inRounds.next()).flatMap(due -> Stream.of(due, nextRound)));
    }

    private void send(List<Watch> watches, boolean inRound) {
        var byQuestion = new LinkedHashMap<Question, Map<MinionId, Watch>>();
        for (Watch watch : watches) {
            watch.mayBeSignalled |= watch.next.isSignal();
            byQuestion
                    .computeIfAbsent(watch.question(), question -> new LinkedHashMap<>())
                    .put(watch.minion.id(), watch);
        }
        byQuestion.forEach((question, asked) -> {
            Jid jid = scene.freshJid();
            open.put(jid, new Probe(jid, question, asked, scene.now(), inRound));
            for (Target piece : Target.inPieces(List.copyOf(asked.keySet()))) {
                scene.pending.publish(new Publish(Publish.Purpose.PROBE, jid, piece, question.call()));
                repliesAwaited++;
            }
        });
    }

    /** The reply to one piece of a probe has come. */
    Probe replied(Publish piece, PublishResult result) {
        repliesAwaited--;
        Probe probe = requireNonNull(open.get(piece.jid()));
        expiries.set(probe.jid(), scene.now().plus(scene.spec.timeouts().lostAfter()));
        if (probe.inRound() && result instanceof PublishResult.Accepted) {
            nextRound = scene.now().plus(scene.spec.timeouts().probeInterval());
        }
        return probe;
    }
}
