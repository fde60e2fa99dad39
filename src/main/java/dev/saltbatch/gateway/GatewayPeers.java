package dev.saltbatch.gateway;

import dev.saltbatch.salt.SaltApis;
import dev.saltbatch.submission.GatewayPeerChoices;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Chooses the peer that calls are passed to. It stays with one until that fails, since callers have their sessions and streams there. */
final class GatewayPeers {
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(2);
    private static final Duration FIRST_CHECK_WITHIN = Duration.ofSeconds(5);
    private static final Logger log = LoggerFactory.getLogger(GatewayPeers.class);

    private final String master;
    private final List<Pulse> peers;
    private final GatewayPeerChoices choices;
    private final Sinks.Many<Pulse> chosen = Sinks.many().replay().latest();
    /** Until then, this replica does not know which peer the others use. */
    private final Sinks.Empty<Void> firstCheck = Sinks.empty();

    private volatile Pulse current;

    GatewayPeers(String master, List<SaltApis.SaltApi> apis, GatewayPeerChoices choices, InstantSource clock) {
        this.master = master;
        this.peers = apis.stream().map(api -> new Pulse(api, clock)).toList();
        this.choices = choices;
        this.current = peers.get(0);
    }

    boolean hasPeers() {
        return peers.size() > 1;
    }

    /** One that has just answered. If none does, the caller gets the error of the last that did. */
    Mono<SaltApis.SaltApi> choose() {
        return !hasPeers()
                ? Mono.just(current.api)
                : firstCheck
                        .asMono()
                        .timeout(FIRST_CHECK_WITHIN, Mono.empty())
                        .thenMany(Flux.defer(() -> Flux.just(current)
                                .concatWith(Flux.fromIterable(peers))
                                .distinct()))
                        .concatMap(peer -> peer.isAlive().filter(alive -> alive).map(alive -> peer), 0)
                        .next()
                        .doOnNext(this::moveTo)
                        .then(Mono.fromSupplier(() -> current.api));
    }

    /** The other peers that were alive a moment ago. */
    List<SaltApis.SaltApi> besides(SaltApis.SaltApi api) {
        return peers.stream()
                .filter(peer -> peer.wasAlive() && !peer.api.equals(api))
                .map(peer -> peer.api)
                .toList();
    }

    /** Fails once calls go elsewhere. The stream of a dead master stays open and silent, so its reader would never open another. */
    Mono<Void> whenLeft(SaltApis.SaltApi api) {
        return chosen.asFlux().filter(peer -> !peer.api.equals(api)).next().then(Mono.error(GatewayError::unreachable));
    }

    private synchronized void moveTo(Pulse peer) {
        if (!peer.equals(current)) {
            log.info("The gateway now passes its calls to the peer {} of master {}.", peer.api.peer(), master);
            current = peer;
            chosen.emitNext(peer, Sinks.EmitFailureHandler.FAIL_FAST);
        }
    }

    /** Keeps asking every peer, and keeps to the choice that the replicas share. */
    Disposable watch() {
        return Flux.interval(Duration.ZERO, BETWEEN_CHECKS)
                .takeWhile(tick -> hasPeers())
                .onBackpressureDrop()
                .concatMap(tick -> check().onErrorComplete().doOnTerminate(firstCheck::tryEmitEmpty), 0)
                .subscribe();
    }

    private Mono<Pulse> check() {
        return Flux.fromIterable(peers)
                .flatMapSequential(peer -> peer.isAlive().filter(alive -> alive).map(alive -> peer))
                .collectList()
                .filter(alive -> !alive.isEmpty())
                .flatMap(alive -> {
                    moveTo(alive.contains(current) ? current : alive.get(0));
                    List<String> names =
                            alive.stream().map(peer -> peer.api.peer()).toList();
                    return choices.agreeOn(master, current.api.peer(), names)
                            .filter(names::contains)
                            .map(name -> alive.get(names.indexOf(name)));
                })
                .filter(Pulse::wasAlive)
                .doOnNext(this::moveTo);
    }
}
