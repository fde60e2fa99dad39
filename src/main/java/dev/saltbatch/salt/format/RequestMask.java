package dev.saltbatch.salt.format;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Call;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Masks one request, as the last step before it is shown. Nothing may read what it gives. */
public final class RequestMask {
    private final Map<?, ?> request;
    private final SecretPlaces places;
    private final SecretValues secrets;
    private final UnaryOperator<@Nullable Object> guess;

    /** {@code places} are those of its secret parameters. */
    public RequestMask(Map<?, ?> request, SecretPlaces places, boolean forApprover) {
        this.request = request;
        this.places = places;
        this.secrets = places.valuesIn(request);
        this.guess = forApprover ? new ApproverMask(places.maskIn(request))::over : SecretMask::overValue;
    }

    public Map<String, @Nullable Object> overRequest() {
        return SecretMask.overFields(places.maskIn(request), guess);
    }

    /** One of the request's jobs. Its arguments may have moved, so secret parameters are known by their values. */
    public Call over(Call call) {
        Map<?, ?> masked = (Map<?, ?>) requireNonNull(guess.apply(Map.of(
                "arg", call.arg().stream().map(secrets::maskInArgument).toList(),
                "kwarg", keywords(call.kwarg(), secrets::maskInArgument))));
        return new Call(
                call.functions(),
                call.compound(),
                (List<?>) requireNonNull(masked.get("arg")),
                keywords((Map<?, ?>) requireNonNull(masked.get("kwarg")), value -> value));
    }

    private static Map<String, ?> keywords(Map<?, ?> kwarg, UnaryOperator<@Nullable Object> change) {
        var changed = new LinkedHashMap<String, @Nullable Object>();
        kwarg.forEach((name, value) -> changed.put(String.valueOf(name), change.apply(value)));
        return changed;
    }
}
