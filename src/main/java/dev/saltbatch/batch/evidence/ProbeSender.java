package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.Timeouts;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends questions to minions: one publish for all who are due the same question, in rounds. */
final class ProbeSender {
    /** One published question, and the watches that it was sent for. {@code pids} has the answers to a question for the pid. */
    record Probe(
            Jid jid,
            Question question,
            Map<MinionId, Watch> watches,
            Instant sentAt,
            boolean inRound,
            Map<MinionId, JobReturn> pids) {}

    private static final Duration POLL = Duration.ofSeconds(4);

    private final Timeouts timeouts;
    private final MasterLink link;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Timers<Watch> inRounds = new Timers<>();
    private final Timers<Watch> outOfTurn = new Timers<>();
    private final Map<Jid, Probe> open = new HashMap<>();
    private final Timers<Jid> expiries = new Timers<>();
    private Instant nextRound = Instant.EPOCH;
    private int repliesAwaited;

    ProbeSender(Timeouts timeouts, MasterLink link, PendingEffects pending, BatchTime time) {
        this.timeouts = timeouts;
        this.link = link;
        this.pending = pending;
        this.time = time;
        time.wakeAt(this::wakeTimes);
    }

    /** Asks in the first round from {@code at} on. */
    void askFrom(Watch watch, Instant at) {
        outOfTurn.clear(watch);
        inRounds.set(watch, at);
    }

    /** Asks at {@code at}, without waiting for a round. */
    void askAt(Watch watch, Instant at) {
        inRounds.clear(watch);
        outOfTurn.set(watch, at);
    }

    /** How long after one probe it gets the next. */
    Duration intervalOf(Watch watch) {
        return watch.polls ? Collections.min(List.of(timeouts.probeInterval(), POLL)) : timeouts.probeInterval();
    }

    /** Asks once that interval has passed since {@code last}. */
    void askAfter(Watch watch, Instant last) {
        Instant at = last.plus(intervalOf(watch));
        if (watch.polls) {
            askAt(watch, at);
        } else {
            askFrom(watch, at);
        }
    }

    /** The JID of an earlier probe is used again, so it must not be forgotten. */
    void keepListeningTo(Jid jid) {
        expiries.clear(jid);
    }

    void ask(Watch watch, Question.Kind question) {
        watch.next = question;
        askAt(watch, time.now());
    }

    void stopAsking(Watch watch) {
        inRounds.clear(watch);
        outOfTurn.clear(watch);
    }

    @Nullable
    Probe find(Jid jid) {
        return open.get(jid);
    }

    void decide() {
        if (repliesAwaited > 0) {
            return;
        }
        for (Jid expired : expiries.takeDue(link.stream().heardUpTo())) {
            open.remove(expired);
            pending.add(new Effect.Forget(expired));
        }
        if (!link.mayCall()) {
            return;
        }
        if (time.hasPassed(outOfTurn.next())) {
            send(outOfTurn.takeDue(time.now()), false);
        }
        if (time.hasPassed(inRounds.next()) && time.hasPassed(nextRound)) {
            send(inRounds.takeDue(time.now()), true);
        }
    }

    private Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.ofNullable(outOfTurn.next()),
                Stream.ofNullable(inRounds.next()).flatMap(due -> Stream.of(due, nextRound)));
    }

    private void send(List<Watch> watches, boolean inRound) {
        record Round(Question question, int turn) {} // an executor may be asked the same for several minions
        var byQuestion = new LinkedHashMap<Round, Map<MinionId, Watch>>();
        for (Watch watch : watches) {
            watch.mayBeSignalled |= watch.next.isSignal();
            int turn = 0;
            while (byQuestion
                            .computeIfAbsent(new Round(watch.question(), turn), round -> new LinkedHashMap<>())
                            .putIfAbsent(watch.job.worker(), watch)
                    != null) {
                turn++;
            }
            if (watch.next == Question.Kind.KEPT_SO_FAR) {
                watch.next = Question.Kind.FIND_JOB; // a binary return would break the stream each time
            }
        }
        byQuestion.forEach((round, asked) -> {
            Question question = round.question();
            Jid jid = link.freshJid();
            open.put(jid, new Probe(jid, question, asked, time.now(), inRound, new HashMap<>()));
            for (Target piece : Target.inPieces(List.copyOf(asked.keySet()))) {
                pending.publish(new Publish(
                        Publish.Purpose.PROBE,
                        jid,
                        piece,
                        question.call(),
                        question.options(),
                        null,
                        question.kind() == Question.Kind.PING ? link.callersPeer() : null,
                        null));
                repliesAwaited++;
            }
        });
    }

    /** The reply to one piece of a probe has come. */
    Probe replied(Publish piece, PublishResult result) {
        repliesAwaited--;
        Probe probe = requireNonNull(open.get(piece.jid()));
        expiries.set(probe.jid(), time.now().plus(timeouts.lostAfter()));
        if (probe.inRound() && result instanceof PublishResult.Accepted) {
            nextRound = time.now().plus(timeouts.probeInterval());
        }
        return probe;
    }
}
