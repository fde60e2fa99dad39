package dev.saltbatch.batch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.judge.ConditionJudge;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a pool's members whether they are healthy: before a start, while a batch waits for them, and in a survey. */
final class HealthChecks {

    /** The minion ends a command at {@code healthy_timeout}, and its answer has yet to travel. */
    private static final Duration WAY_BACK = Duration.ofSeconds(3);

    /** While a batch waits, a member in trouble is asked after a tenth of the time that it has been so, within these bounds. */
    private static final Duration SOONEST = Duration.ofMillis(500);

    private static final Duration LATEST = Duration.ofSeconds(5);

    /** The others are asked too, since one that has fallen ill may be worked on. */
    private static final Duration FOR_THE_WELL = Duration.ofSeconds(10);

    /** Answers come in any order. If all groups were asked together, each would wait for nearly all the others' answers. */
    private static final int ENOUGH_FOR_A_PUBLISH = 100;

    /** One publish. */
    final class Question implements PoolCalls.Awaited {
        final long number = calls.takeNumber();
        final Instant at = calls.now();
        final Set<Member> awaited;
        final Jid jid;

        private Question(List<Member> members) {
            awaited = new LinkedHashSet<>(members);
            Call call = pool.spec().healthCheck();
            jid = calls.publish(
                    Target.listing(members.stream().map(member -> member.id).toList()),
                    call,
                    result -> replied(call, result));
        }

        private void replied(Call call, PublishResult result) {
            underWay--;
            refusals.replied(call, result);
            if (result instanceof PublishResult.Accepted accepted) {
                Set<MinionId> known = Set.copyOf(accepted.minions());
                List.copyOf(awaited).stream()
                        .filter(member -> !known.contains(member.id) && !calls.master.syndic())
                        .forEach(this::stayedSilent);
                if (!awaited.isEmpty()) {
                    calls.deadlines.set(this, calls.now().plus(longestWait()));
                }
            } else {
                abandon();
            }
        }

        @Override
        public void timeIsUp() {
            List.copyOf(awaited).forEach(this::stayedSilent);
        }

        private void stayedSilent(Member member) {
            stopAwaiting(member);
            if (equals(member.question)) {
                pool.change(member, member::stayedSilent);
            }
        }

        private void stopAwaiting(Member member) {
            awaited.remove(member);
            if (awaited.isEmpty()) {
                calls.deadlines.clear(this);
            }
        }

        /** Its members are asked anew. */
        private void abandon() {
            for (Member member : List.copyOf(awaited)) {
                stopAwaiting(member);
                if (equals(member.question)) {
                    pool.change(member, () -> member.question = null);
                }
            }
        }

        @Override
        public @Nullable MinionId anyAsked() {
            return awaited.stream().map(member -> member.id).findFirst().orElse(null);
        }
    }

    final Refusals refusals;
    private final Pool pool;
    private final PoolCalls calls;
    private final Timers<Group> looks = new Timers<>();

    /** Members that become due while a publish is under way share the next one. */
    private int underWay;

    HealthChecks(Pool pool, PoolCalls calls) {
        this.pool = pool;
        this.calls = calls;
        this.refusals = new Refusals(calls);
    }

    Duration longestWait() {
        return pool.spec().healthyTimeout().plus(WAY_BACK);
    }

    void lookAt(Group group) {
        if (!looks.isDue(group, Instant.EPOCH)) { // it keeps its place
            looks.set(group, Instant.EPOCH);
        }
    }

    void decide() {
        if (underWay > 0 || !refusals.mayCall()) {
            return;
        }
        var due = new LinkedHashSet<Member>();
        for (Group group : looks.takeDue(calls.now())) {
            if (due.size() < ENOUGH_FOR_A_PUBLISH) {
                findDue(group, due);
            } else {
                lookAt(group);
            }
        }
        List<Member> silent = due.stream().filter(this::getsOnlyPings).toList();
        silent.forEach(member -> member.pingedAt = calls.now());
        pool.pings.send(silent.stream().map(member -> member.id).toList());
        ask(due.stream().filter(member -> !getsOnlyPings(member)).toList());
    }

    /** A question that a dead member has missed would keep the next from being asked until its time is up. */
    private boolean getsOnlyPings(Member member) {
        return member.group == null
                || !pool.isSurelyMember(member)
                || (member.health() == PoolMember.State.DOWN && !member.isSeenAlive());
    }

    private void ask(List<Member> due) {
        for (int from = 0; from < due.size(); from += Target.PIECE) {
            var question = new Question(due.subList(from, Math.min(due.size(), from + Target.PIECE)));
            question.awaited.forEach(member -> member.question = question);
            underWay++;
        }
    }

    private void findDue(Group group, Set<Member> due) {
        long wanted = group.asking.stream().mapToLong(PoolPlace::asOf).reduce(pool.surveyAsOf(), Math::max);
        Set<MinionId> starting =
                group.asking.stream().map(place -> place.minion).collect(Collectors.toSet());
        boolean anyBatchWaits = !group.line.isEmpty();
        Instant next = Instant.MAX;
        for (Member member : group.all().toList()) {
            boolean isWorthAsking = member.isAtWork()
                    ? member.isIllForLong() && starting.contains(member.id)
                    : member.row().counts();
            if (isWorthAsking && !member.isAwaited()) {
                boolean isPinged = getsOnlyPings(member);
                Instant at = isPinged
                        ? nextPing(member, anyBatchWaits || !starting.isEmpty())
                        : nextQuestion(member, wanted, anyBatchWaits);
                if (calls.hasPassed(at)) {
                    due.add(member);
                    at = isPinged
                            ? calls.now().plus(SOONEST)
                            : Instant.MAX; // a question's answer or deadline brings the next look
                }
                next = at.isBefore(next) ? at : next;
            }
        }
        if (!next.equals(Instant.MAX)) {
            looks.set(group, next);
        }
    }

    private static Instant nextPing(Member member, boolean anyBatchWaits) {
        return anyBatchWaits ? whileInTrouble(member, member.pingedAt) : Instant.MAX;
    }

    private static Instant nextQuestion(Member member, long wanted, boolean anyBatchWaits) {
        Question last = member.question;
        if (last == null
                || last.number < wanted
                || member.health() == PoolMember.State.UNCHECKED
                || member.isSeenAlive()) {
            return Instant.EPOCH;
        }
        if (!anyBatchWaits) {
            return Instant.MAX;
        }
        return member.health() == PoolMember.State.AVAILABLE
                ? last.at.plus(FOR_THE_WELL)
                : whileInTrouble(member, last.at);
    }

    private static Instant whileInTrouble(Member member, Instant lastAsked) {
        Duration tenth = Duration.between(member.row().since(), lastAsked).dividedBy(10);
        return lastAsked.plus(Collections.min(List.of(LATEST, Collections.max(List.of(SOONEST, tenth)))));
    }

    /** An answer whose time is up still counts. */
    void answered(Member member, Question question, JobReturn returned) {
        if (member.answeredAsOf == question.number) {
            return;
        }
        question.stopAwaiting(member);
        Step check = pool.spec().healthy();
        Optional<Boolean> answer = check != null
                ? ConditionJudge.answerTo(check, true, returned)
                : returned.retcode() == 0 ? Optional.of(true) : Optional.empty();
        Integer exitCode =
                check != null && check.byRetcode() && returned.value() instanceof Number code ? code.intValue() : null;
        pool.change(member, () -> member.answered(question, answer, exitCode, check != null, calls.now()));
    }

    /** The member's answer to its last question, if one comes, is of no use. */
    void dropQuestionOf(Member member) {
        if (member.question != null) {
            member.question.stopAwaiting(member);
            member.question = null;
        }
    }

    /** Answers may have been missed. */
    void gap() {
        pool.members().stream()
                .filter(Member::isAwaited)
                .map(member -> requireNonNull(member.question))
                .distinct()
                .toList()
                .forEach(Question::abandon);
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(Stream.of(refusals.retryAt()), Stream.ofNullable(looks.next()));
    }
}
