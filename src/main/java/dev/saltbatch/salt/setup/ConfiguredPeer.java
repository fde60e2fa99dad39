package dev.saltbatch.salt.setup;

import static dev.saltbatch.setup.FractionalSeconds.positive;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.salt.EventSource;
import dev.saltbatch.salt.HostCaller;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.PublishLog;
import dev.saltbatch.salt.Publisher;
import dev.saltbatch.salt.SaltPeer;
import dev.saltbatch.salt.api.ApiPublisher;
import dev.saltbatch.salt.api.BusListener;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.api.Endpoint;
import dev.saltbatch.salt.api.Runners;
import dev.saltbatch.salt.api.SaltClient;
import dev.saltbatch.salt.api.SaltJson;
import dev.saltbatch.salt.engine.Engine;
import dev.saltbatch.salt.engine.EngineEvents;
import dev.saltbatch.salt.engine.EnginePublisher;
import dev.saltbatch.salt.ssh.SshCalls;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A stock Salt master behind {@code rest_cherrypy}, the engine, or both. Its settings say which fills each port. */
final class ConfiguredPeer {
    final String prefix;
    final MasterSettings settings;
    final MasterProfile profile;
    final Duration deafAfter;
    final SaltPeer ports;

    /** The engine if there is one, or else salt-api. */
    final SaltClient main;

    final @Nullable SaltClient api;
    final Runners runners;
    private final @Nullable SshCalls ssh;

    /** {@code clientOf} has the master's account and TLS settings. */
    ConfiguredPeer(
            String master,
            MasterSettings settings,
            String addressPrefix,
            Addresses addresses,
            Function<Endpoint, SaltClient> clientOf,
            JidSource jids) {
        this.prefix = "saltbatch.masters." + master;
        this.settings = settings;
        this.profile = settings.profile(prefix);
        this.deafAfter = positive(prefix + ".deaf-after", settings.deafAfter(), Duration.ofSeconds(5));
        this.api =
                addresses.url() == null ? null : clientOf.apply(new Endpoint(master, addressPrefix, addresses.url()));
        this.main = addresses.engineUrl() == null
                ? requireNonNull(api)
                : clientOf.apply(new Engine(master, addressPrefix, addresses.engineUrl()));
        this.runners = new Runners(main);
        this.ssh = api == null ? null : new SshCalls(api, profile.ssh().maxCalls());
        EventSource events = hasEngine() ? new EngineEvents(main) : new BusListener(main, settings.stream());
        HostCaller hosts = ssh != null
                ? ssh
                : (call, permit, reply) -> reply.accept(withoutApi().failure());
        PublishLog log = hasEngine()
                ? new EnginePublisher(main, jids)
                : (query, reply) -> reply.accept(PublishQuery.Answer.UNKNOWN);
        var heartbeat = new ApiBesideEngine(main, requireNonNullElse(api, main));
        this.ports = new SaltPeer(
                addresses.name(), publisher(jids, heartbeat), log, events, runners, hosts, runners, heartbeat);
    }

    boolean hasEngine() {
        return main.http.endpoint instanceof Engine;
    }

    /** Only salt-api publishes with a caller's credentials. */
    private Publisher publisher(JidSource jids, ApiBesideEngine heartbeat) {
        Publisher forCallers = api != null
                ? new ApiPublisher(api, jids)
                : (publish, permit, reply) -> reply.accept(withoutApi().failure());
        Publisher own = hasEngine() ? new EnginePublisher(main, jids) : forCallers;
        return (publish, permit, reply) -> {
            if (publish.as() == null) {
                own.publish(publish, permit, reply);
            } else {
                forCallers.publish(publish, permit, result -> {
                    heartbeat.note(result);
                    reply.accept(result);
                });
            }
        };
    }

    private CallFailed withoutApi() {
        return CallFailed.refused("The gateway and salt-ssh need salt-api beside the engine. Set "
                + main.http.endpoint.addressPrefix + ".url.");
    }

    /** The JID is empty if no minion matches. */
    record Sent(String jid, List<MinionId> listed) {}

    /** Blocks. Without a JID, the master makes one. */
    Sent publishNow(Call call, Target target, @Nullable String jid) {
        Map<String, Object> lowstate = call.lowstateFor(target);
        if (jid != null) {
            lowstate.put("jid", jid);
        }
        JsonNode reply = main.call(lowstate, call.toString());
        return new Sent(reply.path("jid").asString(""), SaltJson.names(reply.path("minions")));
    }

    String publishNow(Call call, Target target) {
        return publishNow(call, target, null).jid();
    }

    /** Blocks. */
    HostResult callHostsNow(HostCall call) {
        if (ssh == null) {
            throw withoutApi();
        }
        return ssh.call(call, () -> true);
    }

    SaltClient forGateway() {
        if (api == null) {
            throw new SetupException(
                    "The gateway needs salt-api beside the engine. Set " + main.http.endpoint.addressPrefix + ".url.");
        }
        return api;
    }
}
