package dev.saltbatch.salt.format;

import static dev.saltbatch.salt.format.SecretMask.changed;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.spec.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Masks one request, as the last step before it is shown. Nothing may read what it gives. */
public final class RequestMask {
    private final Map<String, @Nullable Object> withoutParameters;
    private final SecretValues secrets;
    private final UnaryOperator<@Nullable Object> guess;

    /** How each of the request's values is shown. Of equal ones, one with a secret decides. */
    private final Map<Object, Object> shown = new HashMap<>();

    /** {@code places} are those of its secret parameters. */
    public RequestMask(Map<?, ?> request, SecretPlaces places, boolean forApprover) {
        this.withoutParameters = places.maskIn(request);
        this.secrets = new SecretValues(places.valuesIn(request));
        this.guess = forApprover ? new ApproverMask(withoutParameters)::over : SecretMask::overValue;
        if (!places.paths().isEmpty()) {
            pair(request, withoutParameters);
        }
    }

    private void pair(@Nullable Object value, @Nullable Object masked) {
        if (value instanceof Map<?, ?> map && masked instanceof Map<?, ?> maskedMap) {
            map.forEach((key, item) -> pair(item, maskedMap.get(key)));
        } else if (value instanceof List<?> list && masked instanceof List<?> maskedList) {
            IntStream.range(0, list.size()).forEach(at -> pair(list.get(at), maskedList.get(at)));
        } else if (value != null && masked != null) {
            shown.merge(value, masked, (one, other) -> one.equals(value) ? other : one);
        }
    }

    public Map<String, @Nullable Object> overRequest() {
        var masked = SecretMask.overFields(withoutParameters, guess);
        masked.computeIfPresent(
                "phases",
                (field, phases) -> ((List<?>) phases)
                        .stream().map(phase -> overLabels((Map<?, ?>) phase)).toList());
        return overLabels(masked);
    }

    /** They are never run. */
    private static Map<String, @Nullable Object> overLabels(Map<?, ?> fields) {
        return changed(fields, (field, value) -> field.equals("metadata") ? SecretMask.overValue(value) : value);
    }

    /** One of the request's jobs, without its secrets. */
    public Step over(Step step) {
        var fields = new LinkedHashMap<String, @Nullable Object>();
        fields.put("arg", step.call().arg().stream().map(this::overArgument).toList());
        fields.put("kwarg", changed(step.call().kwarg(), (name, value) -> overArgument(value)));
        fields.put("expect", step.expect());
        Map<String, @Nullable Object> masked = SecretMask.overFields(fields, guess);
        var call = new Call(
                step.call().functions(),
                step.call().compound(),
                (List<?>) requireNonNull(masked.get("arg")),
                changed((Map<?, ?>) requireNonNull(masked.get("kwarg")), (name, value) -> value));
        return step.showing(call, masked.get("expect"));
    }

    /** A text that the job has made of another, as by splitting {@code name=value}, is searched for the secrets. */
    private @Nullable Object overArgument(@Nullable Object value) {
        if (shown.containsKey(value)) {
            return shown.get(value);
        }
        if (value instanceof Map<?, ?> map) {
            return changed(map, (name, item) -> overArgument(item));
        }
        return value instanceof List<?> list
                ? list.stream().map(this::overArgument).toList()
                : secrets.maskIn(value);
    }
}
