package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.fleet.SimulatedMaster;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What is really on one machine. Only its jobs, and a person who mends it, change that. */
final class Machine {
    /** The jobs of a {@link Release}. A job's second argument says which it is. */
    enum Task {
        DRAIN,
        /** The deploy's {@code unless}. */
        HAS_VERSION,
        DEPLOY,
        CHECK_HEALTH,
        UNDRAIN,
        UNDO
    }

    /** What goes wrong on a machine until somebody mends it. */
    enum Flaw {
        DRAIN_FAILS,
        DEPLOY_FAILS,
        DEPLOY_FAILS_AFTER_INSTALLING,
        NEW_VERSION_IS_UNHEALTHY,
        UNDRAIN_FAILS,
        UNDO_FAILS,
        UNDO_FAILS_AFTER_REMOVING
    }

    /** The machine as one release has left it. Another release may have worked on it since. */
    static final class Trace {
        /** Whether the version was there when the release last looked, or is there by its doing. */
        boolean hasVersion;

        /** Whether the release has installed its version, and not removed it. */
        boolean changed;

        boolean drained;

        /** Whether a health check has passed since the last deploy. */
        boolean checked;

        /** Whether a dry run has come to its deploy. */
        boolean tested;

        /** Set if a person has told the service to go past a step, or a job that was given up has run after all. */
        boolean beyondThePromise;
    }

    final String id;
    final Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
    int version;
    private boolean healthy = true;
    private final Map<Jid, Trace> traces = new HashMap<>();

    Machine(String id, int version) {
        this.id = id;
        this.version = version;
    }

    Trace traceOf(Release release) {
        return traces.computeIfAbsent(release.id(), first -> new Trace());
    }

    boolean isHealthy() {
        return healthy;
    }

    void mend() {
        flaws.clear();
        healthy = true;
    }

    /** A job has its effect as it begins, so a job that is lost has had it too. */
    SimulatedMaster.Result run(Task task, Release release, boolean onlyTests) {
        Trace trace = traceOf(release);
        return switch (task) {
            case DRAIN -> setDrained(trace, true, Flaw.DRAIN_FAILS);
            case HAS_VERSION -> {
                trace.hasVersion = version == release.version();
                yield new SimulatedMaster.Result(trace.hasVersion, 0);
            }
            case DEPLOY -> onlyTests ? test(trace) : deploy(trace, release);
            case CHECK_HEALTH -> {
                trace.checked = healthy;
                yield new SimulatedMaster.Result(healthy, 0);
            }
            case UNDRAIN -> setDrained(trace, false, Flaw.UNDRAIN_FAILS);
            case UNDO -> onlyTests ? stateRun(null) : undo(trace, release);
        };
    }

    private SimulatedMaster.Result setDrained(Trace trace, boolean drained, Flaw obstacle) {
        if (flaws.contains(obstacle)) {
            return new SimulatedMaster.Result("The balancer has refused.", 1);
        }
        trace.drained = drained;
        return new SimulatedMaster.Result(true, 0);
    }

    private SimulatedMaster.Result test(Trace trace) {
        trace.tested = true;
        return stateRun(flaws.contains(Flaw.DEPLOY_FAILS) ? false : null);
    }

    private SimulatedMaster.Result deploy(Trace trace, Release release) {
        if (flaws.contains(Flaw.DEPLOY_FAILS)) {
            return stateRun(false);
        }
        version = release.version();
        healthy = !flaws.contains(Flaw.NEW_VERSION_IS_UNHEALTHY);
        trace.hasVersion = true;
        trace.changed = true;
        trace.checked = false;
        return stateRun(!flaws.contains(Flaw.DEPLOY_FAILS_AFTER_INSTALLING));
    }

    private SimulatedMaster.Result undo(Trace trace, Release release) {
        if (flaws.contains(Flaw.UNDO_FAILS)) {
            return stateRun(false);
        }
        version = release.version() - 1;
        healthy = true;
        trace.hasVersion = false;
        trace.changed = false;
        return stateRun(!flaws.contains(Flaw.UNDO_FAILS_AFTER_REMOVING));
    }

    /** A state that was only tested has no result. */
    private static SimulatedMaster.Result stateRun(Boolean result) {
        return new SimulatedMaster.Result(
                Map.of("app", Collections.singletonMap("result", result)), Objects.equals(result, false) ? 2 : 0);
    }
}
