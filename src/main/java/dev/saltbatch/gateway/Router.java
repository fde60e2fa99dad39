package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.saltbatch.logging.Redacted;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchResults;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestBodies;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltApis;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.TooMuch;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.GatewayPeerChoices;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Finds the batched calls in a request. A request without one passes through untouched. */
@Component
@ConditionalOnProperty("saltbatch.gateway.port")
class Router implements DisposableBean {
    /** The paths at which salt-api runs the calls in a body. */
    private static final Set<String> TAKES_CALLS = Set.of("", "index", "jobs", "run", "minions");

    private static final Logger log = LoggerFactory.getLogger(Router.class);

    private final SaltMaster master;
    private final GatewayPeers peers;
    private final Disposable watching;
    private final BatchSubmissions submissions;
    private final BatchReplies replies;
    private final GatewaySubmitter submitter;
    private final CallPolicy policy;
    private final int threshold;
    private final RequestBodies bodies;

    Router(
            GatewaySettings settings,
            Masters masters,
            SaltApis apis,
            GatewayPeerChoices choices,
            BatchSubmissions submissions,
            BatchQueries queries,
            BatchResults results,
            JidSource jids,
            RequestBodies bodies,
            InstantSource clock) {
        this.master = masters.named(settings.master())
                .orElseThrow(() -> new SetupException("saltbatch.gateway.master: there is no master \""
                        + settings.master() + "\". Set saltbatch.masters." + settings.master() + ".url, or name one of "
                        + masters.names() + "."));
        this.peers = new GatewayPeers(master.name(), apis.of(master.name()), choices, clock);
        this.submissions = submissions;
        this.policy = new CallPolicy(settings, submissions::check, clock);
        this.replies = new BatchReplies(queries, results, policy.holdLimit);
        this.submitter = new GatewaySubmitter(submissions, policy, jids, clock);
        this.threshold = settings.threshold();
        this.bodies = bodies;
        this.watching = peers.watch();
    }

    @Override
    public void destroy() {
        watching.dispose();
    }

    Mono<Void> route(HttpServerRequest request, HttpServerResponse response) {
        return peers.choose()
                .flatMap(api -> dispatch(api, request, response))
                .onErrorResume(error -> response.hasSentHeaders()
                        ? Mono.fromRunnable(() -> request.withConnection(connection -> connection.dispose()))
                        : errorOf(error).sendTo(allowOrigin(request, response)));
    }

    private Mono<Void> dispatch(SaltApis.SaltApi api, HttpServerRequest request, HttpServerResponse response) {
        var passThrough = new PassThrough(api.client(), api.pathPrefix());
        if (!request.uri().startsWith("/")) { // or the gateway would be a proxy to anywhere
            throw GatewayError.of(HttpStatus.BAD_REQUEST, "Ask for a path, not a whole address.");
        }
        if (request.requestHeaders().containsValue("Upgrade", "websocket", true)) {
            return passThrough.websocket(request, response).or(peers.whenLeft(api));
        }
        String path = new QueryStringDecoder(passThrough.uriOf(request)).path().replace("/", "");
        if (path.equals("events")) {
            return passThrough.forward(request, null, response).or(peers.whenLeft(api));
        }
        if (!request.method().equals(HttpMethod.POST) || !TAKES_CALLS.contains(path)) {
            return passThrough.forward(request, null, response);
        }
        long declared = Long.parseLong(request.requestHeaders().get("Content-Length", "-1"));
        return bodies.use(declared, request.receive().asByteArray(), (body, limit) -> {
            Optional<List<Map<String, Object>>> calls =
                    Lowstates.read(request.requestHeaders().get("Content-Type", ""), body, limit);
            if (path.equals("minions")) {
                calls.ifPresent(all -> all.forEach(call -> call.put("client", "local_async")));
            }
            calls.orElse(List.of()).stream()
                    .filter(call -> !BatchedCall.isOne(call))
                    .forEach(IgnoredKeys::refuseSafeguards);
            if (calls.isPresent() && calls.get().stream().anyMatch(BatchedCall::isOne)) {
                return answer(api, calls.get(), path, request, response);
            }
            if (calls.isEmpty()
                    && new String(body, ISO_8859_1).contains("batch")) { // if Salt can read it, it runs it all at once
                throw GatewayError.of(
                        HttpStatus.BAD_REQUEST,
                        "The body names a batch, and cannot be read as a list of calls. YAML and forms are read up to 2 MiB.");
            }
            return passThrough.forward(request, body, response);
        });
    }

    /** All calls are checked before any is made. Then they run in order, and the first error ends the request. */
    private Mono<Void> answer(
            SaltApis.SaltApi api,
            List<Map<String, Object>> calls,
            String path,
            HttpServerRequest request,
            HttpServerResponse response) {
        var caller = new Caller(api, peers, request, path.equals("run"));
        List<Mono<Flux<Optional<?>>>> steps =
                calls.stream().map(call -> prepare(call, caller)).toList();
        String type = Lowstates.replyType(request.requestHeaders().get("Accept", ""));
        return Flux.concat(steps).collectList().map(Flux::concat).flatMap(returns -> {
            allowOrigin(request, response).header("Content-Type", type).status(path.equals("minions") ? 202 : 200);
            Flux<byte[]> body = path.equals("minions")
                    ? returns.collectList()
                            .flatMapMany(jobs -> Lowstates.reply(type, Flux.fromIterable(jobs), linksTo(jobs)))
                    : Lowstates.reply(type, returns, Map.of());
            return response.send(body.map(Unpooled::wrappedBuffer), piece -> true)
                    .then();
        });
    }

    private static Map<String, ?> linksTo(List<Optional<?>> jobs) {
        List<?> links = jobs.stream()
                .flatMap(job -> job.orElse(null) instanceof Map<?, ?> fields
                        ? Stream.ofNullable(fields.get("jid"))
                        : Stream.empty())
                .map(jid -> Map.of("href", "/jobs/" + jid))
                .toList();
        return Map.of("_links", Map.of("jobs", links));
    }

    private static Flux<Optional<?>> items(List<?> returns) {
        return Flux.fromStream(() -> returns.stream().map(Optional::ofNullable));
    }

    private Mono<Flux<Optional<?>>> prepare(Map<String, Object> lowstate, Caller caller) {
        if (!BatchedCall.isOne(lowstate)) {
            JsonValues.whyNotCarried(lowstate).ifPresent(why -> {
                throw new BadRequest("A call beside the batch", why);
            });
            return caller.call(lowstate).map(Router::items);
        }
        var call = BatchedCall.of(lowstate, master);
        if (call.listsNobody()) { // salt-api still judges the caller
            return caller.call(call.unbatched()).map(nobody -> items(call.waits() ? List.of() : nobody));
        }
        String user = caller.credentialsIn(lowstate).username();
        CallPolicy.Checked checked = policy.check(call, user);
        boolean mayBeRuled = checked.isRuled() || (user == null && policy.dependsOnUser(call));
        Mono<Boolean> needsBatch = !mayBeRuled && call.isBelow(threshold, checked.spec())
                ? submissions.concernsAPool(checked.request(), checked.spec())
                : Mono.just(true);
        return needsBatch.flatMap(batched -> batched
                ? asBatch(call, checked, caller)
                : caller.call(call.unbatched()).map(Router::items));
    }

    private Mono<Flux<Optional<?>>> asBatch(BatchedCall call, CallPolicy.Checked checked, Caller caller) {
        call.refuseOwnJid();
        Mono<GatewaySubmitter.Submitted> submitted = Mono.defer(() -> submitter.admit(call, checked, caller));
        if (call.waits()) {
            return submitted
                    .flatMap(batch -> replies.whenFinished(batch.jid(), batch.spec(), call.isRaw()))
                    .defaultIfEmpty(Flux.empty());
        }
        return submitted
                .map(batch ->
                        items(List.of(new TreeMap<>(Map.of("jid", batch.jid().value(), "minions", batch.minions())))))
                .defaultIfEmpty(items(List.of(Map.of())));
    }

    /** The headers that salt-api puts on every reply. Without them a browser hides the answer to a call that has run. */
    private static HttpServerResponse allowOrigin(HttpServerRequest request, HttpServerResponse response) {
        return response.header(
                        "Access-Control-Allow-Origin", request.requestHeaders().get("Origin", "*"))
                .header("Access-Control-Expose-Headers", "GET, POST")
                .header("Access-Control-Allow-Credentials", "true");
    }

    private static GatewayError errorOf(Throwable error) {
        if (error instanceof GatewayError refused) {
            return refused;
        }
        if (error instanceof TooMuch) {
            return GatewayError.of(HttpStatus.BAD_REQUEST, "The body cannot be taken: " + error.getMessage());
        }
        if (RequestRefused.isForCaller(error)) {
            return GatewayError.of(RequestRefused.statusOf(error), error.getMessage());
        }
        log.error("A gateway request failed.", Redacted.of(error));
        return GatewayError.of(HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong; see the service's log.");
    }
}
