package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.spec.read.BadRequest;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SaltYaml;
import dev.saltbatch.salt.format.TooMuch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/** Makes a request from the form for a new batch. */
final class StartForm {
    private static final List<String> PLAIN = List.of("name", "master", "tgt", "tgt_type", "fun", "max_failures");

    private StartForm() {}

    static Map<String, ?> request(Map<String, String> form) {
        var request = new TreeMap<String, Object>();
        try {
            request.putAll(SaltYaml.fields(form.getOrDefault("more", "")));
        } catch (IllegalArgumentException e) {
            throw new BadRequest("More fields", String.valueOf(e.getMessage()));
        }
        var typed = new TreeMap<String, Object>();
        try {
            typed.putAll(SaltArguments.of(form.getOrDefault("arg", "")
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList()));
        } catch (TooMuch e) {
            throw new BadRequest("arg", String.valueOf(e.getMessage()));
        }
        PLAIN.stream().filter(form::containsKey).forEach(field -> typed.put(field, requireNonNull(form.get(field))));
        if (form.containsKey("batch")) {
            typed.put("batch", List.of(form.get("batch").split(",", -1)));
        }
        typed.forEach((field, value) -> {
            if (request.put(field, value) != null) {
                throw new BadRequest(field, "is given in the form and under \"More fields\". Give it once.");
            }
        });
        return request;
    }

    /** Tells whether the form has changed since its preview. It need not be hard to forge: the caller is an operator. */
    static String fingerprint(Map<String, ?> request) {
        return "/" + UUID.nameUUIDFromBytes(JsonMapper.shared().writeValueAsBytes(request));
    }
}
