package dev.saltbatch.machine;

import dev.saltbatch.store.DatabaseThreads;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Lists the known machines: those that a stored batch has targeted, or has used as an executor. */
@Service
public class Machines {
    private static final int LARGEST_READ = 1001;

    private final MachineRows rows;
    private final DatabaseThreads database;
    private volatile MachineSets remembered;

    Machines(MachineRows rows, DatabaseThreads database) {
        this.rows = rows;
        this.database = database;
        this.remembered = new MachineSets(rows);
    }

    /** In the order of their ids, with web2 before web10. */
    public Mono<List<MachineStatus>> list(MachineFilter filter, @Nullable Machine after, int limit) {
        return database.run(() -> page(filter, after, limit));
    }

    /** Reads some candidates at a time. Whenever those do not fill the page, one more rollout's successes are taken out of the rest. */
    private List<MachineStatus> page(MachineFilter filter, @Nullable Machine after, int limit) {
        List<BatchOutline> all = rows.batches(filter.name());
        if (remembered.isOutdated(all.size())) {
            remembered = new MachineSets(rows);
        }
        MachineSets sets = remembered;
        List<BatchOutline> counted = all.stream().filter(BatchOutline::counts).toList();
        List<CountedRollout> rollouts = CountedRollout.allOf(counted);
        List<BatchOutline> listed = filter.needsPartInNamedRollout() ? counted : all;
        BitSet candidates = sets.machinesOf(listed, filter.needsPartInNamedRollout() ? filter.name() : null);

        Instant since = filter.noSuccessSince();
        var unread = new ArrayDeque<MachineSets.Successes>();
        for (MachineSets.Successes successes : largestSince(since, rollouts)) {
            if (sets.holds(successes)) {
                sets.takeOut(candidates, successes);
            } else {
                unread.add(successes);
            }
        }

        var page = new ArrayList<MachineStatus>();
        Machine last = after;
        for (int size = limit; ; size = LARGEST_READ) {
            List<Machine> some = sets.first(candidates, filter.byMasterAndId(), last, size);
            stillIn(listed, statusesOf(some, rollouts))
                    .filter(status -> since == null || !status.hasSuccessSince(since))
                    .limit(limit - page.size())
                    .forEach(page::add);
            if (page.size() == limit || some.size() < size) {
                return page;
            }
            last = some.get(size - 1);
            Optional.ofNullable(unread.poll()).ifPresent(successes -> sets.takeOut(candidates, successes));
        }
    }

    /** The successes of a rollout that is at work can still change, so they are never remembered. */
    private static List<MachineSets.Successes> largestSince(@Nullable Instant since, List<CountedRollout> rollouts) {
        return since == null
                ? List.of()
                : rollouts.stream()
                        .filter(rollout ->
                                !rollout.end().isBefore(since) && rollout.end().isBefore(Instant.MAX))
                        .sorted(Comparator.comparingInt(CountedRollout::size).reversed())
                        .limit(MachineSets.MOST_ROLLOUTS)
                        .map(rollout -> MachineSets.Successes.of(rollout, since))
                        .toList();
    }

    /** Goes back through the rollouts in growing steps, for each machine until no older rollout can hold a later success. */
    private Collection<MachineStatus> statusesOf(List<Machine> machines, List<CountedRollout> rollouts) {
        var statuses = new LinkedHashMap<Machine, MachineStatus>();
        machines.forEach(machine -> statuses.put(machine, new MachineStatus(machine, null, null)));
        for (int from = 0, step = 4; from < rollouts.size(); from += step, step *= 4) {
            Instant end = rollouts.get(from).end();
            List<Machine> open = statuses.values().stream()
                    .filter(status -> !status.hasSuccessSince(end))
                    .map(MachineStatus::machine)
                    .toList();
            if (open.isEmpty()) {
                break;
            }
            rows.statusesIn(rollouts.subList(from, Math.min(rollouts.size(), from + step)), open)
                    .forEach(found ->
                            statuses.computeIfPresent(found.machine(), (machine, status) -> status.with(found)));
        }
        return statuses.values();
    }

    /** Retention may have removed the last batch of a machine that is remembered. */
    private Stream<MachineStatus> stillIn(List<BatchOutline> batches, Collection<MachineStatus> statuses) {
        List<Machine> withoutRun = statuses.stream()
                .filter(status -> status.lastRun() == null)
                .map(MachineStatus::machine)
                .toList();
        Set<Machine> known = withoutRun.isEmpty() ? Set.of() : Set.copyOf(rows.machinesOf(batches, withoutRun));
        return statuses.stream().filter(status -> status.lastRun() != null || known.contains(status.machine()));
    }
}
