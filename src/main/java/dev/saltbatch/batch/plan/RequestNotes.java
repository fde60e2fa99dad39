package dev.saltbatch.batch.plan;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a person should know about a request, whichever minions it finds. */
final class RequestNotes {
    private RequestNotes() {}

    static List<String> of(BatchSpec spec) {
        var notes = new ArrayList<String>();
        spec.whatIsLeftOut().ifPresent(notes::add);
        if (spec.controls().ignorePools() != null) {
            notes.add("It has ignore_pools, so it may take a cluster below its quorum. Why: "
                    + spec.controls().ignorePools());
        }
        Duration wait = spec.controls().waitForDown();
        if (wait != null) {
            notes.add("Minions that are down get the job too, if they are back within " + Text.seconds(wait)
                    + " of the batch's end.");
        }
        List<Step> own =
                spec.steps().stream().filter(step -> step.executor() == null).toList();
        if (own.stream().anyMatch(step -> Placeholders.in(step.call()).anyMatch(name -> name.startsWith("minion.")))) {
            notes.add("A step without run_on holds ${minion...}, which is sent as it is.");
        }
        if (own.stream().anyMatch(step -> !step.restarts() && Functions.reboots(step.call()))) {
            notes.add(
                    "A step takes the machine down, and has no restarts. Its slot is freed before the machine is back.");
        }
        if (!spec.dryRun() && own.stream().anyMatch(step -> step.call().asksToTest(0))) {
            notes.add(
                    "This is no dry run, although a step has test=True. Only a request whose steps all are state runs with it is one.");
        }
        return notes;
    }
}
