package dev.saltbatch.dashboard.steering;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.dashboard.ShownRollout;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.RolloutQueries;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.result.view.Rendering;
import reactor.core.publisher.Mono;

/** The page for a click that came when its batch was past that. It shows what has happened meanwhile, and offers to cancel. */
@Component
record TooLate(BatchQueries queries, RolloutQueries rollouts) {
    private static final int LINES = 5;

    Mono<Rendering> show(BatchView batch, Command.Kind wanted) {
        return Mono.zip(
                queries.history(batch),
                rollouts.get(batch.jid()),
                (history, rollout) -> Rendering.view("too-late")
                        .status(HttpStatus.CONFLICT)
                        .modelAttribute("batch", batch)
                        .modelAttribute("wanted", Text.word(wanted))
                        .modelAttribute("rollout", new ShownRollout(rollout))
                        .modelAttribute("history", history.subList(Math.max(0, history.size() - LINES), history.size()))
                        .build());
    }
}
