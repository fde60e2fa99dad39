package dev.saltbatch.summary;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.returns.AttemptId;
import dev.saltbatch.store.returns.Outline;
import dev.saltbatch.store.returns.ReturnOpener;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.summary.DigestRepository.Ending;
import dev.saltbatch.summary.DigestRepository.Example;
import dev.saltbatch.summary.DigestRepository.StateRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Folds a batch's equal results together, from the digests that are stored with them. */
@Service
public class Summaries {

    private static final int OUTLINES_AT_ONCE = 500;

    /** Every state in which a minion has ended. */
    private static final List<MinionState> TROUBLE_FIRST = List.of(
            MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN, MinionState.SKIPPED, MinionState.SUCCEEDED);

    private static final List<String> OUTCOMES = List.of("failed", "would_change", "changed");
    private static final Comparator<List<MinionId>> LARGEST_FIRST =
            Comparator.<List<MinionId>>comparingInt(names -> -names.size()).thenComparing(names -> names.get(0));

    /**
     * A page of each list.
     *
     * @param troubleFirst whether failures come before larger groups
     * @param returnBytes the room for returns on the page
     */
    public record Wanted(int skipped, int limit, boolean troubleFirst, int returnBytes) {}

    /** Where there is a return, it decides. A failure's reason also counts its states, which must not split a cause. */
    private record Kind(
            MinionState state,
            @Nullable Integer step,
            Reason.@Nullable Code code,
            @Nullable Object returnOrReason,
            boolean rescued) {
        static Kind of(Ending ending, LongUnaryOperator keyed) {
            Long digest = ending.digest();
            Object returnOrReason = digest == null
                    ? ending.reason()
                    : ending.inTheClear() ? (Object) keyed.applyAsLong(digest) : digest;
            return new Kind(ending.state(), ending.step(), ending.code(), returnOrReason, ending.rescued());
        }
    }

    private record Group(Kind kind, @Nullable String reason, List<MinionId> minions) {
        static Group of(Kind kind, List<Ending> alike) {
            Ending first = alike.get(0);
            boolean oneReason = alike.stream().allMatch(ending -> Objects.equals(ending.reason(), first.reason()));
            List<MinionId> minions = alike.stream()
                    .map(ending -> new MinionId(ending.minion()))
                    .sorted()
                    .toList();
            return new Group(kind, oneReason ? first.reason() : null, minions);
        }

        String example() {
            return minions.get(0).value();
        }
    }

    private final DatabaseThreads database;
    private final Sql sql;
    private final DigestRepository digests;
    private final StoredReturns returns;

    Summaries(DatabaseThreads database, Sql sql, DigestRepository digests, StoredReturns returns) {
        this.returns = returns;
        this.database = database;
        this.sql = sql;
        this.digests = digests;
    }

    /** For an account that may not see the batch's returns, nothing in it comes from one. */
    public Mono<Summary> of(BatchView batch, Account by, Wanted page) {
        boolean withReturns = batch.isOpenTo(by);
        return database.run(() -> {
            List<Group> groups = groups(batch.jid());
            List<Summary.State> states = withReturns ? states(batch) : List.of();
            List<Group> shown = groups.stream()
                    .sorted(Comparator.comparingInt(group -> page.troubleFirst()
                            ? TROUBLE_FIRST.indexOf(group.kind().state())
                            : 0))
                    .skip(page.skipped())
                    .limit(page.limit())
                    .toList();
            return new Summary(
                    results(batch.jid(), shown, withReturns, page.returnBytes()),
                    groups.size(),
                    states.stream().skip(page.skipped()).limit(page.limit()).toList(),
                    states.size(),
                    jobs(batch));
        });
    }

    /** The minions that ended as that one did, itself included. */
    public Mono<List<MinionId>> minionsLike(BatchView batch, String minion) {
        return database.run(() -> like(batch.jid(), minion));
    }

    /** Blocks. */
    public List<MinionId> like(Jid batch, String minion) {
        return groups(batch).stream()
                .map(Group::minions)
                .filter(names -> names.stream().anyMatch(name -> name.value().equals(minion)))
                .findFirst()
                .orElseThrow(() -> new BadRequest(
                        "like",
                        BadRequest.show(minion) + " has not ended in batch " + batch
                                + ". Give a minion from its summary."));
    }

    /** {@code key} is a {@link Summary.State#key}. */
    public Mono<List<MinionId>> minionsWithState(BatchView batch, String key, Account by) {
        batch.requireOpenTo(by);
        return database.run(() -> states(batch).stream()
                .filter(state -> state.key().equals(key))
                .findFirst()
                .orElseThrow(
                        () -> new BadRequest("state_key", BadRequest.show(key) + " is not from this batch's summary."))
                .minions());
    }

    private List<Group> groups(Jid batch) {
        ReturnOpener opener = returns.opener(batch.value());
        return sql.withoutNestedLoops(() -> digests.findEndings(batch.value())).stream()
                .filter(ending -> TROUBLE_FIRST.contains(ending.state()))
                .collect(Collectors.groupingBy(ending -> Kind.of(ending, opener::keyed)))
                .entrySet()
                .stream()
                .map(alike -> Group.of(alike.getKey(), alike.getValue()))
                .sorted(Comparator.comparing(Group::minions, LARGEST_FIRST))
                .toList();
    }

    private List<Summary.Result> results(Jid batch, List<Group> groups, boolean withReturns, int returnBytes) {
        List<String> names = groups.stream().map(Group::example).toList();
        Map<String, Example> examples =
                sql.withoutNestedLoops(() -> digests.findExamples(batch.value(), names)).stream()
                        .collect(Collectors.toMap(Example::minion, example -> example));
        var results = new ArrayList<Summary.Result>();
        ReturnOpener opener = returns.opener(batch.value());
        int room = returnBytes;
        for (Group group : groups) {
            Example example = examples.get(group.example());
            String cause = null;
            String returned = null;
            if (withReturns && example != null) {
                cause = opener.outline(example.id(), example.sealedOutline(), example.clearCause(), null)
                        .map(Outline::cause)
                        .orElse(null);
                if (example.returnBytes() <= room) {
                    room -= example.returnBytes();
                    returned = digests.findReturn(batch.value(), example.minion())
                            .map(row -> opener.json(example.id(), row.sealed(), row.clear()))
                            .orElse(null);
                }
            }
            results.add(new Summary.Result(
                    group.kind().state(),
                    group.kind().step(),
                    group.kind().code(),
                    group.reason(),
                    group.minions(),
                    example == null ? null : example.retcode(),
                    cause,
                    returned,
                    withReturns && example != null && returned == null,
                    group.kind().rescued()));
        }
        return results;
    }

    /** Failures first, but those that only follow from another come last. */
    private List<Summary.State> states(BatchView batch) {
        if (!batch.fun().contains("state.")) {
            return List.of();
        }
        Map<Object, List<StateRun>> runs =
                sql.withoutNestedLoops(() -> digests.findStateRuns(batch.jid().value())).stream()
                        .collect(Collectors.groupingBy(StateRun::outline));
        var states = new HashMap<List<?>, Summary.State>();
        outlines(batch.jid(), runs.values().stream().map(equal -> equal.get(0)).toList())
                .forEach((key, outline) -> requireNonNull(runs.get(key)).stream()
                        .collect(Collectors.groupingBy(StateRun::step))
                        .forEach((step, ofStep) -> {
                            List<MinionId> names = ofStep.stream()
                                    .map(run -> new MinionId(run.minion()))
                                    .sorted()
                                    .toList();
                            var seen = new HashSet<List<?>>(); // one ID can stand for several states
                            outline.stream()
                                    .filter(state -> seen.add(List.of(state.digest(), state.comment())))
                                    .forEach(state -> states.computeIfAbsent(
                                                    List.of(step, state.digest(), state.comment()),
                                                    unused -> new Summary.State(step, state, new ArrayList<>()))
                                            .minions()
                                            .addAll(names));
                        }));
        states.values().forEach(state -> Collections.sort(state.minions()));
        return states.values().stream()
                .sorted(Comparator.comparing((Summary.State one) -> one.state().byRequisite())
                        .thenComparingInt(one -> OUTCOMES.indexOf(one.state().outcome()))
                        .thenComparing(Summary.State::minions, LARGEST_FIRST)
                        .thenComparing(one -> one.state().id())
                        .thenComparing(Summary.State::key))
                .toList();
    }

    /** The outline of each of those runs, by {@link StateRun#outline}. */
    private Map<Object, List<ReturnDigest.NotableState>> outlines(Jid batch, List<StateRun> runs) {
        var outlines = new HashMap<Object, List<ReturnDigest.NotableState>>();
        ReturnOpener opener = returns.opener(batch.value());
        for (int from = 0; from < runs.size(); from += OUTLINES_AT_ONCE) {
            var piece = runs.subList(from, Math.min(runs.size(), from + OUTLINES_AT_ONCE));
            List<String> minions = piece.stream().map(StateRun::minion).toList();
            Map<AttemptId, Object> wanted = piece.stream().collect(Collectors.toMap(StateRun::id, StateRun::outline));
            digests.findOutlines(batch.value(), minions).stream()
                    .filter(row -> wanted.containsKey(row.id()))
                    .forEach(row -> opener.outline(row.id(), row.sealed(), null, row.clear())
                            .ifPresent(outline -> outlines.put(wanted.get(row.id()), outline.states())));
        }
        return outlines;
    }

    /** Empty for a batch of one job, whose counts say it all. */
    private List<Summary.Job> jobs(BatchView batch) {
        if (batch.steps().size() == 1) {
            return List.of();
        }
        var counts = new HashMap<List<?>, Integer>();
        var all = new ArrayList<>(
                sql.withoutNestedLoops(() -> digests.countEnded(batch.jid().value(), MinionState.RUNNING)));
        all.addAll(digests.countRunning(batch.jid().value(), MinionState.RUNNING));
        for (DigestRepository.JobCount count : all) {
            int job = count.job();
            while (batch.step(job).place().kind() != Place.Kind.JOB) {
                job++;
            }
            if (job == count.job() || count.state() != MinionState.SUCCEEDED) {
                counts.merge(List.of(job, count.state()), (int) count.minions(), Integer::sum);
            }
        }
        return IntStream.rangeClosed(1, batch.steps().size())
                .filter(job -> batch.step(job).place().kind() == Place.Kind.JOB)
                .mapToObj(job -> {
                    ToIntFunction<MinionState> in = state -> counts.getOrDefault(List.of(job, state), 0);
                    return new Summary.Job(
                            batch.step(job),
                            in.applyAsInt(MinionState.RUNNING),
                            in.applyAsInt(MinionState.SUCCEEDED),
                            in.applyAsInt(MinionState.FAILED),
                            in.applyAsInt(MinionState.TIMED_OUT),
                            in.applyAsInt(MinionState.SKIPPED));
                })
                .toList();
    }
}
