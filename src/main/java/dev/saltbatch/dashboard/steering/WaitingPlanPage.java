package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.dashboard.ShownPlan;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.Previews;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The preview of a batch that waits for approval, without the approver's form. It pings nobody. */
@Controller
record WaitingPlanPage(BatchQueries queries, Previews previews) {
    @GetMapping("/batches/{jid}/preview")
    Mono<Rendering> show(@PathVariable String jid, @AuthenticationPrincipal Account caller) {
        Jid id = BatchQueries.jid(jid);
        return previews.ofWaiting(id, caller)
                .zipWith(
                        queries.get(id),
                        (preview, batch) -> Rendering.view("waiting-plan")
                                .modelAttribute("batch", batch)
                                .modelAttribute("shown", ShownPlan.ofWaiting(preview, batch))
                                .build());
    }
}
