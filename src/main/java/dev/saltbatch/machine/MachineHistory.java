package dev.saltbatch.machine;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Says what ran on one machine, and what that changed. */
@Service
public class MachineHistory {
    private static final int MOST_CHANGES = 100;

    private final HistoryRows rows;
    private final StoredBatches batches;
    private final DatabaseThreads database;

    MachineHistory(HistoryRows rows, StoredBatches batches, DatabaseThreads database) {
        this.rows = rows;
        this.batches = batches;
        this.database = database;
    }

    /** Newest first. An unknown id is refused, so that a mistyped one does not read as a machine on which nothing ran. */
    public Mono<List<MachineRun>> of(
            String id, HistoryFilter filter, MachineRun.@Nullable Position after, int limit, Account by) {
        return database.run(() -> {
            if (!MinionId.isValid(id)) {
                throw unknown(id, filter);
            }
            var minion = new MinionId(id);
            List<MachineRun.Part> parts = rows.parts(minion, filter, after, limit);
            if (parts.isEmpty()
                    && rows.parts(minion, new HistoryFilter(filter.master(), null, null), null, 1)
                            .isEmpty()) {
                throw unknown(id, filter);
            }
            return runsOf(minion, parts, by);
        });
    }

    private static RequestRefused unknown(String id, HistoryFilter filter) {
        String where = filter.master() == null ? "" : " of master " + BadRequest.show(filter.master());
        return new RequestRefused(
                RequestRefused.Kind.NOT_FOUND,
                "No stored batch" + where + " has the minion " + BadRequest.show(id) + ".");
    }

    private List<MachineRun> runsOf(MinionId minion, List<MachineRun.Part> parts, Account by) {
        List<Jid> jids = parts.stream().map(part -> part.position().batch()).toList();
        Map<Jid, BatchView> views =
                batches.findAll(jids).stream().collect(Collectors.toMap(BatchView::jid, batch -> batch));
        Map<Jid, List<String>> approvers = rows.approvers(jids);
        List<Jid> open = views.values().stream()
                .filter(batch -> batch.isOpenTo(by))
                .map(BatchView::jid)
                .toList();
        Map<Jid, List<HistoryRows.States>> outlines =
                rows.states(minion, open).stream().collect(Collectors.groupingBy(HistoryRows.States::batch));
        return parts.stream()
                .flatMap(part -> Stream.ofNullable(views.get(part.position().batch()))
                        .map(batch -> new MachineRun(
                                batch,
                                part,
                                approvers.getOrDefault(batch.jid(), List.of()),
                                batch.isOpenTo(by)
                                        ? changesOf(batch, part, outlines.getOrDefault(batch.jid(), List.of()))
                                        : null)))
                .toList();
    }

    /** Every attempt counts, since one that failed may have changed something. A state that failed by a requisite never ran. */
    private static MachineRun.Changes changesOf(
            BatchView batch, MachineRun.Part part, List<HistoryRows.States> outlines) {
        List<HistoryRows.States> own = outlines.stream()
                .filter(outline -> outline.executor() == part.position().executor())
                .toList();
        List<MachineRun.Change> all = own.stream()
                .flatMap(outline -> Stream.ofNullable(outline.states())
                        .flatMap(List::stream)
                        .filter(state -> !state.byRequisite())
                        .map(state -> new MachineRun.Change(
                                batch.step(outline.job()), state.sls(), state.id(), state.outcome(), state.comment())))
                .distinct()
                .toList();
        return new MachineRun.Changes(
                all.stream().limit(MOST_CHANGES).toList(),
                Math.max(0, all.size() - MOST_CHANGES),
                own.stream().anyMatch(outline -> outline.states() == null));
    }
}
