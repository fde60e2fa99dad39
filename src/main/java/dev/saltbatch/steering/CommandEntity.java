package dev.saltbatch.steering;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** What an operator asked for. The master's owner deletes the row in the commit that carries it out. */
@Entity(name = "Command")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class CommandEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private String batch;
    private String master;
    private String command;

    protected CommandEntity() {}

    CommandEntity(Jid batch, String master, Command command) {
        this.batch = batch.value();
        this.master = master;
        this.command = StoredJson.write(command);
    }

    public long id() {
        return requireNonNull(id);
    }
}
