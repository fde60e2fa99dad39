package dev.saltbatch.scheduler;

import dev.saltbatch.batch.StoredRows;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.FollowUp;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.rules.PhaseStatus;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.PhasesDecision;
import dev.saltbatch.rollout.rules.RolloutBatch;
import dev.saltbatch.rollout.rules.RolloutDecision;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.rollout.rules.StoredPhases;
import dev.saltbatch.rollout.rules.StoredRollout;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.store.format.StoredJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tables of one rollout with phases, and the transactions that the service makes on them around the real rules. */
final class SimulatedPhases {
    /** A rule broken on purpose, by what the rules are given to read, and the breach that must follow. */
    enum Sabotage {
        NONE(""),
        ONE_MORE_MASTER_AT_ONCE("masters work at once|before"),
        PAUSE_IS_FORGOTTEN("paused"),
        PHASES_ARE_SWAPPED("before|undone under"),
        TURN_IS_NOT_STORED("begins twice"),
        PREVIEW_IS_OF_LATER("approver");

        final String breach;

        Sabotage(String breach) {
            this.breach = breach;
        }
    }

    /** A batch or a preview. {@code round} is what a person or the rollout had asked for when it was made. */
    record Batch(StoredRows rows, Phase phase, FollowUp place, BatchRequest request, Instant createdAt, Round round) {
        BatchKind kind() {
            return place.kind();
        }

        boolean hasEnded() {
            return rows.status.state().isFinished();
        }

        RolloutBatch forRules() {
            return new RolloutBatch(
                    rows.jid,
                    kind(),
                    rows.status,
                    rows.spec.titles(),
                    rows.spec.controls().calendar(),
                    false,
                    createdAt);
        }
    }

    private record News(int phase, MinionId back) {}

    final List<Batch> batches = new ArrayList<>();
    final Map<Phase, Batch> previews = new HashMap<>();
    final Map<Phase, PhaseStatus> phases = new LinkedHashMap<>();
    RolloutStatus status = RolloutStatus.BEGUN;
    Round round;
    Jid id;
    PhaseReferee referee;
    Sabotage sabotage = Sabotage.NONE;

    private final Simulation world;
    private final List<News> news = new ArrayList<>();
    private final List<String> story = new ArrayList<>();
    private PhasedRequest request;
    private int version;

    SimulatedPhases(Simulation world) {
        this.world = world;
    }

    boolean hasEnded() {
        return id == null || (status.finishedAt() != null && news.isEmpty());
    }

    boolean hasNews() {
        return !news.isEmpty();
    }

    Optional<Batch> batch(Jid jid) {
        return batches.stream().filter(batch -> batch.rows.jid.equals(jid)).findFirst();
    }

    List<Batch> batchesOf(Phase phase) {
        return batches.stream().filter(batch -> batch.phase.equals(phase)).toList();
    }

    void submit(Jid rollout, Map<String, Object> typed, Supplier<Jid> jids) {
        id = rollout;
        request = PhasedRequest.read(typed);
        referee = new PhaseReferee(this, world, typed);
        note("Asked: " + new TreeMap<>(typed));
        PhasedSpec.of(request, this::check, master -> {})
                .phases()
                .forEach(phase -> phases.put(phase, PhaseStatus.OWED));
        round = Round.first("operator", world.time.instant(), null, request.needsApproval());
        var rules = new PhasedRollout(stored(jids), world.time.instant());
        rules.begin();
        write(rules.decide());
    }

    private BatchSpec check(BatchRequest one) {
        return one.resolve(SimulatedLink.profileOf(world.sites.get(one.masterName())));
    }

    /** An owner has committed these changes. */
    void written(Changes changes, List<MinionRecord> admitted) {
        batch(changes.batch()).ifPresent(batch -> {
            changes.history().forEach(line -> note(batch.phase.title() + ", " + batch.kind() + ": " + line.text()));
            admitted.forEach(minion -> referee.admitted(batch, minion));
            if ((changes.statusChanged() && batch.hasEnded()) || changes.showsSteering()) {
                news.add(new News(batch.phase.number(), null));
            }
        });
    }

    Map<Jid, OwnerStore.Wait> waits(String master) {
        var waits = new LinkedHashMap<Jid, OwnerStore.Wait>();
        phases.forEach((phase, its) -> {
            if (phase.master().equals(master) && !its.waiting().awaited().isEmpty()) {
                waits.put(
                        batchesOf(phase).get(0).rows.jid,
                        new OwnerStore.Wait(
                                version, its.waiting().until(), its.waiting().awaited()));
            }
        });
        return waits;
    }

    void cameBack(String master, Set<MinionId> minions) {
        phases.forEach((phase, its) -> minions.stream()
                .filter(minion ->
                        phase.master().equals(master) && its.waiting().awaited().contains(minion))
                .forEach(minion -> news.add(new News(phase.number(), minion))));
    }

    /** Every replica does this every second. */
    void decideIfDue(SimulatedReplica replica) {
        Instant due = status.finishedAt() == null ? status.dueAt() : null;
        if (!news.isEmpty() || (due != null && !due.isAfter(world.time.instant()))) {
            replica.session.statement(() -> decide(replica, null, rules -> {}));
        }
    }

    /** What follows by itself comes first, in a transaction of its own. */
    void ask(SimulatedReplica replica, String what, Consumer<PhasedRollout> asked) {
        boolean taken = false;
        while (!taken) {
            taken = replica.session.statement(() -> decide(replica, what, asked));
        }
    }

    /** One transaction. Returns whether it has come to the person's request. */
    private boolean decide(SimulatedReplica replica, String what, Consumer<PhasedRollout> asked) {
        var rules = new PhasedRollout(stored(replica.jids), world.time.instant());
        news.forEach(one -> rules.news(one.phase, one.back));
        boolean goesOn = rules.advance();
        if (!goesOn && what != null) {
            try {
                asked.accept(rules);
                rules.upcoming();
            } catch (RequestRefused | BadRequest refused) {
                note(what + " is refused: " + refused.getMessage());
                referee.refused(what);
                return true;
            }
            note(what + " is taken");
            referee.taken(what);
        }
        news.clear();
        write(rules.decide());
        return !goesOn;
    }

    private void write(PhasesDecision decision) {
        boolean hadEnded = status.finishedAt() != null;
        decision.whole().history().forEach(line -> note(line.text()));
        status = decision.whole().status();
        round = StoredJson.read(StoredJson.write(decision.round()), Round.class);
        decision.phases()
                .forEach((phase, its) -> phases.put(phase, StoredJson.read(StoredJson.write(its), PhaseStatus.class)));
        version++;
        decision.commands().forEach(sent -> world.database.send(sent.batch(), sent.command()));
        decision.previews().forEach(next -> previews.put(next.place().phase(), store(next, Origin.PREVIEW)));
        for (RolloutDecision.NextBatch next : decision.batches()) {
            Batch batch = store(next, Origin.API);
            referee.follows(batch, hadEnded && next.byItself());
            batches.add(batch);
        }
        if (status.finishedAt() != null) {
            referee.checkEnd();
        }
    }

    private Batch store(RolloutDecision.NextBatch next, Origin origin) {
        Instant now = world.time.instant();
        var rows = new StoredRows(next.jid(), next.spec(), now);
        rows.status = BatchStatus.accepted(
                next.spec(),
                null,
                next.spec().controls().approval() && next.place().approved(),
                now);
        rows.kind = next.place().kind();
        rows.origin = origin;
        world.database.batches.put(
                next.jid(), new SimulatedDatabase.Row(next.request().masterName(), rows, now));
        return new Batch(rows, next.place().phase(), next.place(), next.request(), now, round);
    }

    private StoredPhases stored(Supplier<Jid> jids) {
        var source = new StoredPhases.Source() {
            @Override
            public StoredRollout.Source of(List<RolloutBatch> some) {
                return sourceOf(some, jids);
            }

            @Override
            public PhasedRequest request() {
                return request;
            }

            @Override
            public Map<String, Object> bounds(Phase phase) {
                return Map.of();
            }
        };
        return new StoredPhases(
                id,
                status,
                sabotage == Sabotage.PAUSE_IS_FORGOTTEN
                        ? new Round(
                                round.asked(), round.approved(), null, round.stop(), round.rollsBack(), round.before())
                        : round,
                request.mastersAtOnce() + (sabotage == Sabotage.ONE_MORE_MASTER_AT_ONCE ? 1 : 0),
                request.needsApproval(),
                storedPhases(),
                batches.stream().map(Batch::forRules).toList(),
                source);
    }

    private List<StoredPhases.StoredPhase> storedPhases() {
        var all = new ArrayList<StoredPhases.StoredPhase>();
        phases.forEach((phase, its) -> {
            List<RolloutBatch> own = StoredPhases.sinceLastBeginning(batchesOf(phase), Batch::kind).stream()
                    .map(Batch::forRules)
                    .toList();
            boolean isLost = sabotage == Sabotage.TURN_IS_NOT_STORED
                    && !own.isEmpty()
                    && own.get(0).status().finishedAt() != null;
            all.add(new StoredPhases.StoredPhase(
                    phase,
                    isLost ? PhaseStatus.OWED : its,
                    isLost ? List.of() : own,
                    previews.containsKey(phase) ? previews.get(phase).forRules() : null,
                    null));
        });
        if (sabotage == Sabotage.PHASES_ARE_SWAPPED) {
            Collections.reverse(all);
        }
        return all;
    }

    private Batch find(Jid jid) {
        return Stream.concat(batches.stream(), previews.values().stream())
                .filter(batch -> batch.rows.jid.equals(jid))
                .findFirst()
                .orElseThrow();
    }

    private StoredRollout.Source sourceOf(List<RolloutBatch> some, Supplier<Jid> jids) {
        return new StoredRollout.Source() {
            @Override
            public List<Run> runs() {
                return some.stream()
                        .map(one -> find(one.jid()))
                        .flatMap(SimulatedPhases.this::runsOf)
                        .toList();
            }

            @Override
            public BatchSpec spec(Jid batch) {
                return find(batch).rows.spec;
            }

            @Override
            public Fields request(Jid batch) {
                return find(batch).request.sent();
            }

            @Override
            public boolean wasSentAs(Jid batch, BatchRequest other) {
                return request(batch).json().equals(other.sent().json());
            }

            @Override
            public Collection<MinionId> like(Jid batch, String minion) {
                return List.of(new MinionId(minion));
            }

            @Override
            public BatchSpec check(BatchRequest one) {
                return SimulatedPhases.this.check(one);
            }

            @Override
            public Jid freshJid() {
                return jids.get();
            }
        };
    }

    private Stream<Run> runsOf(Batch batch) {
        List<Run> runs = batch.rows.runs(batch.kind());
        boolean addsLatecomer = sabotage == Sabotage.PREVIEW_IS_OF_LATER && batch.rows.origin == Origin.PREVIEW;
        return Stream.concat(
                runs.stream(),
                runs.stream()
                        .limit(addsLatecomer ? 1 : 0)
                        .map(run -> new Run(
                                new MinionId(PhaseScenario.LATECOMER),
                                run.batch(),
                                run.outcome(),
                                run.reason(),
                                null,
                                null)));
    }

    void note(String event) {
        story.add(world.time.millis() % 86_400_000 + " ms: " + event);
    }

    void promise(int number, boolean kept, String breach) {
        if (!kept) {
            throw new AssertionError("Promise " + number + " is broken: " + breach + ". " + this);
        }
    }

    @Override
    public String toString() {
        return id == null ? "" : "Rollout " + String.join("\n", story) + "\n" + status + "\n" + round;
    }
}
