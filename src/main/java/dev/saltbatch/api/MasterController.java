package dev.saltbatch.api;

import dev.saltbatch.calendar.Freeze;
import dev.saltbatch.calendar.FreezeLine;
import dev.saltbatch.calendar.Freezes;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.MasterStatus;
import dev.saltbatch.request.Comment;
import dev.saltbatch.salt.PeerStatus;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@RestController
@Tag(name = "Masters")
record MasterController(BatchQueries queries, Freezes freezes) {
    @Schema(name = "Master")
    record MasterJson(
            String name,
            boolean connected,
            @Nullable String stream,
            @Nullable String problem,
            @Nullable String owner,
            @Nullable FreezeJson freeze,

            @Schema(description = "The Salt masters that serve its minions. Without the setting peers, there is one.")
            List<PeerJson> peers) {
        static MasterJson of(MasterStatus one, List<Freeze> frozen) {
            FreezeJson freeze = frozen.stream()
                    .filter(any -> any.master().equals(one.master()))
                    .findFirst()
                    .map(its -> new FreezeJson(its.number(), its.comment(), its.by(), its.at()))
                    .orElse(null);
            return new MasterJson(
                    one.master(),
                    one.problem() == null,
                    one.stream(),
                    one.problem(),
                    one.owner(),
                    freeze,
                    one.peers().stream().map(PeerJson::of).toList());
        }
    }

    @Schema(name = "Peer")
    record PeerJson(
            String name,
            boolean connected,
            @Nullable String stream,
            @Nullable String problem) {
        static PeerJson of(PeerStatus peer) {
            return new PeerJson(peer.name(), peer.problem() == null, peer.stream(), peer.problem());
        }
    }

    @Schema(name = "Freeze")
    record FreezeJson(int id, String comment, String by, Instant at) {}

    @Schema(name = "FreezeLine")
    record LineJson(
            int id,

            @Schema(description = "False for the end of a freeze.")
            boolean frozen,

            @Nullable String comment,
            String by,
            Instant at) {
        static LineJson of(FreezeLine line) {
            return new LineJson(line.number(), line.frozen(), line.comment(), line.by(), line.at());
        }
    }

    @GetMapping("/api/v1/masters")
    @Operation(
            summary =
                    "List the masters: whether each, and each of its peers, is connected and by what, and which replica owns it")
    Mono<Page<MasterJson>> listMasters() {
        return all().collectList().map(all -> new Page<>(all, null));
    }

    private Flux<MasterJson> all() {
        return Mono.zip(queries.masters(), freezes.all())
                .flatMapMany(read -> Flux.fromIterable(read.getT1()).map(one -> MasterJson.of(one, read.getT2())));
    }

    private Mono<MasterJson> named(String name) {
        return all().filter(master -> master.name().equals(name)).single();
    }

    @PutMapping("/api/v1/masters/{name}/freeze")
    @Operation(summary = "Let no batch on the master start a minion")
    Mono<MasterJson> freeze(
            @PathVariable String name, @AuthenticationPrincipal Account caller, JsonBody<Comment> body) {
        return body.use(sent -> freezes.freeze(name, sent, caller).then(named(name)));
    }

    @DeleteMapping("/api/v1/masters/{name}/freeze")
    @Operation(summary = "End the freeze; with id, only if it is still that one")
    Mono<MasterJson> unfreeze(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String id,
            @AuthenticationPrincipal Account caller) {
        return freezes.thaw(name, Parameters.condition("id", id), caller).then(named(name));
    }

    @GetMapping("/api/v1/masters/{name}/freezes")
    @Operation(summary = "List who has frozen and unfrozen the master, newest first")
    Mono<Page<LineJson>> listFreezes(
            @PathVariable String name, @RequestParam(required = false) @Nullable String limit) {
        return freezes.history(name, Parameters.limit(limit))
                .map(lines -> new Page<>(lines.stream().map(LineJson::of).toList(), null));
    }
}
