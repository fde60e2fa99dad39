package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A request to put a version on machines. The referees read it as it was typed, and never as the service has resolved it.
 *
 * @param id that of its rollout
 * @param launched whether it is a launch of the run's one template
 * @param machines those that its target names
 */
record Release(
        Jid id, int version, boolean launched, boolean dryRun, List<String> machines, Map<String, Object> request) {
    static final String BALANCER = "lb";
    static final String HEALTH_CHECK = "service.status";

    /** One step. Its arguments tell the machine and the referees whose job it is, and on the balancer which machine it concerns. */
    static Map<String, Object> step(Jid rollout, Machine.Task task) {
        String fun = switch (task) {
            case DRAIN, UNDRAIN -> "haproxy.set_state";
            case HAS_VERSION -> "file.contains";
            case DEPLOY, UNDO -> "state.apply";
            case CHECK_HEALTH -> HEALTH_CHECK;
        };
        var arg = new ArrayList<Object>(List.of(rollout.value(), task.name(), false));
        var step = new HashMap<String, Object>(Map.of("fun", fun, "arg", arg));
        if (task == Machine.Task.DRAIN || task == Machine.Task.UNDRAIN) {
            arg.add("${minion.id}");
            step.put("run_on", BALANCER);
        }
        if (task != Machine.Task.HAS_VERSION) {
            step.put("name", task.name());
        }
        return step;
    }

    /** In their order, without {@code always}. */
    List<Machine.Task> steps() {
        return ((List<?>) request.get("steps"))
                .stream()
                        .map(step -> Machine.Task.valueOf((String) ((Map<?, ?>) step).get("name")))
                        .toList();
    }

    boolean has(String field) {
        return request.get(field) != null && !request.get(field).equals(false);
    }

    boolean rollsBackOnFailure() {
        return !dryRun && "rollback".equals(request.get("on_failure"));
    }

    /** None if it waits for nobody. */
    Duration waitForDown() {
        return dryRun || !has("wait_for_down") ? null : Duration.ofSeconds((Integer) request.get("wait_for_down"));
    }

    /** The most machines that may be at work at once, in whichever stage. */
    int window() {
        Object last =
                request.get("batch") instanceof List<?> sizes ? sizes.get(sizes.size() - 1) : request.get("batch");
        return last instanceof Integer count ? count : Math.max(1, machines.size() / 2);
    }
}
