package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolChanges;
import dev.saltbatch.batch.state.PoolCheck;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.StoredPool;
import dev.saltbatch.pool.PoolRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The tables of one master's pools, in memory. */
final class SimulatedPools {

    /** One pool's rows. */
    static final class Rows {
        final String id;
        final Map<MinionId, PoolMember> members = new TreeMap<>();
        final List<StoredPool.MemberOrder> orders = new ArrayList<>();
        Map<String, ?> typed;
        PoolSpec spec;
        PoolCheck check;
        long version;

        /** Since when an owner has known this version. */
        Instant readAt = Instant.MAX;

        Rows(String id) {
            this.id = id;
        }
    }

    final Map<String, Rows> byName = new TreeMap<>();
    private final String master;
    private long lastId;

    SimulatedPools(String master) {
        this.master = master;
    }

    Rows put(String name, Map<String, ?> typed) {
        Rows rows = byName.computeIfAbsent(name, first -> new Rows(master + "/" + name + "/" + ++lastId));
        rows.typed = typed;
        rows.spec = PoolRequest.read(typed).resolve(name);
        rows.version++;
        rows.readAt = Instant.MAX;
        return rows;
    }

    void order(Rows pool, MinionId member, boolean forgets, Instant now) {
        pool.orders.add(new StoredPool.MemberOrder(++lastId, member, forgets, now));
    }

    String revision() {
        return byName.values().stream()
                .map(rows -> rows.id + "/" + rows.version + rows.orders)
                .collect(Collectors.joining());
    }

    List<StoredPool> read(Simulation world) {
        if (world.sabotage == Simulation.Sabotage.POOLS_ARE_NOT_READ) {
            return List.of();
        }
        return byName.values().stream()
                .map(rows -> new StoredPool(
                        rows.id,
                        rows.version,
                        rows.spec,
                        rows.check,
                        List.copyOf(rows.members.values()),
                        List.copyOf(rows.orders)))
                .toList();
    }

    /** An owner has been told the revision, and decides nothing before it has read the pools. */
    void polled(Instant now) {
        byName.values().forEach(rows -> rows.readAt = Collections.min(List.of(rows.readAt, now)));
    }

    void write(PoolChanges changes) {
        byName.values().stream().filter(rows -> rows.id.equals(changes.id())).forEach(rows -> {
            rows.check = requireNonNullElse(changes.check(), rows.check);
            changes.members().forEach(member -> rows.members.put(member.id(), member));

            changes.removed().forEach(rows.members::remove);
            rows.orders.removeIf(order -> changes.ordersApplied().contains(order.id()));
        });
    }

    @Override
    public String toString() {
        return byName.values().stream()
                .map(rows -> rows.id + rows.typed + rows.members.values())
                .collect(Collectors.joining("\n"));
    }
}
