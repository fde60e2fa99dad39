package dev.saltbatch.summary;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.MissingDigests;
import dev.saltbatch.store.sql.Outages;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

@Component
class JpaDigestReader implements DigestReader {
    private static final Set<MinionState> UNENDED =
            EnumSet.of(MinionState.PINGING, MinionState.QUEUED, MinionState.RUNNING);
    private static final int PIECE = 500;

    private final DigestRepository digests;
    private final MissingDigests missing;

    JpaDigestReader(DigestRepository digests, MissingDigests missing) {
        this.digests = digests;
        this.missing = missing;
    }

    @Override
    public List<Ending> endings(Jid batch) {
        missing.fillIn(batch);
        return Outages.detect(() -> digests.findEndings(batch.value())).stream()
                .filter(ending -> !UNENDED.contains(ending.state()))
                .toList();
    }

    @Override
    public List<Example> examples(Jid batch, List<String> minions) {
        return Outages.detect(() -> digests.findExamples(batch.value(), minions));
    }

    @Override
    public Optional<String> returnOf(Jid batch, String minion) {
        return Outages.detect(() -> digests.findReturn(batch.value(), minion));
    }

    @Override
    public List<StateRun> stateRuns(Jid batch) {
        return Outages.detect(() -> digests.findStateRuns(batch.value()));
    }

    @Override
    public Map<Long, List<ReturnDigest.NotableState>> outlines(Jid batch, List<StateRun> runs) {
        var outlines = new HashMap<Long, List<ReturnDigest.NotableState>>();
        for (int from = 0; from < runs.size(); from += PIECE) {
            List<StateRun> piece = runs.subList(from, Math.min(runs.size(), from + PIECE));
            Outages.detect(() -> digests.findOutlines(
                            batch.value(),
                            piece.stream().map(StateRun::minion).toList(),
                            piece.stream().map(StateRun::outlineDigest).toList()))
                    .forEach(row -> outlines.put(
                            row.digest(), List.of(StoredJson.read(row.json(), ReturnDigest.NotableState[].class))));
        }
        return outlines;
    }

    @Override
    public List<JobCount> jobCounts(Jid batch) {
        return Outages.detect(() -> Stream.concat(
                        digests.countEnded(batch.value(), MinionState.RUNNING).stream(),
                        digests.countRunning(batch.value(), MinionState.RUNNING).stream())
                .toList());
    }
}
