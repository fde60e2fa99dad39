package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.ALL;
import static dev.saltbatch.request.Field.KeptBy.NONE;
import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.SETTING;
import static dev.saltbatch.request.Param.TARGET;

import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Transport;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that say which machines a batch is for. */
public record TargetRequest(
        @Schema(oneOf = {String.class, String[].class})
        @NotNull(message = "is missing. " + REMEDY)
        @Field(keptBy = RERUN, param = TARGET, doc = "A Salt target. A list may be a text with commas.")
        Value tgt,

        @Field(keptBy = RERUN, param = FIXED, doc = "glob, or list if tgt is an array.")
        Value tgtType,

        @Field(keptBy = RERUN, param = FIXED, doc = "Salt's older name for tgt_type.")
        Value exprForm,

        @Field(keptBy = RERUN, param = FIXED, doc = "Separates nested keys of a grain or pillar.") @Nullable
        String delimiter,

        @Schema(oneOf = {String.class, String[].class})
        @Field(keptBy = RERUN, param = TARGET, doc = "Only these. A name that the target lacks is down.")
        @Restricts
        Value limitTo,

        @Schema(oneOf = {String.class, String[].class})
        @Field(keptBy = NONE, param = TARGET, doc = "Minions that are down, whatever they answer.")
        @Restricts
        Value countAsDown,

        @Field(keptBy = ALL, param = SETTING, doc = "Minions, as is usual, salt-ssh hosts, or both.") @Nullable
        Transport transport) {
    private static final String REMEDY = "Give a Salt target, such as \"web*\".";

    /** Salt answers an unknown type as it does a target that matches nobody, so a typo is caught here. */
    private static final List<String> TYPES = List.of(
            "glob",
            "list",
            "pcre",
            "grain",
            "grain_pcre",
            "pillar",
            "pillar_pcre",
            "pillar_exact",
            "compound",
            "compound_pillar_exact",
            "nodegroup",
            "ipcidr",
            "range");

    Target resolve() {
        return resolve(tgt, tgtType, exprForm);
    }

    /** For something else that has these two fields. */
    public static Target resolve(Value tgt, Value tgtType) {
        return resolve(tgt, tgtType, new Value("expr_form", null));
    }

    private static Target resolve(Value tgt, Value tgtType, Value exprForm) {
        String older = exprForm.choice(tgt.json() instanceof List ? Target.LIST : "glob", TYPES);
        String type = tgtType.choice(older, TYPES);
        if (exprForm.isGiven() && !type.equals(older)) {
            throw exprForm.unfit("contradicts tgt_type \"" + type + "\". Give only tgt_type.");
        }
        if (type.equals(Target.LIST)) {
            return Target.listing(tgt.names());
        }
        if (tgt.json() instanceof List) {
            throw tgt.bad("a list does not go with tgt_type \"" + type + "\". Give a text, or tgt_type \"list\".");
        }
        String expression = Value.nameOf(tgt.json());
        if (expression == null || expression.isEmpty() || !Text.isStorable(expression)) {
            throw tgt.unfit("is not a target. " + REMEDY);
        }
        return Target.matching(type, expression);
    }

    /** None for minions alone. */
    @Nullable
    Transport transportTo(Target target) {
        if (transport == null || transport == Transport.MINION) {
            return null;
        }
        if (!List.of("glob", "pcre", Target.LIST).contains(target.type())) {
            throw tgtType.bad("salt-ssh finds hosts by name alone. Give glob, pcre or list, or leave transport out.");
        }
        if (target.expression().contains("@")) {
            throw tgt.bad("salt-ssh reads what comes before @ as a user's name. Give the hosts as a list.");
        }
        return transport;
    }
}
