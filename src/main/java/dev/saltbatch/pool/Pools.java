package dev.saltbatch.pool;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.plan.PoolOutlook;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.StoredPool;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Part;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores pools, and shows them with what the master's owner knows of their members. */
@Service
@Order(4)
public class Pools extends Definitions {

    /** A dead member is waited for, once for its group and once for its health. */
    private static final Duration FIRST_CHECK = Duration.ofSeconds(25);

    private static final Duration POLL = Duration.ofMillis(200);

    private final PoolRepository pools;
    private final PoolEventRepository events;
    private final StoredPools stored;
    private final Masters masters;
    private final Sql sql;

    Pools(
            PoolRepository pools,
            PoolEventRepository events,
            StoredPools stored,
            Masters masters,
            Sql sql,
            DatabaseThreads database,
            InstantSource clock) {
        super("pool", database, clock);
        this.pools = pools;
        this.events = events;
        this.stored = stored;
        this.masters = masters;
        this.sql = sql;
    }

    @Override
    protected Stream<Stored> find(Part part) {
        return pools
                .findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
                        part.after(), part.search(), Limit.of(part.most()))
                .stream()
                .map(row -> row.toView(stored.json));
    }

    @Override
    protected Optional<Stored> find(String name) {
        return pools.findById(name).map(row -> row.toView(stored.json));
    }

    @Override
    protected List<Stored> save(List<Edit> edits) {
        edits.forEach(edit -> note(edit.name(), "stored", edit.by()));
        List<PoolEntity> rows = edits.stream()
                .map(edit -> new PoolEntity(edit, clock.instant(), stored.json))
                .toList();
        return sql.saveAndWakeOwners(masters.names(), () -> pools.saveAllAndFlush(rows)).stream()
                .map(row -> row.toView(stored.json))
                .toList();
    }

    /** An owner's commit locks the pool before its history, and so does this. */
    @Override
    protected void remove(List<String> names, Account by) {
        sql.saveAndWakeOwners(masters.names(), () -> pools.remove(names) + events.dropPending(names));
        names.forEach(name -> note(name, "deleted", by));
    }

    private void note(String pool, String kind, Account by) {
        events.saveAndFlush(
                new PoolEventEntity(pool, new PoolEvent(clock.instant(), by.name(), kind, null, null, null)));
    }

    @Override
    protected void checkAlone(Map<String, ?> definition, Catalog catalog) {
        PoolRequest request = PoolRequest.read(definition);
        request.resolve(kind);
        if (masters.named(request.masterName()).isEmpty()) {
            throw new BadRequest(
                    "master",
                    BadRequest.show(request.masterName()) + " is not set up. Give one of: "
                            + String.join(", ", masters.names()) + ".");
        }
    }

    @Override
    protected Map<String, ?> masked(Stored pool, Catalog catalog) {
        var masked = new LinkedHashMap<String, @Nullable Object>(pool.definition());
        masked.computeIfPresent(
                "healthy",
                (field, check) -> SecretMask.over(Map.of(field, check)).get(field));
        return masked;
    }

    /** A viewer sees no arguments. */
    @Override
    protected Map<String, ?> visibleTo(Account by, Stored pool, Catalog catalog) {
        var shown = new LinkedHashMap<String, @Nullable Object>(masked(pool, catalog));
        if (!by.auditor() && !by.isUnlimited()) {
            shown.computeIfPresent("healthy", (field, check) -> SecretMask.MASK);
        }
        return shown;
    }

    @Override
    protected Mono<Map<String, String>> warningsOnceStored(List<String> names) {
        return Mono.defer(() -> {
            var open = new ArrayList<>(names);
            return database.await(
                            () -> {
                                while (!open.isEmpty()
                                        && stored.named(open.get(0))
                                                .map(PoolWarnings::isChecked)
                                                .orElse(true)) {
                                    open.remove(0);
                                }
                                return open.isEmpty();
                            },
                            POLL,
                            FIRST_CHECK)
                    .then(run(() -> {
                        var warnings = new HashMap<String, String>();
                        names.forEach(name -> stored.named(name)
                                .flatMap(PoolWarnings::of)
                                .ifPresent(text -> warnings.put(name, text)));
                        return warnings;
                    }));
        });
    }

    public Mono<List<PoolView>> views(Account by) {
        return all(by).flatMap(this::viewsOf);
    }

    public Mono<Some<PoolView>> views(Part part, Account by) {
        return page(part, by).flatMap(some -> viewsOf(some.items()).map(views -> new Some<>(views, some.last())));
    }

    private Mono<List<PoolView>> viewsOf(List<Stored> pools) {
        return run(() -> {
            var held = new HashMap<String, List<HeldBatch>>();
            return pools.stream().flatMap(shown -> viewOf(shown, held).stream()).toList();
        });
    }

    public Mono<PoolView> view(String name, Account by) {
        return get(name, by)
                .flatMap(shown -> run(() -> viewOf(shown, new HashMap<>()).orElseThrow(() -> notFound(name))));
    }

    /** Empty if it has been deleted meanwhile. {@code held} keeps what has been read of each master. */
    private Optional<PoolView> viewOf(Stored shown, Map<String, List<HeldBatch>> held) {
        String master =
                requireNonNullElse(new Fields(shown.definition()).get("master").text(), BatchRequest.DEFAULT_MASTER);
        return stored.named(shown.name())
                .map(pool -> new PoolView(
                        shown,
                        master,
                        pool.spec(),
                        pool.members(),
                        pool.check() == null ? null : pool.check().checkedAt(),
                        PoolWarnings.of(pool).orElse(null),
                        held.computeIfAbsent(master, first -> sql.run(jdbc -> HeldBatch.allOn(jdbc, master))).stream()
                                .filter(batch -> batch.pools().contains(shown.name()))
                                .toList()));
    }

    /** Newest first. A deleted pool keeps its history. */
    public Mono<List<PoolEvent>> history(String name, int most) {
        return run(() -> {
            List<PoolEvent> lines = Text.isStorable(name) ? events.findHistory(name, most) : List.of();
            if (lines.isEmpty()) {
                require(name, new Catalog());
            }
            return lines;
        });
    }

    /** Those that may count that batch's minions, without their members. Blocks. */
    private Stream<StoredPool> concernedBy(String master, BatchSpec batch) {
        return stored.withoutMembers(master).readable().stream()
                .filter(pool -> pool.spec().concerns(batch));
    }

    /** Whether any pool may count that batch's minions. */
    public Mono<Boolean> concern(String master, BatchSpec batch) {
        return run(() -> {
            StoredPools.OfMaster all = stored.withoutMembers(master);
            return !all.unreadable().isEmpty()
                    || all.readable().stream().anyMatch(pool -> pool.spec().concerns(batch));
        });
    }

    /** For a preview. Blocks. */
    public PoolOutlook outlook(String master, BatchSpec batch) {
        List<StoredPool> concerned = concernedBy(master, batch).toList();
        stored.addMembersAndOrders(concerned);
        return new PoolOutlook(
                concerned.stream()
                        .flatMap(pool -> PoolGroup.allOf(pool.spec(), pool.members()).stream())
                        .toList(),
                concerned.stream()
                        .filter(pool -> pool.check() == null || pool.check().problem() != null)
                        .flatMap(pool -> PoolWarnings.of(pool).stream())
                        .toList());
    }

    /** In the transaction that stores the batch. */
    public void noteIfIgnored(String master, Jid jid, BatchSpec batch, String by) {
        String why = batch.controls().ignorePools();
        if (why != null) {
            var event = new PoolEvent(clock.instant(), by, "ignored", null, jid.value(), why);
            concernedBy(master, batch)
                    .forEach(pool ->
                            events.saveAndFlush(new PoolEventEntity(pool.spec().name(), event)));
        }
    }
}
