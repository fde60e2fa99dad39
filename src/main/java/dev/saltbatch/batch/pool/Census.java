package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.PoolMember.State;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who a pool's members are, by publishing to its target. The master's reply lists them, dead or alive, and those that are
 * alive answer with their group. One that was a member stays so until it is seen to be alive and not to match.
 */
final class Census {

    /** The time for answers that the master's list gives no reason to expect, as from a minion whose cached grains are stale. */
    private static final Duration FOR_THE_UNEXPECTED = Duration.ofSeconds(1);

    /** After this, minions that are not listed no longer wait for the members' answers. */
    private static final Duration FOR_OUTSIDERS = Duration.ofSeconds(2);

    private final class Round implements PoolCalls.Awaited {
        final long number = calls.takeNumber();
        final Call question = pool.spec().census();
        final Jid jid = calls.publish(pool.spec().target(), question, this::replied);
        final Set<MinionId> listed = new LinkedHashSet<>();
        final Set<MinionId> answered = new HashSet<>();
        final Set<Member> awaited = new LinkedHashSet<>();

        /** Members in doubt that had answered to their names before it was published. */
        final Set<MinionId> alive = Set.copyOf(heardFrom);

        @Nullable
        Instant repliedAt;

        boolean isTimeUp;
        boolean hasEnded;

        private void replied(PublishResult result) {
            if (!equals(round)) {
                return;
            }
            refusals.replied(question, result);
            if (result instanceof PublishResult.Accepted accepted) {
                takeList(this, accepted.minions());
            } else {
                round = null;
            }
        }

        @Override
        public void timeIsUp() {
            isTimeUp = true;
        }

        @Override
        public @Nullable MinionId anyAsked() {
            return listed.stream().findFirst().orElse(null);
        }
    }

    final Refusals refusals;
    private final Pool pool;
    private final PoolCalls calls;
    private final GroupLookup lookup;

    /**
     * A member that was silent in a census, and may no longer match. It leaves if it has answered to its name both before and after one.
     *
     * @param asOf the number of the first ping after that census
     */
    private record Doubt(long asOf, boolean wasAliveBefore, boolean isListed) {}

    private final Map<MinionId, Doubt> inDoubt = new LinkedHashMap<>();
    private final Set<MinionId> heardFrom = new HashSet<>();

    /** Minions that the master lists for want of their grains, and that do not match. */
    private final Set<MinionId> outsiders = new HashSet<>();

    /** The last one. It takes late answers too. */
    private @Nullable Round round;

    private boolean hasNewTarget;
    private boolean hadAllAnswers;
    private long wanted;

    /** Nothing that could change the members or their groups has been seen, or missed, since the question of this number. */
    private long quietSince = 1;

    private long listedAsOf;
    private long completeAsOf;

    Census(Pool pool, PoolCalls calls) {
        this.pool = pool;
        this.calls = calls;
        this.refusals = new Refusals(calls);
        this.lookup = new GroupLookup(pool, calls);
    }

    /** What was found so far no longer counts. With a new target, a live member that it does not list leaves at once. */
    void restart(boolean targetHasChanged) {
        abandon();
        refusals.forget();
        outsiders.clear();
        inDoubt.clear();
        hasNewTarget |= targetHasChanged;
        listedAsOf = 0;
        completeAsOf = 0;
    }

    private void abandon() {
        if (round != null) {
            calls.deadlines.clear(round);
        }
        round = null;
        lookup.abandon();
    }

    void signedIn(MinionId minion) {
        Member member = pool.find(minion);
        if (member == null && pool.spec().target().mayMatch(minion)) {
            quietSince = calls.nextNumber();
        } else if (member != null && member.isForgotten()) {
            want(calls.nextNumber());
        } else if (member != null) {
            grainsMayHaveChanged();
        }
    }

    /** A member has restarted, or has run a job. */
    void grainsMayHaveChanged() {
        quietSince = pool.spec().groupBy() == null ? quietSince : calls.nextNumber();
    }

    /** The oldest census that will do for a batch that began at that number. A minion can match a name anew only by signing in. */
    long neededFor(long batchBegan) {
        return isListExact() && hadAllAnswers ? Math.min(batchBegan, quietSince) : batchBegan;
    }

    void gap() {
        quietSince = calls.nextNumber();
        if (isUnderWay()) {
            abandon();
        }
    }

    private boolean isUnderWay() {
        return round != null && round.number > completeAsOf;
    }

    void want(long number) {
        wanted = Math.max(wanted, number);
    }

    /** Whether a census from that number on has shown who is no member. */
    boolean hasListedSince(long number) {
        return listedAsOf >= number;
    }

    boolean isCompleteSince(long number) {
        return completeAsOf >= number;
    }

    boolean doubts(Member member) {
        return inDoubt.containsKey(member.id);
    }

    /** It may come back without signing in. */
    void memberWasForgotten() {
        hadAllAnswers = false;
    }

    boolean hasNewTarget() {
        return hasNewTarget;
    }

    /** It has answered the ping of that number to its name. */
    void heardFrom(Member member, long ping) {
        Doubt doubt = inDoubt.get(member.id);
        if (doubt != null && ping >= doubt.asOf && doubt.wasAliveBefore && !member.isAtWork()) {
            if (doubt.isListed) {
                outsiders.add(member.id);
            }
            inDoubt.remove(member.id);
            pool.remove(member);
        } else if (!pool.isSurelyMember(member) && heardFrom.add(member.id)) {
            want(calls.nextNumber());
        }
    }

    void decide() {
        if (!isUnderWay() && completeAsOf < wanted && refusals.mayCall()) {
            round = new Round();
        }
    }

    /** Whether the master's list is the whole truth. */
    private boolean isListExact() {
        return pool.spec().target().goesByName() && !calls.master.syndic();
    }

    private void takeList(Round current, List<MinionId> listed) {
        current.repliedAt = calls.now();
        current.listed.addAll(listed);
        Stream.concat(listed.stream(), pool.spec().target().names().stream())
                .filter(name -> !outsiders.contains(name))
                .forEach(pool::enrol);
        for (Member member : pool.members()) {
            if (current.answered.contains(member.id)) {
                continue;
            }
            if (hasLeft(current, member)) {
                pool.remove(member);
            } else if (isListExact() && !current.listed.contains(member.id)) {
                pool.change(member, member.isAtWork() ? () -> {} : member::stayedSilent);
            } else if (current.alive.contains(member.id)
                    || (member.health() != State.DOWN && (!member.isAtWork() || member.group == null))) {
                current.awaited.add(member);
            }
        }
        calls.deadlines.set(current, calls.now().plus(calls.master.gatherJobTimeout()));
    }

    /** Returns whether that was an answer to the census. A member that has lost its grain keeps its group, since its cluster would otherwise look smaller and complete. */
    boolean answered(Jid jid, MinionId name, JobReturn answer) {
        Round current = round;
        if (current == null || !current.jid.equals(jid)) {
            return false;
        }
        current.answered.add(name);
        outsiders.remove(name);
        Member member = pool.enrol(name);
        current.awaited.remove(member);
        heardFrom.remove(name);
        inDoubt.remove(name);
        String value =
                pool.spec().groupBy() == null ? "" : answer.retcode() != 0 ? null : Controls.Groups.nameIn(answer);
        boolean keepsGroup = member.confirmed && member.group != null && (value == null || value.isEmpty());
        pool.change(member, () -> {
            member.group = keepsGroup ? member.group : value;
            member.showedUp();
        });
        return true;
    }

    void advance() {
        Round current = round;
        if (current == null || current.repliedAt == null || !isUnderWay()) {
            return;
        }
        if (!current.hasEnded && (current.isTimeUp || hasAllAnswers(current, current.repliedAt))) {
            end(current);
        }
        boolean isComplete = current.hasEnded && lookup.isDone();
        boolean knowsOutsiders =
                current.hasEnded || (!calls.master.syndic() && calls.hasPassed(current.repliedAt.plus(FOR_OUTSIDERS)));
        if (isComplete || (knowsOutsiders && listedAsOf < current.number)) {
            listedAsOf = current.number;
            completeAsOf = isComplete ? current.number : completeAsOf;
            pool.line.changed();
        }
    }

    /** A master does not know the minions behind a syndic. */
    private boolean hasAllAnswers(Round current, Instant repliedAt) {
        return current.awaited.isEmpty()
                && !calls.master.syndic()
                && (calls.hasPassed(repliedAt.plus(FOR_THE_UNEXPECTED))
                        || (isListExact() && current.answered.size() >= current.listed.size()));
    }

    private void end(Round current) {
        current.hasEnded = true;
        calls.deadlines.clear(current);
        inDoubt.clear();
        for (Member member : pool.members()) {
            if (!current.answered.contains(member.id)
                    && (!member.isAtWork()
                            || member.group == null
                            || !(current.listed.contains(member.id) || calls.master.syndic()))) {
                missed(current, member);
            }
        }
        hasNewTarget = false;
        hadAllAnswers = pool.members().stream()
                .allMatch(member -> member.confirmed && member.row().counts());
        heardFrom.removeAll(current.alive);
        pool.pings.send(List.copyOf(inDoubt.keySet()));
        lookup.begin(current.listed);
    }

    private void missed(Round current, Member member) {
        if (current.awaited.contains(member)) {
            pool.checks.dropQuestionOf(member);
            pool.change(member, member::stayedSilent);
        }
        Target target = pool.spec().target();
        boolean isListed = current.listed.contains(member.id);
        if (!target.isList() && !(isListed && target.goesByName())) {
            inDoubt.put(member.id, new Doubt(calls.nextNumber(), current.alive.contains(member.id), isListed));
        }
    }

    /** That it is not listed proves little: nor is a dead member whose key has been deleted, or one behind a syndic. */
    private boolean hasLeft(Round current, Member member) {
        Target target = pool.spec().target();
        return !target.mayMatch(member.id)
                || (hasNewTarget
                        && isListExact()
                        && !target.isList()
                        && !current.listed.contains(member.id)
                        && member.health() != State.DOWN);
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.of(refusals.retryAt()),
                Stream.ofNullable(round == null ? null : round.repliedAt)
                        .flatMap(at -> Stream.of(at.plus(FOR_THE_UNEXPECTED), at.plus(FOR_OUTSIDERS))));
    }
}
