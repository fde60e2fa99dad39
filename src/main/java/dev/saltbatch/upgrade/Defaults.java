package dev.saltbatch.upgrade;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What each field means in JSON that was stored before the field existed. Filling in twice changes nothing. */
final class Defaults {
    private Defaults() {}

    static void ofSpec(ObjectNode spec) {
        if (spec.has("rollout")) {
            spec.set("controls", spec.remove("rollout"));
        }
        fill(spec, "{\"rules\": 0, \"false_fails\": false}");
        fill(spec.path("controls"), """
                {"approval": false, "monitoring": {"gates": [], "interval": "PT30S", "timeout": "PT15M", "stage_wait": "PT0S"}}
                """);
        fill(spec.at("/controls/failures"), "{\"rolls_back\": false}");
        spec.at("/controls/monitoring/gates")
                .forEach(gate -> fill(gate, "{\"empty\": false, \"needs_whole_answer\": false}"));
        spec.path("steps").forEach(step -> fill(step, "{\"by_retcode\": false}"));
        ofSteps(spec.path("steps"));
    }

    /** Of a list of steps, or of their titles. */
    static void ofSteps(JsonNode steps) {
        for (int at = 0; at < steps.size(); at++) {
            fill(steps.path(at), """
                    {"place": {"part": "STEPS", "number": %d, "kind": "JOB", "run_on_limit": 0}}
                    """.formatted(at + 1));
        }
    }

    static void ofCheckpoint(JsonNode checkpoint) {
        fill(checkpoint.path("slices"), "{\"restart_checked\": false}");
        fill(checkpoint.path("controls"), "{\"further_holds\": [], \"hold_changes\": 0}");
        fill(checkpoint.path("approval"), "{\"changed_by\": []}");
        fill(checkpoint.path("gates"), "{\"after_last\": false}");
        checkpoint.at("/gates/readings").forEach(reading -> fill(reading, "{\"warming_up\": false}"));
    }

    static void ofCourse(JsonNode course) {
        fill(course, "{\"passed_over\": [], \"asked_again\": 0}");
    }

    /** A part that is not there stays away. */
    private static void fill(JsonNode part, String defaults) {
        if (part instanceof ObjectNode fields) {
            JsonMapper.shared().readTree(defaults).forEachEntry((name, value) -> {
                if (!fields.hasNonNull(name)) {
                    fields.set(name, value);
                }
            });
        }
    }
}
