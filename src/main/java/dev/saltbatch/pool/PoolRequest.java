package dev.saltbatch.pool;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Conditions;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Param;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.TargetRequest;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/** The fields of a pool. */
@Schema(
        name = "PoolBody",
        example =
                "{\"tgt\": \"db*\", \"group_by\": \"pg_cluster\", \"max_unavailable\": 1, \"healthy\": \"pg_isready\"}")
public record PoolRequest(
        @Schema(
                oneOf = {String.class, String[].class},
                description = "The members, as a Salt target.")
        @NotNull(message = "is missing. Give the members as a Salt target, such as \"db*\".")
        Value tgt,

        @Schema(description = "glob, or list if tgt is an array.")
        Value tgtType,

        @Schema(description = "A grain. Each of its values is a pool of its own.") @Restricts @Nullable
        String groupBy,

        @Schema(description = "How many members may be unavailable: a count or a share.") @Restricts @Nullable
        Share maxUnavailable,

        @Schema(description = "In its place: how many must stay available.") @Restricts @Nullable
        Share minAvailable,

        @Schema(oneOf = {String.class, Map.class})
        @Field(param = Param.CONDITION, doc = "A condition, as onlyif. Unless given, the member answers a ping.")
        @Restricts
        Value healthy,

        @Schema(description = "How long healthy may take. Unless given, 10.")
        @DurationMin(seconds = 1, message = BAD_TIMEOUT)
        @DurationMax(minutes = 5, message = BAD_TIMEOUT)
        @Nullable
        Duration healthyTimeout,

        @Schema(
                implementation = String[].class,
                description = "Batches that run only these are not held and not counted.")
        Value exceptFunctions,

        @Schema(description = "Whose minions they are.") @Restricts @Nullable
        String master,

        @Nullable String description) {

    /** They only read. */
    static final List<String> USUAL_EXCEPTIONS = List.of(
            "test.ping",
            "test.version",
            "status.*",
            "disk.usage",
            "grains.get",
            "grains.item",
            "grains.items",
            "pillar.get",
            "pillar.item",
            "pillar.items",
            "config.get",
            "pkg.version",
            "pkg.latest_version",
            "pkg.list_*",
            "service.status",
            "state.show_*");

    private static final String BAD_TIMEOUT = "will not do. Give 1 to 300 seconds.";
    private static final int MOST_EXCEPTIONS = 100;
    private static final Pattern EXCEPTION = Pattern.compile("[\\w-]{1,100}\\.[\\w.-]{0,100}\\*?(?<!\\.)");

    /** Throws {@link BadRequest}. */
    public static PoolRequest read(Map<String, ?> definition) {
        return RequestReader.read(definition, PoolRequest.class);
    }

    String masterName() {
        return requireNonNullElse(master, BatchRequest.DEFAULT_MASTER);
    }

    /** Throws {@link BadRequest}. */
    public PoolSpec resolve(String name) {
        Target target = TargetRequest.resolve(tgt, tgtType);
        if (target.names().size() > Target.PIECE) {
            throw tgt.bad("a pool's list may have at most " + Target.PIECE + " names. Give a glob or a grain.");
        }
        Duration timeout = requireNonNullElse(healthyTimeout, Duration.ofSeconds(10));
        return new PoolSpec(
                name,
                target,
                groupBy,
                share(),
                minAvailable != null,
                healthy.isGiven() ? check(timeout) : null,
                timeout,
                exceptions());
    }

    private Share share() {
        if (maxUnavailable != null && minAvailable != null) {
            throw new BadRequest("min_available", "does not go with max_unavailable. Leave one out.");
        }
        Share share = maxUnavailable != null ? maxUnavailable : minAvailable;
        if (share == null) {
            throw new BadRequest(
                    "max_unavailable",
                    "is missing. Give how many members may be unavailable, such as 1, or else min_available.");
        }
        if (maxUnavailable != null ? share.amount().signum() == 0 : share.percent() && share.outOf(100) == 100) {
            throw new BadRequest(
                    maxUnavailable != null ? "max_unavailable" : "min_available",
                    share + " would never let a member start. To hold all batches for a while, freeze the master.");
        }
        return share;
    }

    /** A command that hangs is ended, or a sick member would gather one for each question. */
    private Step check(Duration timeout) {
        Call call = Conditions.callOf(healthy);
        if (Functions.reboots(call) || call.mayWaitOnMinion()) {
            throw healthy.bad(
                    "it is run on every member again and again, so it must only read. It cannot be a reboot or a state run.");
        }
        boolean isCommand = Conditions.isCommand(healthy);
        return Step.of(isCommand ? call.with("timeout", timeout.toSeconds()) : call, null, null, isCommand);
    }

    private List<String> exceptions() {
        List<?> given = exceptFunctions.isGiven() ? exceptFunctions.list() : USUAL_EXCEPTIONS;
        if (given.size() > MOST_EXCEPTIONS
                || !given.stream()
                        .allMatch(item -> item instanceof String text
                                && EXCEPTION.matcher(text).matches())) {
            throw exceptFunctions.bad("give a list of up to " + MOST_EXCEPTIONS
                    + " functions, such as [test.ping, status.*]. A * may only end one, after its module.");
        }
        return given.stream().map(String::valueOf).toList();
    }

    /** Never the check, which may be secret. */
    @Override
    public String toString() {
        return "a pool";
    }
}
