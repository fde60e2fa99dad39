package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** A request with {@code phases} or {@code masters}. Without {@code phases}, it is itself the one phase, which has no name. */
public final class PhasedRequest implements Request {
    public static final int MOST_PHASES = 100;
    public static final int MOST_MASTERS = 100;
    /** Of all masters together. Each decision of a rollout reads them all. */
    public static final int MOST_BATCHES = 4000;

    /** The fields that a batch's request lacks. */
    @Schema(name = "RolloutRequest")
    public record Own(
            @Field(
                    keptBy = RERUN,
                    param = Param.NESTED,
                    doc = "Requests that run one after the other. The other fields are their defaults.")
            @Restricts
            Value phases,

            @Schema(implementation = String[].class)
            @Field(keptBy = RERUN, param = Param.UNGUESSED, doc = "It runs on each of these in turn.")
            @Restricts
            Value masters,

            @Range(min = 1, max = MOST_MASTERS)
            @Field(keptBy = RERUN, param = Param.SETTING, doc = "How many masters work at a time. Unless given, 1.")
            @Nullable
            Integer mastersAtOnce) {}

    public static final List<String> OWN_FIELDS =
            List.copyOf(RequestReader.fieldsOf(Own.class).keySet());

    private final Fields sent;
    private final List<String> masters;
    private final int mastersAtOnce;
    private final List<PhaseRequest> phases;

    private PhasedRequest(Fields sent) {
        this.sent = sent.only(
                Stream.concat(OWN_FIELDS.stream(), BatchRequest.FIELDS.stream()).toList());
        var json = new HashMap<>(sent.json());
        json.keySet().retainAll(OWN_FIELDS);
        Own own = RequestReader.read(new Fields(json), Own.class);
        if (own.masters().isGiven()) {
            sent.refuse(
                    "does not go with masters. Name it in masters, or in the phase that is to run only there.",
                    "master");
        } else {
            sent.refuse("has no effect without masters. Give those too.", "masters_at_once");
        }
        masters = own.masters().isGiven()
                ? mastersIn(own.masters())
                : List.of(requireNonNullElse(sent.get("master").text(), BatchRequest.DEFAULT_MASTER));
        mastersAtOnce = requireNonNullElse(own.mastersAtOnce(), 1);
        phases = own.phases().isGiven()
                ? phasesIn(own.phases())
                : List.of(new PhaseRequest(0, null, new Fields(Map.of()), sent));
        long repeated =
                phases.stream().filter(phase -> phase.ownMaster() == null).count();
        if (repeated == 0 && own.masters().isGiven()) {
            throw sent.bad("masters", "has no effect, since each of the phases names its own master. Leave one out.");
        }
        if (repeated * (masters.size() - 1) + phases.size() > MOST_BATCHES) {
            throw sent.bad(
                    "masters",
                    "with these phases, they come to more than " + MOST_BATCHES + " batches. Split the request.");
        }
    }

    public static boolean isOne(Map<?, ?> json) {
        return OWN_FIELDS.stream().anyMatch(json::containsKey);
    }

    /** Throws {@link BadRequest}. The fields of each phase are checked by {@link PhasedSpec#of}. */
    public static PhasedRequest read(Map<?, ?> json) {
        var sent = new Fields(json);
        NewFields.check(sent, Own.class);
        NewFields.check(sent, BatchRequest.class);
        var request = new PhasedRequest(sent);
        request.phases.forEach(PhaseRequest::checkNew);
        return request;
    }

    public static PhasedRequest readAccepted(Map<?, ?> json) {
        return new PhasedRequest(new Fields(json));
    }

    private static List<String> mastersIn(Value given) {
        if (given.split().isEmpty() || given.split().size() > MOST_MASTERS) {
            throw given.bad("give a list of 1 to " + MOST_MASTERS + " names, such as [eu, us].");
        }
        var names = new LinkedHashSet<String>();
        for (Object item : given.split()) {
            var value = new Value(given.field() + "[" + names.size() + "]", item);
            String name = Value.nameOf(item);
            if (name == null || name.isEmpty()) {
                throw value.unfit("is not the name of a master.");
            }
            if (!names.add(name)) {
                throw value.unfit("is named twice. Give each master once.");
            }
        }
        return List.copyOf(names);
    }

    private List<PhaseRequest> phasesIn(Value given) {
        if (!(given.json() instanceof List<?> items) || items.isEmpty() || items.size() > MOST_PHASES) {
            throw given.bad("give a list of 1 to " + MOST_PHASES + " requests, each with a name.");
        }
        var byName = new LinkedHashMap<String, PhaseRequest>();
        for (Object item : items) {
            var value = new Value("phases[" + byName.size() + "]", item);
            if (!(item instanceof Map<?, ?> json)) {
                throw value.bad("is not a phase. Give an object with name, tgt and fun in it.");
            }
            var own = new Fields(json, value.field() + ".");
            String name = PhaseRequest.nameIn(own);
            if (byName.put(name, new PhaseRequest(byName.size(), name, own, sent)) != null) {
                throw own.get("name").unfit("is also an earlier phase's. Give each its own.");
            }
        }
        return List.copyOf(byName.values());
    }

    @Override
    public Fields sent() {
        return sent;
    }

    @Override
    public PhasedRequest with(String field, Object value) {
        var json = new LinkedHashMap<Object, @Nullable Object>(sent.json());
        json.put(field, value);
        return readAccepted(json);
    }

    @Override
    public BatchRequest first() {
        PhaseRequest phase = phases.get(0);
        return phase.explaining(() -> phase.on(
                requireNonNullElse(phase.ownMaster(), masters.get(0)), Collections.singletonMap("limit_to", null)));
    }

    /** In their turns. A phase may name another. */
    public List<String> masters() {
        return masters;
    }

    public int mastersAtOnce() {
        return mastersAtOnce;
    }

    public List<PhaseRequest> phases() {
        return phases;
    }

    /** Whether one approval is to cover all its phases. */
    public boolean needsApproval() {
        return sent.get("approval").flag();
    }

    /** Whether the names in that phase's {@code limit_to} may be meant for other phases or masters. */
    public boolean sharesLimit(PhaseRequest phase) {
        return sent.has("limit_to") || (phase.own().has("limit_to") && phase.ownMaster() == null && masters.size() > 1);
    }

    /** Each of these must turn up in some phase, or it may be mistyped. */
    public Set<MinionId> sharedNames() {
        return phases.stream()
                .filter(this::sharesLimit)
                .map(phase -> sent.has("limit_to") ? sent : phase.own())
                .distinct()
                .flatMap(fields -> fields.get("limit_to").names().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Never the fields, which may be secret. */
    @Override
    public String toString() {
        return "a request with phases";
    }
}
