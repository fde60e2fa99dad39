package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.scheduler.port.JidSource;
import dev.saltbatch.scheduler.port.Masters;
import dev.saltbatch.scheduler.port.SaltApis;
import dev.saltbatch.scheduler.port.SaltMaster;
import dev.saltbatch.service.BatchQueries;
import dev.saltbatch.service.BatchSubmissions;
import dev.saltbatch.service.RequestLimits;
import dev.saltbatch.service.RequestRefused;
import dev.saltbatch.setup.SetupException;
import io.netty.handler.codec.http.HttpMethod;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Finds the batched calls in a request. A request without one passes through untouched. */
@Component
@ConditionalOnProperty("saltbatch.gateway.port")
class Router {
    /** The paths at which salt-api runs the calls in a body as they are. */
    private static final Set<String> TAKES_CALLS = Set.of("", "index", "jobs", "run");

    private static final Logger log = LoggerFactory.getLogger(Router.class);

    private final SaltMaster master;
    private final HttpClient salt;
    private final PassThrough passThrough;
    private final BatchSubmissions submissions;
    private final BatchQueries queries;
    private final GatewaySubmitter submitter;
    private final int threshold;
    private final int requestBytes;

    Router(
            GatewaySettings settings,
            Masters masters,
            SaltApis apis,
            BatchSubmissions submissions,
            BatchQueries queries,
            JidSource jids,
            RequestLimits limits) {
        this.master = masters.named(settings.master())
                .orElseThrow(() -> new SetupException("saltbatch.gateway.master: there is no master \""
                        + settings.master() + "\". Set saltbatch.masters." + settings.master() + ".url, or name one of "
                        + masters.names() + "."));
        this.salt = apis.client(master.name());
        this.passThrough = new PassThrough(salt);
        this.submissions = submissions;
        this.queries = queries;
        this.submitter = new GatewaySubmitter(submissions, apis, jids, master);
        this.threshold = settings.threshold();
        this.requestBytes = limits.requestBytes();
    }

    Mono<Void> route(HttpServerRequest request, HttpServerResponse response) {
        return Mono.defer(() -> dispatch(request, response))
                .onErrorResume(error -> response.hasSentHeaders()
                        ? Mono.fromRunnable(() -> request.withConnection(connection -> connection.dispose()))
                        : errorOf(error).sendTo(allowOrigin(request, response)));
    }

    private Mono<Void> dispatch(HttpServerRequest request, HttpServerResponse response) {
        if (!request.uri().startsWith("/")) { // or the gateway would be a proxy to anywhere
            throw GatewayError.of(HttpStatus.BAD_REQUEST, "Ask for a path, not a whole address.");
        }
        if (request.requestHeaders().containsValue("Upgrade", "websocket", true)) {
            return passThrough.websocket(request, response);
        }
        String path = request.fullPath().replace("/", "");
        if (!request.method().equals(HttpMethod.POST) || !TAKES_CALLS.contains(path)) {
            return passThrough.forward(request, null, response);
        }
        return bodyOf(request).flatMap(body -> {
            Optional<List<Map<String, Object>>> calls =
                    Lowstates.read(request.requestHeaders().get("Content-Type", ""), body);
            if (calls.isPresent() && calls.get().stream().anyMatch(BatchedCall::isOne)) {
                return answer(calls.get(), new Caller(salt, request, path.equals("run")), request, response);
            }
            if (calls.isEmpty()
                    && new String(body, UTF_8).contains("batch")) { // if Salt can read it, it runs it all at once
                throw GatewayError.of(
                        HttpStatus.BAD_REQUEST, "The body names a batch, and cannot be read as a list of calls.");
            }
            return passThrough.forward(request, body, response);
        });
    }

    private Mono<byte[]> bodyOf(HttpServerRequest request) {
        return request.receive()
                .asByteArray()
                .collect(ByteArrayOutputStream::new, (body, chunk) -> {
                    if (body.size() + chunk.length > requestBytes) {
                        throw GatewayError.of(
                                HttpStatus.CONTENT_TOO_LARGE, "The request is over saltbatch.limits.request-bytes.");
                    }
                    body.writeBytes(chunk);
                })
                .map(ByteArrayOutputStream::toByteArray);
    }

    /** All calls are checked before any is made. Then they run in order, and the first error ends the request. */
    private Mono<Void> answer(
            List<Map<String, Object>> calls, Caller caller, HttpServerRequest request, HttpServerResponse response) {
        List<Mono<List<?>>> steps =
                calls.stream().map(call -> prepare(call, caller)).toList();
        String type = Lowstates.replyType(request.requestHeaders().get("Accept", ""));
        return Flux.concat(steps)
                .collect(ArrayList<Object>::new, List::addAll)
                .flatMap(returns -> allowOrigin(request, response)
                        .header("Content-Type", type)
                        .sendByteArray(Mono.just(Lowstates.reply(type, returns)))
                        .then());
    }

    private Mono<List<?>> prepare(Map<String, Object> lowstate, Caller caller) {
        if (!BatchedCall.isOne(lowstate)) {
            return caller.call(lowstate);
        }
        var call = BatchedCall.of(lowstate, master);
        BatchSpec spec = submissions.check(call.request());
        if (call.isBelow(threshold, spec)) {
            return caller.call(call.unbatched());
        }
        Mono<GatewaySubmitter.Submitted> admitted = Mono.defer(() -> submitter.admit(call, spec, caller));
        if (call.waits()) {
            boolean raw = call.isRaw();
            return admitted.flatMap(batch -> new BatchReplies(queries).whenFinished(batch.jid(), raw))
                    .defaultIfEmpty(List.of());
        }
        return admitted.<List<?>>map(
                        batch -> List.of(new TreeMap<>(Map.of("jid", batch.jid().value(), "minions", batch.minions()))))
                .defaultIfEmpty(List.of(Map.of()));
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
        if (error instanceof BadRequest) {
            return GatewayError.of(HttpStatus.BAD_REQUEST, error.getMessage());
        }
        if (error instanceof RequestRefused refusal) {
            return GatewayError.of(refusal.kind().status(), refusal.getMessage());
        }
        if (error instanceof StoreUnavailable) {
            return GatewayError.of(HttpStatus.SERVICE_UNAVAILABLE, error.getMessage());
        }
        log.error("A gateway request failed.", Redacted.of(error));
        return GatewayError.of(HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong; see the service's log.");
    }
}
