package dev.saltbatch.batch.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a batch would do, worked out from a preview's ping, or from that of a batch that waits for approval.
 *
 * @param order the minions that would run, as they are queued
 * @param windows the calendar's next few
 * @param notInTarget those of {@code down} that {@code limit_to} names and the target lacks
 * @param passedOver whether a {@code limit_to} that it shares with other batches leaves it no minion
 * @param obstacle why no minion would start
 * @param stages the last is the sliding window
 * @param expectedTime from earlier batches, without waits for approval, groups or other batches
 */
public record Plan(
        List<MinionId> order,
        List<MinionId> down,
        List<MinionId> notInTarget,
        List<MinionId> outsideSubset,
        List<Stage> stages,
        List<Group> groups,
        @Nullable Integer maxFailures,
        @Nullable Duration expectedTime,
        int withoutHistory,
        @Nullable String obstacle,
        BatchSpec spec,
        List<Window> windows,
        @Nullable Integer windowsNeeded,
        @Nullable String freeze,
        List<GateReading> gates,
        PoolOutlook pools,
        boolean passedOver,
        Instant madeAt) {
    private static final int WINDOWS_SHOWN = 5;

    /** Group limits can swap a stage's minions for later ones. */
    public record Stage(int window, List<MinionId> minions) {}

    /** The group with no name holds the minions that lack the grain. */
    public record Group(@Nullable String name, List<MinionId> minions) {}

    public static Plan of(
            StoredBatch preview,
            @Nullable OpeningHours hours,
            @Nullable String freeze,
            List<GateReading> gates,
            PoolOutlook allPools,
            Instant now) {
        Controls controls = preview.spec().controls();
        List<MinionRecord> all = preview.minions().stream()
                .sorted(preview.spec()
                        .order(preview.jid(), MinionRecord::id, MinionRecord::expected, MinionRecord::group))
                .toList();
        List<MinionRecord> up = all.stream()
                .filter(endedFor(Reason.Code.PREVIEW).or(minion -> minion.state() == MinionState.QUEUED))
                .toList();
        boolean subsetToCome = controls.subset() != null
                && preview.status().startedAt() == null
                && preview.status().checkpoint().approval() == null;
        List<MinionRecord> chosen = subsetToCome
                ? up.stream()
                        .limit(requireNonNull(controls.subset()).outOf(up.size()))
                        .toList()
                : up;
        var byGroup = new LinkedHashMap<Optional<String>, List<MinionId>>();
        chosen.forEach(minion -> byGroup.computeIfAbsent(Optional.ofNullable(minion.group()), name -> new ArrayList<>())
                .add(minion.id()));
        Controls.Groups grouping = controls.groups();
        List<MinionId> order = grouping != null && grouping.inTurn()
                ? byGroup.values().stream().flatMap(List::stream).toList()
                : namesOf(chosen, minion -> true);
        List<Stage> stages = stages(preview, order);
        Map<MinionId, Long> times = chosen.stream()
                .filter(minion -> minion.expected() != null)
                .collect(Collectors.toMap(
                        MinionRecord::id,
                        minion -> requireNonNull(minion.expected()).toMillis()));
        Checkpoint checkpoint = preview.status().checkpoint();
        Share changed = checkpoint.controls().tuning().maxFailures();
        Share most = changed != null ? changed : controls.failures().most();
        PoolOutlook pools = allPools.of(order);
        Duration length = times.isEmpty()
                ? null
                : length(preview.spec(), stages, times, controls.ignorePools() == null ? pools.groups() : List.of());
        Instant from = Collections.max(List.of(now, requireNonNullElse(controls.notBefore(), Instant.EPOCH)));
        return new Plan(
                order,
                namesOf(all, minion -> minion.state() == MinionState.DOWN || minion.state() == MinionState.PINGING),
                namesOf(all, endedFor(Reason.Code.NOT_IN_TARGET)),
                subsetToCome
                        ? namesOf(up.subList(chosen.size(), up.size()), minion -> true)
                        : namesOf(all, endedFor(Reason.Code.SUBSET)),
                stages,
                grouping == null
                        ? List.of()
                        : byGroup.entrySet().stream()
                                .map(group -> new Group(group.getKey().orElse(null), group.getValue()))
                                .toList(),
                most == null ? null : most.outOf(Math.max(order.size(), checkpoint.answered())),
                length,
                controls.order() == Order.SLOWEST_FIRST || !times.isEmpty() ? order.size() - times.size() : 0,
                controls.notAfter() != null && !controls.notAfter().isAfter(now)
                        ? "not_after has passed, so no minion would start."
                        : Reason.textOf(checkpoint.controls().stop()),
                preview.spec(),
                hours == null
                        ? List.of()
                        : hours.from(from).limit(WINDOWS_SHOWN).toList(),
                hours == null || length == null
                        ? null
                        : hours.endOf(from, length)
                                .map(end -> (int) hours.from(from)
                                        .filter(window -> window.start().isBefore(end))
                                        .count())
                                .orElse(null),
                freeze,
                gates,
                pools,
                all.isEmpty() && preview.status().state() == BatchState.SUCCEEDED,
                now);
    }

    private static Duration length(
            BatchSpec spec, List<Stage> stages, Map<MinionId, Long> times, List<PoolGroup> pools) {
        long usual = times.values().stream().mapToLong(Long::longValue).sum() / times.size();
        var schedule = new DurationModel(spec.pacing(), spec.controls().waves());
        var remaining = new HashMap<MinionId, Long>();
        for (Stage stage : stages) {
            for (MinionId minion : stage.minions()) {
                long time = times.getOrDefault(minion, usual);
                remaining.put(minion, time);
                schedule.start(time, stage.window());
            }
            schedule.awaitAll();
        }
        long watched = stages.stream()
                .skip(spec.hasFirstRules() ? 1 : 0)
                .filter(stage -> !stage.minions().isEmpty())
                .count();
        return schedule.lengthWithin(pools, remaining, spec.pacing())
                .plus(spec.controls().monitoring().waitsOf(watched));
    }

    /** What a person should know before starting it. */
    public List<String> notes() {
        var notes = new ArrayList<String>();
        if (freeze != null) {
            notes.add(freeze);
        }
        if (obstacle != null) {
            notes.add(obstacle);
        }
        notes.addAll(RequestNotes.of(spec));
        notes.addAll(pools.notes(spec.controls().ignorePools() != null));
        notInTarget.stream()
                .limit(10)
                .forEach(name -> notes.add(
                        name + " is named in limit_to, but the target does not match it. It counts as down."));
        if (spec.putsIdIntoArguments()) {
            order.stream()
                    .filter(minion -> !Placeholders.isSafe(minion.value()))
                    .limit(10)
                    .forEach(minion -> notes.add(minion + " would fail: its id cannot stand in a step's arguments."));
        }
        if (spec.onlyWatches()) {
            notes.add("No minion is left to run. It only makes up for the watch after the last one.");
        } else if (order.isEmpty()) {
            notes.add(
                    passedOver
                            ? "limit_to names none of its minions, so it would be passed over."
                            : down.isEmpty() ? "The target matches no minion." : "No targeted minion answered.");
        }
        groups.stream()
                .filter(group -> group.name() == null)
                .forEach(group -> notes.add("Minions without the group_by grain form one group: "
                        + group.minions().size() + " of " + order.size() + "."));
        Controls.Groups grouping = spec.controls().groups();
        if (grouping != null && grouping.order() != null) {
            grouping.order().stream()
                    .filter(named -> groups.stream().noneMatch(group -> named.equals(group.name())))
                    .forEach(named -> notes.add(
                            "group_order names " + named + ", but no minion that would run is in that group."));
        }
        if (withoutHistory > 0) {
            notes.add("Minions with no earlier run to go by: " + withoutHistory + " of " + order.size() + ".");
        }
        return notes;
    }

    /** Of a batch that has begun, the stages that are left. */
    private static List<Stage> stages(StoredBatch batch, List<MinionId> order) {
        Checkpoint checkpoint = batch.status().checkpoint();
        int base = Math.max(order.size(), checkpoint.answered());
        var stages = new ArrayList<Stage>();
        int from = 0;
        for (WindowSize size : batch.spec().controls().stages().stream()
                .skip(checkpoint.stage().number() - 1L)
                .toList()) {
            int left = size.outOf(base) - (stages.isEmpty() ? checkpoint.stage().started() : 0);
            int to = Math.min(order.size(), from + left);
            stages.add(new Stage(size.outOf(base), order.subList(from, Math.max(from, to))));
            from = Math.max(from, to);
        }
        Pacing pacing = checkpoint.controls().tuning().over(batch.spec().pacing());
        stages.add(new Stage(pacing.window().outOf(base), order.subList(from, order.size())));
        return stages;
    }

    private static Predicate<MinionRecord> endedFor(Reason.Code code) {
        return minion -> minion.hasReason(code);
    }

    private static List<MinionId> namesOf(List<MinionRecord> minions, Predicate<MinionRecord> wanted) {
        return minions.stream().filter(wanted).map(MinionRecord::id).toList();
    }
}
