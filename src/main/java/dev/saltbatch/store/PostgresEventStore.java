package dev.saltbatch.store;

import dev.saltbatch.batch.Jid;
import dev.saltbatch.scheduler.port.EventStore;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
class PostgresEventStore implements EventStore {
    private final Sql sql;

    PostgresEventStore(Sql sql) {
        this.sql = sql;
    }

    @Override
    public List<Stored> ofBatch(Jid batch, long after, int limit) {
        return read(
                "SELECT id, master, data FROM event WHERE batch = ? AND id > ? ORDER BY id LIMIT ?",
                batch.value(),
                after,
                limit);
    }

    @Override
    public List<Stored> ofMaster(String master, long after, int limit) {
        return read(
                "SELECT id, master, data FROM event WHERE master = ? AND id > ? ORDER BY id LIMIT ?",
                master,
                after,
                limit);
    }

    private List<Stored> read(String statement, Object... parameters) {
        return sql.run(jdbc -> jdbc.sql(statement)
                .params(parameters)
                .query((row, number) -> new Stored(row.getLong("id"), row.getString("master"), row.getString("data")))
                .list());
    }

    @Override
    public long latest(String master) {
        return sql.run(jdbc -> jdbc.sql("SELECT coalesce(max(id), 0) FROM event WHERE master = ?")
                .param(master)
                .query(Long.class)
                .single());
    }
}
