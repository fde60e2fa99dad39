package dev.saltbatch.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Component;

@Component
class JpaBatchReader implements BatchReader {
    private static final Set<MinionState> TROUBLED =
            EnumSet.of(MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN);
    private static final Sort NEWEST_FIRST = Sort.by("jid").descending();

    private final BatchRepository batches;
    private final MinionRepository minions;
    private final AttemptRepository attempts;
    private final HistoryRepository history;
    private final LeaseRepository leases;
    private final BatchCipher cipher;
    private final Sql sql;

    JpaBatchReader(
            BatchRepository batches,
            MinionRepository minions,
            AttemptRepository attempts,
            HistoryRepository history,
            LeaseRepository leases,
            BatchCipher cipher,
            Sql sql) {
        this.cipher = cipher;
        this.sql = sql;
        this.batches = batches;
        this.minions = minions;
        this.attempts = attempts;
        this.history = history;
        this.leases = leases;
    }

    private static <R, T> List<T> read(Supplier<List<R>> query, Function<R, T> view) {
        return Outages.detect(query).stream().map(view).toList();
    }

    @Override
    public Optional<BatchView> find(Jid batch) {
        return Outages.detect(() -> batches.findSummary(batch.value())).map(row -> row.toView(this::isDryRun));
    }

    /** Finds it out from the request, once. */
    private boolean isDryRun(Jid batch) {
        try {
            byte[] request = cipher.open(
                    batch.value(),
                    Outages.detect(() -> batches.findRequest(batch.value())).get(0));
            boolean dryRun = RequestReader.read(
                            StoredJson.readObject(new String(request, UTF_8)),
                            MasterProfile.USUAL,
                            BatchSpec.FIRST_RULES)
                    .dryRun();
            sql.inTransaction(jdbc -> batches.storeDryRun(batch.value(), dryRun));
            return dryRun;
        } catch (SetupException | BadRequest unreadable) {
            return false;
        }
    }

    @Override
    public Optional<String> target(Jid batch) {
        return Outages.detect(() -> batches.findTarget(batch.value()));
    }

    @Override
    public List<BatchView> list(BatchFilter filter, @Nullable Jid olderThan, int limit) {
        return read(
                () -> batches.findBy(
                        BatchSpecifications.of(filter, olderThan),
                        query -> query.as(BatchSummary.class)
                                .sortBy(NEWEST_FIRST)
                                .limit(limit)
                                .all()),
                row -> row.toView(this::isDryRun));
    }

    @Override
    public List<MinionView> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit) {
        return read(
                () -> page(batch.value(), states, requireNonNullElse(after, ""), limit),
                MinionRepository.Summary::toView);
    }

    private List<MinionRepository.Summary> page(String batch, Set<MinionState> states, String after, int limit) {
        if (states.isEmpty()) {
            return minions.findPage(batch, after, limit);
        }
        String[] words = states.stream().map(Text::word).toArray(String[]::new);
        return TROUBLED.containsAll(states)
                ? minions.findTroubledPageIn(batch, words, after, limit)
                : minions.findPageIn(batch, words, after, limit);
    }

    @Override
    public Optional<MinionRecord> minion(Jid batch, MinionId minion) {
        return Outages.detect(() -> minions.findById(new MinionEntity.Key(batch.value(), minion.value())))
                .map(MinionEntity::toRecord);
    }

    @Override
    public List<AttemptView> attempts(Jid batch, List<MinionId> names) {
        return read(() -> attempts.findOfMinions(batch.value(), texts(names)), AttemptEntity::toView);
    }

    @Override
    public Map<MinionId, Long> returnSizes(Jid batch, List<MinionId> names) {
        return Outages.detect(() -> attempts.findSizes(batch.value(), texts(names))).stream()
                .collect(Collectors.toMap(size -> new MinionId(size.minion()), AttemptRepository.Size::bytes));
    }

    private static List<String> texts(List<MinionId> names) {
        return names.stream().map(MinionId::value).toList();
    }

    @Override
    public List<HistoryEntry> history(Jid batch) {
        return read(() -> history.findByBatchOrderByNumber(batch.value()), HistoryEntity::toEntry);
    }

    @Override
    public List<Jid> retriesOf(Jid batch) {
        return read(() -> batches.findRetries(batch.value()), Jid::new);
    }

    @Override
    public MasterStatus status(String master) {
        return Outages.detect(() -> leases.findIfOwned(master))
                .orElse(new MasterStatus(master, "No replica is running its batches.", null, null));
    }

    @Override
    public List<Jid> rollbacksOf(Jid batch) {
        return read(() -> batches.findRollbacks(batch.value()), Jid::new);
    }
}
