package dev.saltbatch.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.spec.BatchSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request with phases or masters that has been checked as a whole.
 *
 * @param specs of each phase that runs, by its place. They are the first master's, and the others differ only in their timeouts.
 * @param leftOut the phases that do not run
 */
public record PhasedSpec(
        PhasedRequest request, List<Phase> phases, Map<Integer, BatchSpec> specs, List<LeftOut> leftOut) {
    /** {@code spec} is what it would run otherwise, and {@code why} a sentence for people. */
    public record LeftOut(List<String> masters, BatchSpec spec, String why) {}

    /** Resolves a batch's request, or throws {@link BadRequest}. */
    public interface Check {
        BatchSpec apply(BatchRequest request);
    }

    /** {@code requireMaster} refuses an unknown master. Throws {@link BadRequest}. */
    public static PhasedSpec of(PhasedRequest request, Check check, Consumer<String> requireMaster) {
        requireMasters(request, requireMaster);
        var specs = new TreeMap<Integer, BatchSpec>();
        var leftOut = new ArrayList<LeftOut>();
        for (PhaseRequest phase : request.phases()) {
            phase.explaining(() -> resolve(request, phase, check, leftOut))
                    .ifPresent(spec -> specs.put(phase.place(), spec));
        }
        if (specs.isEmpty()) {
            throw request.sent()
                    .bad(
                            request.sent().get("dry_run").flag() ? "dry_run" : "limit_to",
                            "it leaves none of the phases to run. "
                                    + leftOut.get(0).why());
        }
        requireOneKindOfRun(request, specs);
        requireTestKept(request);
        if (request.phases().stream().anyMatch(PhaseRequest::rollsBack)
                && request.phases().stream().noneMatch(phase -> phase.fields().containsKey("rollback"))) {
            PhaseRequest phase = request.phases().stream()
                    .filter(PhaseRequest::rollsBack)
                    .findFirst()
                    .orElseThrow();
            throw (phase.own().has("on_failure") ? phase.own() : request.sent())
                    .bad("on_failure", "\"rollback\" needs the steps that undo. Give them in rollback.");
        }
        return new PhasedSpec(request, inTurns(request, specs), specs, leftOut);
    }

    private static void requireMasters(PhasedRequest request, Consumer<String> requireMaster) {
        for (int at = 0; request.sent().has("masters") && at < request.masters().size(); at++) {
            try {
                requireMaster.accept(request.masters().get(at));
            } catch (BadRequest e) {
                throw new BadRequest("masters[" + at + "]", e.problem());
            }
        }
    }

    /** A phase that is left out is checked all the same. */
    private static Optional<BatchSpec> resolve(
            PhasedRequest request, PhaseRequest phase, Check check, List<LeftOut> leftOut) {
        String own = phase.ownMaster();
        List<String> masters = own == null ? request.masters() : List.of(own);
        String master = masters.get(0);
        if (phase.isOutsideLimit()) {
            leftOut.add(new LeftOut(
                    masters,
                    check.apply(phase.on(master, Collections.singletonMap("limit_to", null))),
                    "Phase " + phase.name()
                            + " is left out, since its limit_to and the request's have no name in common."));
            return Optional.empty();
        }
        BatchRequest batch = phase.on(master, Map.of());
        try {
            return Optional.of(check.apply(batch));
        } catch (BadRequest e) {
            if (!e.field().equals("dry_run") || !Boolean.TRUE.equals(batch.dryRun()) || phase.name() == null) {
                throw e;
            }
            leftOut.add(new LeftOut(
                    masters,
                    check.apply(batch.with("dry_run", false)),
                    "This dry run leaves out phase " + phase.name() + ", since only a state run can be tested."));
            return Optional.empty();
        }
    }

    /** Nobody can tell whether tests beside real phases were meant as a dry run. */
    private static void requireOneKindOfRun(PhasedRequest request, Map<Integer, BatchSpec> specs) {
        Map<Boolean, List<Integer>> tests = specs.keySet().stream()
                .collect(Collectors.partitioningBy(
                        place -> requireNonNull(specs.get(place)).dryRun()));
        if (!request.sent().has("dry_run") && tests.values().stream().noneMatch(List::isEmpty)) {
            Function<Boolean, @Nullable String> first = isTest -> request.phases()
                    .get(requireNonNull(tests.get(isTest)).get(0))
                    .name();
            throw new BadRequest(
                    "dry_run",
                    "is missing. Phase " + first.apply(true) + " has test=True, but phase " + first.apply(false)
                            + " would run for real. Give dry_run: true to change nothing, or dry_run: false to run the phases as they are.");
        }
    }

    /** A phase's {@code kwarg} replaces the default whole, and with it a {@code test} that may be meant for all. */
    private static void requireTestKept(PhasedRequest request) {
        Predicate<Fields> hasTest = fields -> fields.get("kwarg").object().containsKey("test");
        if (!request.sent().has("dry_run") && hasTest.test(request.sent())) {
            for (PhaseRequest phase : request.phases()) {
                if (phase.own().has("kwarg") && !hasTest.test(phase.own())) {
                    throw phase.own()
                            .bad(
                                    "kwarg",
                                    "replaces the one with test in it, so phase " + phase.name()
                                            + " would run for real. Give dry_run: true to change nothing, or dry_run: false to run the phases as they are.");
                }
            }
        }
    }

    private static List<Phase> inTurns(PhasedRequest request, Map<Integer, BatchSpec> specs) {
        boolean undoesAny = specs.values().stream().anyMatch(spec -> spec.rollback() != null);
        var phases = new ArrayList<Phase>();
        for (int turn = 0; turn < request.masters().size(); turn++) {
            for (var entry : specs.entrySet()) {
                PhaseRequest phase = request.phases().get(entry.getKey());
                BatchSpec spec = entry.getValue();
                String own = phase.ownMaster();
                if (own == null || turn == 0) {
                    phases.add(new Phase(
                            phases.size() + 1,
                            phase.place(),
                            phase.name(),
                            requireNonNullElse(own, request.masters().get(turn)),
                            turn,
                            own != null,
                            spec.fun(),
                            spec.controls().calendar(),
                            spec.dryRun(),
                            spec.controls().subset() != null,
                            spec.rollback() != null,
                            undoesAny && phase.rollsBack(),
                            phase.needsOwnApproval(),
                            spec.controls().waitForDown()));
                }
            }
        }
        return phases;
    }

    public BatchSpec specOf(Phase phase) {
        return requireNonNull(specs.get(phase.place()));
    }

    /** Also of the phases that are left out. */
    public List<BatchSpec> allSpecs() {
        return Stream.concat(specs.values().stream(), leftOut.stream().map(LeftOut::spec))
                .toList();
    }

    public boolean isDryRun() {
        return phases.stream().allMatch(Phase::dryRun);
    }

    /** Runs a further check on each phase, and says in which a complaint arose. */
    public void checkEach(Consumer<BatchSpec> check) {
        specs.forEach((place, spec) -> request.phases().get(place).explaining(() -> {
            check.accept(spec);
            return spec;
        }));
    }
}
