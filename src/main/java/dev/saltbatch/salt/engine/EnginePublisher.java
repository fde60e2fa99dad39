package dev.saltbatch.salt.engine;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.api.ApiPublisher;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.SaltClient;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;

/** Gives each publish an id. If the reply is lost, the same run of the engine is asked what came of it. */
public final class EnginePublisher extends ApiPublisher {
    public EnginePublisher(SaltClient client, Supplier<Jid> jids) {
        super(client, jids);
    }

    @Override
    protected PublishResult send(Publish publish, Map<String, Object> call, BooleanSupplier permit) {
        String id = UUID.randomUUID().toString();
        call.put("id", id);
        client.login.token();
        Matcher before = Engine.SERVER.matcher(client.http.server());
        try {
            return super.send(publish, call, permit);
        } catch (CallFailed e) {
            if (e.failure().kind() != CallFailure.Kind.UNKNOWN || !before.matches()) {
                throw e;
            }
            return switch (settle(id, before.group(2))) {
                case "sent_to_all" ->
                    new PublishResult.Accepted(publish.target().publishable().names(), true);
                case "not_sent" ->
                    new CallFailure(CallFailure.Kind.NOT_SENT, e.failure().reason());
                default -> e.failure();
            };
        }
    }

    private String settle(String id, String run) {
        try {
            return client.call(Map.of("client", "settle", "id", id, "run", run), "a look-up")
                    .asString("");
        } catch (CallFailed e) {
            return "unknown";
        }
    }
}
