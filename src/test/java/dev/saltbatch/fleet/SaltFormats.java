package dev.saltbatch.fleet;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Writes the simulated master's events and cache entries as salt-api does. */
final class SaltFormats {
    private static final JsonMapper PYTHON =
            JsonMapper.builder().disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS).build();

    private SaltFormats() {}

    static String json(Object value) {
        return PYTHON.writeValueAsString(value);
    }

    static String yaml(Object value) {
        return new YAMLMapper().writeValueAsString(value);
    }

    static boolean isBinary(SimulatedMaster.Result result) {
        return result.value() instanceof byte[];
    }

    /** The event's frame, or null if Python could not write it as JSON. */
    static String frame(SimulatedMaster.Event event, int maxEventSize) {
        if (event instanceof SimulatedMaster.Published published) {
            SimulatedMaster.Job job = published.job();
            return frame(
                    "salt/job/" + job.jid() + "/new",
                    Map.of(
                            "jid",
                            job.jid(),
                            "tgt",
                            job.tgt(),
                            "fun",
                            job.fun(),
                            "arg",
                            job.arg(),
                            "minions",
                            published.minions()));
        }
        if (event instanceof SimulatedMaster.Returned returned) {
            SimulatedMaster.Job job = returned.job();
            Map<String, Object> data = fields(returned.result());
            data.putAll(Map.of("id", returned.minion(), "jid", job.jid(), "fun", job.fun(), "fun_args", job.arg()));
            data.put("metadata", job.metadata());
            if (data.get("return") instanceof String text && text.length() > maxEventSize) {
                data.put("return", "VALUE_TRIMMED");
            }
            return isBinary(returned.result())
                    ? null
                    : frame("salt/job/" + job.jid() + "/ret/" + returned.minion(), data);
        }
        if (event instanceof SimulatedMaster.Started started) {
            return frame(
                    "salt/job/" + started.job().jid() + "/start/" + started.minion(), Map.of("id", started.minion()));
        }
        if (event instanceof SimulatedMaster.Custom custom) {
            return custom.data() instanceof byte[] ? null : frame(custom.tag(), custom.data());
        }
        return frame("salt/auth", Map.of("id", ((SimulatedMaster.SignedIn) event).minion(), "act", "accept"));
    }

    private static String frame(String tag, Object data) {
        return "data: {\"data\": " + json(data) + ", \"tag\": " + json(tag) + "}\n\n";
    }

    private static Map<String, Object> fields(SimulatedMaster.Result result) {
        var fields = new HashMap<String, Object>();
        fields.put("return", result.value());
        fields.put("retcode", result.retcode());
        fields.put("success", result.retcode() == 0);
        return fields;
    }

    static Map<String, Object> record(String jid, SimulatedMaster.Entry entry, int maxEventSize) {
        if (entry == null) {
            return Map.of("jid", jid, "Error", "Cannot contact returner or no job with this jid", "Result", Map.of());
        }
        var results = new LinkedHashMap<String, Object>();
        long size = entry.results.values().stream()
                .mapToLong(result -> result.value() instanceof String text ? text.length() : 0)
                .sum();
        entry.results.forEach((minion, result) -> {
            boolean cut = size > maxEventSize
                    && result.value() instanceof String text
                    && text.length() > maxEventSize / 10; // the answer crosses the bus
            results.put(minion, fields(cut ? new SimulatedMaster.Result("VALUE_TRIMMED", result.retcode()) : result));
        });
        return Map.of(
                "jid",
                jid,
                "Function",
                entry.recorded.fun(),
                "Arguments",
                entry.recorded.arg(),
                "Target",
                entry.recorded.tgt(),
                "Result",
                results);
    }
}
