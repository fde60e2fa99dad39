package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.definition.DefinitionEdits;
import dev.saltbatch.definition.Named;
import dev.saltbatch.pool.PoolEvent;
import dev.saltbatch.pool.PoolMembers;
import dev.saltbatch.pool.PoolRequest;
import dev.saltbatch.pool.PoolView;
import dev.saltbatch.pool.Pools;
import dev.saltbatch.request.Comment;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
@RequestMapping("/api/v1/pools")
@Tag(name = "Pools")
record PoolController(Pools pools, PoolMembers members, DefinitionEdits edits) {

    /** What reading one adds to its definition, beside what it adds to every kind. */
    private static final List<String> ADDED = List.of("checked_at", "groups", "held_batches", "members");

    record MemberJson(
            String id,
            @Nullable String group,
            String state,
            Instant since,
            String text,
            @Nullable String batch,
            @Nullable String failedIn) {
        static MemberJson of(PoolSpec spec, PoolMember member) {
            return new MemberJson(
                    member.id().value(),
                    spec.groupBy() == null ? null : member.group(),
                    Text.word(member.state()),
                    member.since(),
                    member.id() + " " + member.predicate() + ".",
                    Objects.toString(member.batch(), null),
                    member.failure() == null ? null : member.failure().batch().value());
        }
    }

    private static Map<String, Object> brief(PoolView pool) {
        Map<String, Object> json = DefinitionJson.of(pool.shown());
        Optional.ofNullable(pool.checkedAt()).ifPresent(at -> json.put("checked_at", at));
        Optional.ofNullable(pool.warning()).ifPresent(text -> json.put("warning", text));
        json.put("groups", pool.groups().stream().map(PlanJson.PoolJson::of).toList());
        json.put("held_batches", pool.held());
        return json;
    }

    private Mono<Map<String, Object>> whole(String name, Account caller) {
        return pools.view(name, caller).map(pool -> {
            Map<String, Object> json = brief(pool);
            json.put(
                    "members",
                    pool.members().stream()
                            .map(member -> MemberJson.of(pool.spec(), member))
                            .toList());
            return json;
        });
    }

    @GetMapping
    @Operation(summary = "List the pools, each with its groups and the batches that it holds")
    Mono<Page<Map<String, Object>>> listPools(
            @RequestParam(required = false) @Nullable String limit,
            @RequestParam(required = false) @Nullable String cursor,
            @AuthenticationPrincipal Account caller) {
        return pools.views(DefinitionJson.part(limit, cursor), caller)
                .map(some -> DefinitionJson.page(some, PoolController::brief));
    }

    @GetMapping("/{name}")
    @Operation(summary = "Read a pool, with the state of each member")
    Mono<Map<String, Object>> getPool(@PathVariable String name, @AuthenticationPrincipal Account caller) {
        return whole(name, caller);
    }

    @PutMapping("/{name}")
    @Operation(summary = "Store a pool, and wait for its members to answer; running batches follow at once")
    Mono<Map<String, Object>> putPool(
            @PathVariable String name, @AuthenticationPrincipal Account caller, JsonBody<PoolRequest> body) {
        return body.useAsSent(sent -> {
                    var definition = new LinkedHashMap<String, Object>(sent);
                    if (sent.containsKey("updated_at")) { // it has been read, and is sent back
                        definition.keySet().removeAll(ADDED);
                    }
                    return edits.put(pools, name, definition, caller);
                })
                .then(whole(name, caller));
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a pool; the batches that it holds go on")
    Mono<Void> deletePool(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String version,
            @AuthenticationPrincipal Account caller) {
        return edits.delete(new Named(pools, name), Parameters.condition("version", version), caller);
    }

    @GetMapping("/{name}/history")
    @Operation(summary = "List who has changed or overruled the pool, newest first")
    Mono<Page<PoolEvent>> listPoolHistory(
            @PathVariable String name, @RequestParam(required = false) @Nullable String limit) {
        return pools.history(name, Parameters.limit(limit)).map(lines -> new Page<>(lines, null));
    }

    @PostMapping("/{name}/members/{id}/clear")
    @Operation(summary = "Say that a member which has failed is well again")
    Mono<ResponseEntity<Map<String, Object>>> clearMember(
            @PathVariable String name,
            @PathVariable String id,
            @AuthenticationPrincipal Account caller,
            JsonBody<Comment> body) {
        return answer(name, caller, body.use(sent -> members.clear(name, id, null, sent, caller)));
    }

    @DeleteMapping("/{name}/members/{id}")
    @Operation(summary = "Forget a member that is gone for good; the comment may be in the query or in the body")
    Mono<ResponseEntity<Map<String, Object>>> forgetMember(
            @PathVariable String name,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String comment,
            @AuthenticationPrincipal Account caller,
            JsonBody<Comment> body) {
        return answer(
                name,
                caller,
                body.use(sent -> members.forget(
                        name, id, comment == null ? sent : new Comment(Parameters.text("comment", comment)), caller)));
    }

    private Mono<ResponseEntity<Map<String, Object>>> answer(String name, Account caller, Mono<Boolean> applied) {
        return applied.flatMap(done ->
                whole(name, caller).map(ResponseEntity.status(done ? HttpStatus.OK : HttpStatus.ACCEPTED)::body));
    }
}
