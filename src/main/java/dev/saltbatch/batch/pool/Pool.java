package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolChanges;
import dev.saltbatch.batch.state.PoolCheck;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.StoredPool;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pool as the master's owner holds it: its members by group, and the rows that have yet to be stored. */
final class Pool {

    /** A survey is a census, and then a health check of every member. One is made this often, and less often for a large pool. */
    private static final Duration BETWEEN_SURVEYS = Duration.ofMinutes(1);

    private static final Duration PER_MEMBER = Duration.ofMillis(200);

    final PoolLedger ledger;
    final Census census;
    final HealthChecks checks;
    final NamePings pings;

    /** The batches that wait for the census. */
    final PoolLine line;

    final Set<Member> ungrouped = new LinkedHashSet<>();

    private final String id;
    private final PoolCalls calls;
    private final Map<MinionId, Member> members = new LinkedHashMap<>();
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final Set<MinionId> unstored = new LinkedHashSet<>();
    private final Set<Long> ordersApplied = new TreeSet<>();
    private Set<Long> ordersSeen = Set.of();
    private long version = -1;
    private PoolSpec spec;
    private PoolCheck check;
    private @Nullable PoolCheck storedCheck;
    private PoolCheck.Basis basis;
    private long surveyWanted;
    private long surveyAsOf;
    private long surveyedAsOf;
    private Instant nextSurvey = Instant.EPOCH;

    Pool(StoredPool stored, String master, PoolLedger ledger) {
        this.ledger = ledger;
        calls = ledger.calls;
        id = stored.id();
        spec = stored.spec();
        pings = new NamePings(calls);
        census = new Census(this, calls);
        checks = new HealthChecks(this, calls);
        line = new PoolLine(ledger.withOffers, this::hold);
        storedCheck = stored.check();
        basis = storedCheck != null
                ? storedCheck.membersOf()
                : new PoolCheck.Basis(master, spec.target(), spec.groupBy());
        check = storedCheck != null ? storedCheck : new PoolCheck(-1, basis, null, null);
        for (PoolMember row : stored.members()) {
            var member = new Member(row);
            members.put(member.id, member);
            peersOf(member.group).add(member);
        }
    }

    PoolSpec spec() {
        return spec;
    }

    boolean hasCheck() {
        return spec.healthy() != null;
    }

    /** Takes in the definition as it is now, and what people have said of members. Returns whether the definition is news. */
    boolean obey(StoredPool stored, String master) {
        boolean isNews = stored.version() != version;
        if (isNews) {
            redefine(stored, master);
        }
        for (StoredPool.MemberOrder order : stored.orders()) {
            Member member = members.get(order.minion());
            if (member != null && !ordersSeen.contains(order.id())) {
                change(member, order.forgets() ? member::forget : () -> member.clear(order.at()));
                if (!member.row().counts()) {
                    census.memberWasForgotten();
                }
            }
            ordersApplied.add(order.id());
        }
        ordersSeen = stored.orders().stream().map(StoredPool.MemberOrder::id).collect(Collectors.toSet());
        return isNews;
    }

    private void redefine(StoredPool stored, String master) {
        boolean hasNewCheck = !Objects.equals(spec.healthy(), stored.spec().healthy());
        PoolCheck.Basis before = basis;
        version = stored.version();
        spec = stored.spec();
        basis = new PoolCheck.Basis(master, spec.target(), spec.groupBy());
        boolean hasNewGrain = !Objects.equals(before.groupBy(), basis.groupBy());
        for (Member member : members()) {
            checks.dropQuestionOf(member);
            if (!before.master().equals(master)) {
                remove(member);
                continue;
            }
            change(member, () -> {
                member.group = !hasNewGrain ? member.group : spec.groupBy() == null ? "" : null;
                member.confirmed &= !hasNewGrain;
                if (hasNewCheck && member.health() != PoolMember.State.DOWN) {
                    member.needsCheck();
                }
            });
        }
        census.restart(!before.target().equals(basis.target()));
        checks.refusals.forget();
        var membersOf = new PoolCheck.Basis(master, check.membersOf().target(), basis.groupBy());
        check = new PoolCheck(version, membersOf, version == check.version() ? check.checkedAt() : null, null);
        surveyAsOf = 0;
        surveyedAsOf = 0;
        wantSurvey(calls.nextNumber());
    }

    @Nullable
    Member find(MinionId name) {
        return members.get(name);
    }

    List<Member> members() {
        return List.copyOf(members.values());
    }

    Member enrol(MinionId name) {
        Member member = members.get(name);
        if (member == null) {
            member = new Member(new PoolMember(
                    name,
                    spec.groupBy() == null ? "" : null,
                    false,
                    PoolMember.State.UNCHECKED,
                    calls.now(),
                    null,
                    null,
                    null));
            members.put(name, member);
            peersOf(member.group).add(member);
            unstored.add(name);
            member.updateRow(ledger.holderOf(name, this), hasCheck(), calls.now());
            tell(member.group, true);
        }
        return member;
    }

    void remove(Member member) {
        checks.dropQuestionOf(member);
        members.remove(member.id);
        peersOf(member.group).remove(member);
        unstored.add(member.id);
        tell(member.group, true);
    }

    /** The one way to change a member. */
    void change(Member member, Runnable change) {
        if (!member.equals(members.get(member.id))) {
            return;
        }
        PoolMember before = member.row();
        boolean wasIllForLong = member.isIllForLong();
        change.run();
        boolean differs = member.updateRow(ledger.holderOf(member.id, this), hasCheck(), calls.now());
        if (differs) {
            unstored.add(member.id);
        }
        if (before.confirmed() != member.confirmed
                || before.counts() != member.row().counts()) {
            line.changed();
        }
        if (!Objects.equals(before.group(), member.group)) {
            peersOf(before.group()).remove(member);
            peersOf(member.group).add(member);
            tell(before.group(), true);
        }
        tell(member.group, differs || wasIllForLong != member.isIllForLong());
    }

    private Set<Member> peersOf(@Nullable String group) {
        return group == null ? ungrouped : groupNamed(group).members;
    }

    Group groupNamed(String name) {
        return groups.computeIfAbsent(name, first -> new Group(this, name));
    }

    private void tell(@Nullable String group, boolean concernsWaiters) {
        if (group != null) {
            groupNamed(group).changed(concernsWaiters);
        } else if (concernsWaiters) {
            tellAll();
        }
    }

    /** Every batch that waits for it asks again. */
    void tellAll() {
        line.changed();
        groups.values().forEach(group -> group.changed(true));
    }

    Stream<PoolGroup> views() {
        return groups.values().stream().map(Group::view);
    }

    void wantSurvey(long number) {
        surveyWanted = Math.max(surveyWanted, number);
        census.want(number);
    }

    /** Every member is to have been asked for its health from this number on. */
    long surveyAsOf() {
        return surveyAsOf;
    }

    boolean isSurveyedSince(long number) {
        return surveyedAsOf >= number;
    }

    @Nullable
    String problem() {
        return census.refusals.problem() != null ? census.refusals.problem() : checks.refusals.problem();
    }

    void advance() {
        if (calls.hasPassed(nextSurvey)) {
            nextSurvey = calls.now()
                    .plus(Collections.max(List.of(BETWEEN_SURVEYS, PER_MEMBER.multipliedBy(members.size()))));
            wantSurvey(calls.nextNumber());
        }
        census.advance();
        if (surveyAsOf <= surveyedAsOf && surveyAsOf < surveyWanted && census.isCompleteSince(surveyWanted)) {
            surveyAsOf = surveyWanted;
            groups.values().forEach(checks::lookAt);
        }
        boolean ends = surveyAsOf > surveyedAsOf
                && census.isCompleteSince(surveyAsOf)
                && members.values().stream().allMatch(this::isSurveyed);
        surveyedAsOf = ends ? surveyAsOf : surveyedAsOf;
        boolean hasOtherProblem = !Objects.equals(problem(), check.problem());
        check = new PoolCheck(
                check.version(),
                census.hasNewTarget() ? check.membersOf() : basis,
                ends ? calls.now() : check.checkedAt(),
                problem());
        if (hasOtherProblem) {
            tellAll();
        } else if (ends) {
            line.changed();
        }
    }

    /** For a target by grains, an older master also lists minions whose grains it lacks. Their health says nothing about the pool. */
    boolean isSurelyMember(Member member) {
        return !census.doubts(member) && (member.confirmed || (spec.target().goesByName() && spec.groupBy() == null));
    }

    /** Whether it may not start before it has answered as a member. */
    boolean awaitsCensus(Member member) {
        return !member.isForgotten() && (member.group == null || (spec.groupBy() != null && !member.confirmed));
    }

    private boolean isSurveyed(Member member) {
        return member.answeredAsOf >= surveyAsOf
                || member.group == null
                || !member.row().counts()
                || member.isAtWork()
                || !isSurelyMember(member)
                || (member.health() == PoolMember.State.DOWN && !member.isSeenAlive() && !member.isAwaited());
    }

    private PoolLine.Hold hold() {
        List<MinionId> unknown = members.values().stream()
                .filter(this::awaitsCensus)
                .map(member -> member.id)
                .limit(5)
                .toList();
        String why = problem() != null
                ? " cannot be checked. " + problem()
                : unknown.isEmpty()
                        ? " waits for its members to answer."
                        : " has yet to learn whether these are members, and of which group: "
                                + unknown.stream().map(MinionId::value).collect(Collectors.joining(", ")) + ".";
        return new PoolLine.Hold(spec.name(), () -> "Pool " + spec.name() + why, List.of());
    }

    void answered(Jid jid, MinionId name, JobReturn answer) {
        Member member = members.get(name);
        if (census.answered(jid, name, answer) || member == null) {
            return;
        }
        Long ping = pings.numberOf(jid);
        if (ping != null) {
            change(member, member::wasSeenAlive);
            census.heardFrom(member, ping);
        } else if (member.question != null && member.question.jid.equals(jid)) {
            checks.answered(member, member.question, answer);
        } else {
            census.grainsMayHaveChanged();
        }
    }

    /** It has been deleted. */
    void close() {
        members().forEach(checks::dropQuestionOf);
        census.restart(false);
        tellAll();
    }

    Stream<Instant> wakeTimes() {
        return Stream.of(Stream.of(nextSurvey), census.wakeTimes(), checks.wakeTimes())
                .flatMap(times -> times);
    }

    boolean hasChanges() {
        return !unstored.isEmpty() || !ordersApplied.isEmpty() || !check.equals(storedCheck);
    }

    PoolChanges takeChanges() {
        var changes = new PoolChanges(
                id,
                check.equals(storedCheck) ? null : check,
                unstored.stream()
                        .map(members::get)
                        .filter(Objects::nonNull)
                        .map(Member::row)
                        .toList(),
                unstored.stream().filter(name -> !members.containsKey(name)).toList(),
                List.copyOf(ordersApplied));
        unstored.clear();
        ordersApplied.clear();
        storedCheck = check;
        return changes;
    }
}
