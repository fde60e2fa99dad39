package dev.saltbatch.api;

import dev.saltbatch.batch.Command;
import dev.saltbatch.scheduler.Batches;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.security.Principal;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Each route answers 200 once the master's owner has applied the command, or 202 if it is only stored so far. */
@RestController
@RequestMapping(BatchController.PATH + "/{jid}")
@Tag(name = "Steering")
class SteeringController {
    private final Batches batches;

    SteeringController(Batches batches) {
        this.batches = batches;
    }

    @PostMapping("/cancel")
    @Operation(summary = "Start no further minion")
    Mono<ResponseEntity<BatchJson>> cancel(@PathVariable String jid, Principal caller) {
        return steer(jid, new Command(Command.Kind.CANCEL, caller.getName()));
    }

    private Mono<ResponseEntity<BatchJson>> steer(String jid, Command command) {
        return batches.steer(Parameters.jid(jid), command)
                .map(steered -> steered.applied()
                        ? ResponseEntity.ok(BatchJson.of(steered.batch()))
                        : BatchController.accepted(steered.batch()));
    }
}
