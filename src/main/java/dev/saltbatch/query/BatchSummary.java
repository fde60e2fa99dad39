package dev.saltbatch.query;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.request.Launch;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What lists and polls read of a batch: nothing encrypted, and no long target. */
record BatchSummary(
        String jid,
        BatchEntity.Facts facts,
        BatchEntity.Progress progress,
        @Nullable String shortTgt) {
    /** Without stored titles, a list of functions in one step makes each step's uncertain, and then all are named. */
    private List<StepTitle> steps() {
        if (facts.stepTitles() != null) {
            StepTitle[] stored = StoredJson.read(facts.stepTitles(), StepTitle[].class);
            return IntStream.range(0, stored.length)
                    .mapToObj(at -> new StepTitle(
                            stored[at].name(),
                            stored[at].fun(),
                            requireNonNullElse(stored[at].place(), Place.plain(at + 1))))
                    .toList();
        }
        String[] functions = facts.fun().split(",", -1);
        return IntStream.range(0, facts.steps())
                .mapToObj(place -> new StepTitle(
                        null,
                        functions.length == facts.steps() ? functions[place] : facts.fun(),
                        Place.plain(place + 1)))
                .toList();
    }

    /** {@code isDryRun} is asked about a state run from a release that did not store the answer. */
    BatchView toView(Predicate<Jid> isDryRun) {
        return new BatchView(
                new Jid(jid),
                facts.origin(),
                facts.retryOf() == null ? null : new Jid(facts.retryOf()),
                facts.master(),
                facts.name(),
                facts.fun(),
                steps(),
                facts.dryRun() != null ? facts.dryRun() : Call.isStateRun(facts.fun()) && isDryRun.test(new Jid(jid)),
                facts.comment(),
                facts.rollbackOf() == null ? null : new Jid(facts.rollbackOf()),
                Objects.equals(facts.hasRollback(), true),
                facts.calendar(),
                facts.launch() == null ? null : StoredJson.read(facts.launch(), Launch.class),
                facts.requester(),
                shortTgt,
                facts.tgtType(),
                facts.metadata(),
                facts.createdBy(),
                facts.createdAt(),
                progress.toStatus(),
                progress.warning());
    }
}
