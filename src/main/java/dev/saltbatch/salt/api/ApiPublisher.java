package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.Publisher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Publishes with the client {@code local_async}. */
public class ApiPublisher implements Publisher {
    protected final SaltClient client;

    private final FunctionCheck functions;

    public ApiPublisher(SaltClient client, Supplier<Jid> jids) {
        this.functions = new FunctionCheck(client, jids);
        this.client = client;
    }

    @Override
    public void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        var call = new LinkedHashMap<String, Object>(publish.options());
        client.inBackground(
                () -> {
                    functions.require(publish, permit);
                    return send(publish, call, permit);
                },
                failure -> failure,
                reply);
    }

    /** Blocks. {@code call} holds the keys that go beside the job's own. */
    protected PublishResult send(Publish publish, Map<String, Object> call, BooleanSupplier permit) {
        call.putAll(publish.call().lowstateFor(publish.target()));
        call.put("jid", publish.jid().value());
        return client.call(
                client.request(call, permit),
                publish.as(),
                publish.call().toString(),
                body -> SaltJson.firstReturn(body).flatMap(ApiPublisher::accepted));
    }

    private static Optional<PublishResult> accepted(JsonNode reply) {
        if (reply.isObject() && reply.isEmpty()) {
            return Optional.of(new PublishResult.Accepted(List.of(), false));
        }
        JsonNode minions = reply.path("minions");
        return minions.isArray()
                ? Optional.of(new PublishResult.Accepted(SaltJson.names(minions), true))
                : Optional.empty();
    }
}
