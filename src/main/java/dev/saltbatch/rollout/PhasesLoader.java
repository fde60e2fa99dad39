package dev.saltbatch.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.rollout.rules.RolloutBatch;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.StoredPhases;
import dev.saltbatch.rollout.rules.StoredRollout;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Reads a rollout with phases or masters, for callers and for its rules. Every method blocks. */
@Component
record PhasesLoader(
        PhaseRepository repository,
        StoredBatches batches,
        BatchQueries queries,
        RunStore runs,
        RolloutLoader loader,
        BatchCipher cipher) {

    /** With its batches and its previews as callers see them. */
    record Loaded(StoredPhases stored, PhaseRepository.Whole whole, Map<Jid, BatchView> batches) {}

    /** {@code all} are the rollout's batches. Empty if retention has just removed it. */
    Optional<PhaseView.All> view(Jid id, List<BatchView> all) {
        return repository
                .findWhole(id.value())
                .map(whole -> new PhaseView.All(
                        phasesOf(id, all).stream()
                                .map(one -> new PhaseView(
                                        one.phase(), one.status(), one.batches(), one.preview(), countsOf(one)))
                                .toList(),
                        whole.mastersAtOnce(),
                        whole.approval(),
                        whole.round()));
    }

    private Map<Standing, Integer> countsOf(PhaseView phase) {
        RolloutStatus decided = phase.decided();
        BatchView preview = phase.preview();
        if (phase.batches().isEmpty() && (preview == null || !phase.phase().hasSubset())) {
            return Map.of(
                    Standing.PENDING,
                    preview == null ? 0 : preview.status().counts().targeted());
        }
        return decided != null ? requireNonNull(decided.counts()) : runs.count(phase.counted());
    }

    /** Without their counts. */
    private List<PhaseView> phasesOf(Jid id, List<BatchView> all) {
        List<PhaseRepository.Row> rows = repository.findRows(id.value());
        List<Jid> pings = rows.stream()
                .map(PhaseRepository.Row::previewJid)
                .filter(Objects::nonNull)
                .map(Jid::new)
                .toList();
        Map<String, BatchView> previews = pings.isEmpty()
                ? Map.of()
                : batches.findAll(pings).stream()
                        .collect(Collectors.toMap(batch -> batch.jid().value(), batch -> batch));
        Map<Integer, List<BatchView>> byPhase =
                all.stream().collect(Collectors.groupingBy(batch -> requireNonNull(batch.phaseNumber())));
        return rows.stream()
                .map(row -> {
                    Phase phase = row.phase();
                    List<BatchView> own = StoredPhases.sinceLastBeginning(
                            byPhase.getOrDefault(phase.number(), List.of()), BatchView::kind);
                    return new PhaseView(
                            phase,
                            row.status(),
                            own,
                            row.previewJid() == null ? null : previews.get(row.previewJid()),
                            Map.of());
                })
                .toList();
    }

    Loaded load(JdbcClient jdbc, Jid id) {
        PhaseRepository.Whole whole = whole(id);
        RolloutStatus status = jdbc.sql("SELECT * FROM rollout WHERE id = ?")
                .param(id.value())
                .query((row, number) -> RolloutLoader.status(row))
                .single();
        List<BatchView> all = queries.ofRollouts(List.of(id));
        List<PhaseView> phases = phasesOf(id, all);
        Map<Jid, BatchView> views = Stream.concat(
                        all.stream(), phases.stream().flatMap(phase -> Stream.ofNullable(phase.preview())))
                .collect(Collectors.toMap(BatchView::jid, batch -> batch));
        Map<String, Jid> replacedBy = whole.launchJson() == null ? Map.of() : laterLaunches(jdbc, id);
        Function<List<BatchView>, List<RolloutBatch>> forRules = some ->
                some.stream().map(batch -> RolloutLoader.forRules(batch, false)).toList();
        var stored = new StoredPhases(
                id,
                status,
                whole.round(),
                whole.mastersAtOnce(),
                whole.approval(),
                phases.stream()
                        .map(one -> new StoredPhases.StoredPhase(
                                one.phase(),
                                one.status(),
                                forRules.apply(one.batches()),
                                one.preview() == null ? null : RolloutLoader.forRules(one.preview(), false),
                                replacedBy.get(one.phase().master())))
                        .toList(),
                forRules.apply(all),
                sourceOf(id, views));
        return new Loaded(stored, whole, views);
    }

    PhaseRepository.Whole whole(Jid id) {
        return repository.findWhole(id.value()).orElseThrow(() -> RolloutQueries.noSuchRollout(id.value()));
    }

    /** For each master, the first later launch of the same template that is no dry run. */
    private static Map<String, Jid> laterLaunches(JdbcClient jdbc, Jid id) {
        var later = new HashMap<String, Jid>();
        jdbc.sql("""
                SELECT one, min(later.id)
                FROM rollout JOIN rollout AS later ON later.template = rollout.template AND later.id > rollout.id AND NOT later.dry_run,
                     unnest(coalesce(later.masters, ARRAY[later.master])) AS one
                WHERE rollout.id = ? GROUP BY one
                """).param(id.value()).query(row -> {
            later.put(row.getString(1), new Jid(row.getString(2)));
        });
        return later;
    }

    /** The request as it was sent, arguments included. Empty for a rollout of one phase on one master. */
    Optional<Map<String, Object>> request(Jid id) {
        return repository.findRequest(id.value()).stream()
                .findFirst()
                .map(bytes -> StoredJson.readObject(new String(cipher.open(id.value(), bytes), UTF_8)));
    }

    private StoredPhases.Source sourceOf(Jid id, Map<Jid, BatchView> views) {
        Supplier<PhasedRequest> request = SingletonSupplier.of(() -> PhasedRequest.readAccepted(
                RolloutLoader.unlessDamaged(id, this::request).orElseThrow()));
        var bounds = new HashMap<Integer, Map<String, @Nullable Object>>();
        return new StoredPhases.Source() {
            @Override
            public StoredRollout.Source of(List<RolloutBatch> some) {
                return loader.sourceOf(some.stream()
                        .map(batch -> requireNonNull(views.get(batch.jid())))
                        .toList());
            }

            @Override
            public PhasedRequest request() {
                return request.get();
            }

            @Override
            public Map<String, @Nullable Object> bounds(Phase phase) {
                return bounds.computeIfAbsent(
                        phase.number(),
                        number -> new HashMap<>(StoredJson.readObject(
                                repository.findBounds(id.value(), number).orElse("{}"))));
            }
        };
    }
}
