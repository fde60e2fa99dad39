package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.Submission;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.steering.SaltUser;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.RequestRights;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.ConcurrentLruCache;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Turns a batched call into a stored batch. The master hears from the caller first, so that a call which it refuses
 * leaves nothing behind.
 */
final class GatewaySubmitter {
    private static final int REMEMBERED = 1000;
    private static final Duration PERMISSION_STANDS = Duration.ofMinutes(10);

    /** A stored batch, and its whole resolved target. */
    record Submitted(Jid jid, BatchSpec spec, List<?> minions) {}

    private final BatchSubmissions submissions;

    private final CallPolicy policy;
    private final JidSource jids;

    private final InstantSource clock;

    /** What is known of recent callers, under a digest: the secrets themselves are not kept. */
    private final ConcurrentLruCache<String, Known> callers =
            new ConcurrentLruCache<>(REMEMBERED, digest -> new Known());

    private static final class Known {
        final Map<String, Instant> allowedUntil = new ConcurrentHashMap<>();
        volatile @Nullable String name;
    }

    GatewaySubmitter(BatchSubmissions submissions, CallPolicy policy, JidSource jids, InstantSource clock) {
        this.policy = policy;
        this.submissions = submissions;

        this.jids = jids;

        this.clock = clock;
    }

    /** Empty if the target matches nobody. */
    Mono<Submitted> admit(BatchedCall call, CallPolicy.Checked asked, Caller caller) {
        BatchSpec spec = asked.spec();
        RequestRights.requireOfSaltUser(spec);
        Credentials credentials = caller.credentialsIn(call.lowstate());
        Known known = callers.get(digestOf(credentials));
        Jid ping = jids.get();
        Origin origin = call.waits() ? Origin.LOCAL_BATCH : Origin.LOCAL_ASYNC;
        return checkPermissions(spec, caller, credentials, known)
                .thenMany(Flux.fromIterable(
                        spec.target().isList() ? Target.inPieces(spec.target().names()) : List.of(spec.target())))
                .concatMap(piece ->
                        caller.callEveryPeer(publish(credentials, piece, Call.of(Call.PING), pingOptions(spec, ping))))
                .map(replies -> replies.isEmpty() ? Map.of() : replies.get(0))
                .filter(reply -> !Map.of().equals(reply))
                .map(GatewaySubmitter::minionsIn)
                .reduce((some, more) ->
                        Stream.concat(some.stream(), more.stream()).distinct().toList())
                .flatMap(minions -> nameOf(caller, credentials, known, ping).flatMap(name -> {
                    Mono<CallPolicy.Checked> ruled = credentials.username() == null && policy.dependsOnUser(call)
                            ? Mono.just(forUser(call, name))
                                    .delayUntil(again -> checkPermissions(again.spec(), caller, credentials, known))
                            : Mono.just(asked);
                    return ruled.flatMap(checked -> submissions
                            .store(
                                    new Submission(
                                            checked.request(),
                                            name,
                                            null,
                                            origin,
                                            credentials,
                                            ping,
                                            null,
                                            null,
                                            null,
                                            null),
                                    checked.spec())
                            .map(jid -> new Submitted(jid, checked.spec(), minions)));
                }));
    }

    /** The same call, now that the master has said whose the token is. */
    private CallPolicy.Checked forUser(BatchedCall call, String name) {
        if (name.equals(SaltUser.UNKNOWN)) {
            throw GatewayError.of(
                    HttpStatus.BAD_REQUEST,
                    "The gateway has rules for certain users, and the master's job cache does not say whose this token is. Call /run with a user name and a password.");
        }
        return policy.check(call, name);
    }

    private Mono<Void> checkPermissions(BatchSpec spec, Caller caller, Credentials credentials, Known known) {
        return Flux.fromIterable(spec.calls())
                .concatMapIterable(Call::parts)
                .concatMap(needed -> checkPermission(needed, caller, credentials, known))
                .then();
    }

    /**
     * The ping says nothing about the job's function. The master checks its ACL before it looks for minions, so the
     * job for a name that nobody has is refused as the real one would be, and otherwise runs nowhere. The answer is
     * remembered only to save time: every slice meets the ACL again.
     */
    private Mono<?> checkPermission(Call job, Caller caller, Credentials credentials, Known known) {
        String function = job.toString();
        if (function.equals(Call.PING)
                || clock.instant().isBefore(known.allowedUntil.getOrDefault(function, Instant.EPOCH))) {
            return Mono.empty();
        }
        Target nobody = Target.listing(List.of(new MinionId("nobody-" + UUID.randomUUID())));
        return caller.call(publish(credentials, nobody, job, Map.of()))
                .doOnNext(allowed ->
                        known.allowedUntil.put(function, clock.instant().plus(PERMISSION_STANDS)));
    }

    private static Map<String, ?> pingOptions(BatchSpec spec, Jid ping) {
        var options = new LinkedHashMap<String, Object>(spec.pingOptions(true));
        options.put("jid", ping.value());
        return options;
    }

    private static Map<String, ?> publish(Credentials credentials, Target target, Call job, Map<String, ?> options) {
        var lowstate = new LinkedHashMap<String, Object>(options);
        lowstate.putAll(credentials.fields());
        lowstate.putAll(job.lowstateFor(target));
        return lowstate;
    }

    private static List<Object> minionsIn(@Nullable Object reply) {
        if (reply instanceof Map<?, ?> fields && fields.get("minions") instanceof List<?> minions) {
            return new ArrayList<>(minions);
        }
        throw GatewayError.of(HttpStatus.BAD_GATEWAY, "salt-api answered the presence ping without a list of minions.");
    }

    /** A token does not say whose it is; the master's record of the ping does. */
    private Mono<String> nameOf(Caller caller, Credentials credentials, Known known, Jid ping) {
        return Mono.justOrEmpty(credentials.username())
                .switchIfEmpty(Mono.justOrEmpty(known.name))
                .switchIfEmpty(Mono.defer(() -> Mono.justOrEmpty(caller.publisherOf(ping)))
                        .subscribeOn(Schedulers.boundedElastic())
                        .doOnNext(name -> known.name = name))
                .map(name -> Text.clip(name, 255))
                .defaultIfEmpty(SaltUser.UNKNOWN);
    }

    private static String digestOf(Credentials credentials) {
        try {
            byte[] secrets = Lowstates.json(Arrays.asList(credentials.session(), credentials.fields()));
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secrets));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
