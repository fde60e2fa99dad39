package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Has the master judge each function of a list, since Salt allows the list as soon as it allows one of them.
 *
 * <p>An ACL can depend on the minions and the arguments, and the master judges only what it is to publish. So each function is
 * published as it is, in a way that runs nothing. Its name ends with a line break, which no function's does, and which the ACL's
 * patterns ignore. And its JID is that of a harmless job just before, so the minions drop it unread.
 */
record FunctionCheck(SaltClient client, Supplier<Jid> jids) {
    /** Blocks. Throws {@link CallFailed} unless each is allowed. Whatever goes wrong here, the job itself was not sent. */
    void require(Publish publish, BooleanSupplier permit) {
        if (publish.call().functions().size() == 1) {
            return;
        }
        Jid jid = jids.get();
        try {
            ask(publish, jid, Call.of(Call.FIND_JOB, "0"), Call.FIND_JOB, permit);
            publish.call().parts().stream()
                    .filter(part ->
                            !part.toString().equals(Call.FIND_JOB)) // every ACL allows it, but only by that exact name
                    .distinct()
                    .forEach(part -> ask(publish, jid, part, part + "\n", permit));
        } catch (CallFailed e) {
            throw e.failure().kind() == CallFailure.Kind.REFUSED || e.failure().kind() == CallFailure.Kind.NOT_SENT
                    ? e
                    : CallFailed.notSent(e.failure().reason().text());
        }
    }

    private void ask(Publish publish, Jid jid, Call call, String fun, BooleanSupplier permit) {
        Map<String, Object> lowstate = call.lowstateFor(publish.target());
        lowstate.putAll(Map.of("fun", fun, "jid", jid.value()));
        client.call(
                client.request(lowstate, permit),
                publish.as(),
                call.toString(),
                body -> SaltJson.firstReturn(body).filter(JsonNode::isObject));
    }
}
