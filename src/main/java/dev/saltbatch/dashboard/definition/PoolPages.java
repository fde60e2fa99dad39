package dev.saltbatch.dashboard.definition;

import dev.saltbatch.dashboard.Forms;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.pool.PoolMembers;
import dev.saltbatch.pool.Pools;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.salt.format.YamlWriter;
import dev.saltbatch.security.Account;
import java.util.Map;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The list of pools, each pool's own page, and the confirmation for clearing or forgetting a member. */
@Controller
record PoolPages(Pools pools, PoolMembers members) {

    private static final int LINES = 200;

    @GetMapping("/pools")
    Mono<Rendering> list(@AuthenticationPrincipal Account caller) {
        return pools.views(caller)
                .map(all -> Rendering.view("pools").modelAttribute("pools", all).build());
    }

    @GetMapping("/pools/show")
    Mono<Rendering> show(@RequestParam String name, @AuthenticationPrincipal Account caller) {
        return pools.view(name, caller)
                .zipWith(
                        pools.history(name, LINES),
                        (pool, history) -> Rendering.view("pool")
                                .model(Map.of(
                                        "pool",
                                        pool,
                                        "lines",
                                        history,
                                        "definition",
                                        YamlWriter.write(pool.shown().definition())))
                                .build());
    }

    @GetMapping("/pools/form")
    Mono<Rendering> confirm(
            @RequestParam String name,
            @RequestParam Map<String, String> query,
            @AuthenticationPrincipal Account caller) {
        Definitions.requireUnlimited(caller);
        return pools.view(name, caller)
                .map(pool -> Rendering.view("pool-member")
                        .model(Map.of(
                                "pool",
                                pool,
                                "member",
                                PoolMembers.memberOf(pool, query.getOrDefault("member", "")),
                                "forgets",
                                query.containsKey("forget")))
                        .build());
    }

    /** It clears only the failure that the page has shown. */
    @PostMapping("/pools/form")
    Mono<Rendering> order(@AuthenticationPrincipal Account caller, ServerWebExchange exchange) {
        Definitions.requireUnlimited(caller);
        return Forms.of(exchange).flatMap(form -> {
            String name = form.getOrDefault("name", "");
            String member = form.getOrDefault("member", "");
            Comment why = RequestReader.read(Forms.only(form, "comment"), Comment.class);
            return (form.containsKey("forget")
                            ? members.forget(name, member, why, caller)
                            : members.clear(name, member, form.getOrDefault("failed_in", ""), why, caller))
                    .map(applied -> Forms.after(applied, "/pools/show?name=" + name, exchange));
        });
    }
}
