package dev.saltbatch.salt.engine;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.PublishLog;
import dev.saltbatch.salt.api.ApiPublisher;
import dev.saltbatch.salt.api.SaltClient;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gives the engine each job's id, under which it can later be asked what came of the publish. */
public final class EnginePublisher extends ApiPublisher implements PublishLog {
    public EnginePublisher(SaltClient client, Supplier<Jid> jids) {
        super(client, jids);
    }

    @Override
    protected PublishResult send(Publish publish, Map<String, Object> call, BooleanSupplier permit) {
        if (publish.id() != null) {
            call.put("id", publish.id());
        }
        if (publish.purpose() == Publish.Purpose.PING) {
            call.put("nocache", true); // most of what an answer costs the master is writing it to the job cache
        }
        return super.send(publish, call, permit);
    }

    @Override
    public void lookUp(PublishQuery query, Consumer<PublishQuery.Answer> reply) {
        client.inBackground(
                () -> settle(query),
                failure -> failure.isOutage() ? PublishQuery.Answer.NONE : PublishQuery.Answer.UNKNOWN,
                reply);
    }

    private PublishQuery.Answer settle(PublishQuery query) {
        return switch (client.call(Map.of("client", "settle", "id", query.id(), "run", query.run()), "a look-up")
                .asString("")) {
            case "sent_to_all" -> PublishQuery.Answer.TAKEN;
            case "not_sent" -> PublishQuery.Answer.NEVER_SENT;
            case "pending" -> PublishQuery.Answer.NONE;
            default -> PublishQuery.Answer.UNKNOWN;
        };
    }
}
