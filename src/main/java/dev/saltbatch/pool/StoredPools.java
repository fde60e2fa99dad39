package dev.saltbatch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.PoolChanges;
import dev.saltbatch.batch.state.PoolCheck;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.StoredPool;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads a master's pools with their members, and writes what its owner has found out about them. Every method blocks. */
@Component
public class StoredPools {

    /** A subquery for {@code :master}. Its text changes whenever the owner has something new to read. */
    public static final String REVISION = """
            SELECT md5(string_agg(concat(id, version, ARRAY(SELECT id FROM pool_history WHERE pending AND pool = name ORDER BY id)), '' ORDER BY name))
            FROM pool WHERE master = :master""";

    /** Those that can be read, and the names of the others. */
    public record OfMaster(List<StoredPool> readable, List<String> unreadable) {}

    private record Row<T>(String pool, T value) {}

    private final Sql sql;
    final SealedJson json;

    StoredPools(Sql sql, BatchCipher cipher) {
        this.sql = sql;
        this.json = new SealedJson(cipher, "pool");
    }

    public OfMaster ofMaster(String master) {
        OfMaster pools = withoutMembers(master);
        addMembersAndOrders(pools.readable());
        return pools;
    }

    OfMaster withoutMembers(String master) {
        return read("pool.master = ?", master);
    }

    Optional<StoredPool> named(String name) {
        List<StoredPool> found = read("pool.name = ?", name).readable();
        addMembersAndOrders(found);
        return found.stream().findFirst();
    }

    private OfMaster read(String condition, String value) {
        var pools = new OfMaster(new ArrayList<>(), new ArrayList<>());
        return sql.run(jdbc -> {
            jdbc.sql(
                            "SELECT id, name, version, definition, facts FROM pool LEFT JOIN pool_check ON pool_check.pool = id WHERE %s ORDER BY name"
                                    .formatted(condition))
                    .param(value)
                    .query(row -> {
                        try {
                            pools.readable().add(poolIn(row));
                        } catch (SetupException | BadRequest lostKeyOrNewerField) {
                            pools.unreadable().add(row.getString("name"));
                        }
                    });
            return pools;
        });
    }

    /** They are read after the pool's check, so they are no older than that. */
    void addMembersAndOrders(List<StoredPool> pools) {
        Map<String, StoredPool> byId = pools.stream().collect(Collectors.toMap(StoredPool::id, pool -> pool));
        if (!byId.isEmpty()) {
            sql.run(jdbc -> {
                addMembersAndOrders(jdbc, byId);
                return byId;
            });
        }
    }

    private StoredPool poolIn(ResultSet row) throws SQLException {
        String name = row.getString("name");
        String check = row.getString("facts");
        return new StoredPool(
                row.getString("id"),
                row.getLong("version"),
                PoolRequest.read(json.open(name, row.getBytes("definition"))).resolve(name),
                check == null ? null : StoredJson.read(check, PoolCheck.class),
                new ArrayList<>(),
                new ArrayList<>());
    }

    private static void addMembersAndOrders(JdbcClient jdbc, Map<String, StoredPool> byId) {
        Map<String, ?> ids = Map.of("ids", byId.keySet().toArray(String[]::new));
        jdbc.sql("""
                SELECT pool.id AS pool, line.id, minion, kind, at FROM pool JOIN pool_history line ON line.pool = name
                WHERE pending AND pool.id = ANY (:ids) ORDER BY line.id
                """).params(ids).query(row -> {
            requireNonNull(byId.get(row.getString("pool")))
                    .orders()
                    .add(new StoredPool.MemberOrder(
                            row.getLong("id"),
                            new MinionId(row.getString("minion")),
                            row.getString("kind").equals(PoolMembers.FORGOTTEN),
                            requireNonNull(Rows.time(row, "at"))));
        });
        jdbc.sql("SELECT * FROM pool_member WHERE pool = ANY (:ids)")
                .params(ids)
                .query(row -> {
                    requireNonNull(byId.get(row.getString("pool"))).members().add(memberIn(row));
                });
        byId.values().forEach(pool -> pool.members().sort(Comparator.comparing(PoolMember::id)));
    }

    private static PoolMember memberIn(ResultSet row) throws SQLException {
        String batch = row.getString("batch");
        Instant failedAt = Rows.time(row, "failed_at");
        return new PoolMember(
                new MinionId(row.getString("minion")),
                row.getString("group_name"),
                row.getBoolean("confirmed"),
                Text.constant(PoolMember.State.class, row.getString("state")),
                requireNonNull(Rows.time(row, "since")),
                row.getObject("exit_code", Integer.class),
                batch == null ? null : new Jid(batch),
                failedAt == null
                        ? null
                        : new PoolMember.Failure(
                                new Jid(row.getString("failed_batch")),
                                new Jid(row.getString("failed_rollout")),
                                failedAt));
    }

    /** The statements of an owner's commit. They write nothing for a pool that has been deleted, or moved to another master. */
    public static Consumer<JdbcClient> writing(String master, List<PoolChanges> changes) {
        return jdbc -> {
            if (changes.isEmpty()) {
                return;
            }
            Set<String> stored = jdbc.sql(
                            "SELECT id FROM pool WHERE id = ANY (:ids) AND master = :master FOR KEY SHARE")
                    .params(Map.of(
                            "ids", changes.stream().map(PoolChanges::id).toArray(String[]::new), "master", master))
                    .query((row, number) -> row.getString(1))
                    .set();
            write(
                    jdbc,
                    changes.stream().filter(one -> stored.contains(one.id())).toList());
        };
    }

    private static void write(JdbcClient jdbc, List<PoolChanges> changes) {
        Function<Row<PoolMember>, PoolMember.@Nullable Failure> failure =
                row -> row.value().failure();
        new Columns<>(rows(changes, one -> Stream.ofNullable(one.check()).toList()))
                .add("pool", Row::pool)
                .add("facts", Row::value, StoredJson::write)
                .update(
                        "INSERT INTO pool_check (:columns) :rows ON CONFLICT (pool) DO UPDATE SET facts = excluded.facts")
                .accept(jdbc);
        new Columns<>(rows(changes, PoolChanges::members))
                .add("pool", Row::pool)
                .add("minion", Row::value, PoolMember::id)
                .add("group_name", Row::value, PoolMember::group)
                .add("confirmed::boolean", Row::value, PoolMember::confirmed)
                .add("state", Row::value, PoolMember::state)
                .add("since::timestamptz", Row::value, PoolMember::since)
                .add("exit_code::int", Row::value, PoolMember::exitCode)
                .add("batch", Row::value, PoolMember::batch)
                .add("failed_batch", failure, PoolMember.Failure::batch)
                .add("failed_rollout", failure, PoolMember.Failure::rollout)
                .add("failed_at::timestamptz", failure, PoolMember.Failure::at)
                .update("""
                        INSERT INTO pool_member (:columns) :rows
                        ON CONFLICT (pool, minion) DO UPDATE
                        SET (group_name, confirmed, state, since, exit_code, batch, failed_batch, failed_rollout, failed_at)
                          = (excluded.group_name, excluded.confirmed, excluded.state, excluded.since, excluded.exit_code, excluded.batch,
                             excluded.failed_batch, excluded.failed_rollout, excluded.failed_at)
                        """)
                .accept(jdbc);
        new Columns<>(rows(changes, PoolChanges::removed))
                .add("pool", Row::pool)
                .add("minion", Row::value)
                .update("DELETE FROM pool_member WHERE (pool, minion) IN (:rows)")
                .accept(jdbc);
        new Columns<>(rows(changes, PoolChanges::ordersApplied))
                .add("id::bigint", Row::value)
                .update("UPDATE pool_history SET pending = false WHERE id = ANY (:id::bigint[])")
                .accept(jdbc);
    }

    private static <T> List<Row<T>> rows(List<PoolChanges> changes, Function<PoolChanges, List<T>> part) {
        return changes.stream()
                .flatMap(one -> part.apply(one).stream().map(value -> new Row<>(one.id(), value)))
                .toList();
    }
}
