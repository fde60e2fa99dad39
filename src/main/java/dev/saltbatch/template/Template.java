package dev.saltbatch.template;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.definition.Catalog;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Param;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Spelling;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A template as a person gave it: a request with {@code ${params.NAME}} in it, and a schema for each such parameter. */
public final class Template {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{params\\.([^{}]*+)}");
    private static final Pattern MISTYPED =
            Pattern.compile("\\$\\{\\s*+(?:param|parameter|parameters)\\.|\\$\\{\\s++params\\.");
    private static final int MOST_PARAMETERS = 50;
    private static final int MOST_CALENDARS = 1000;

    /** The fields of a template. Its request is checked as one only when the parameters are filled in. */
    @Schema(requiredProperties = "request")
    public record Body(
            @Nullable String description,
            @Schema(description = "A JSON Schema for each.") Map<String, ?> parameters,

            @Schema(description = "The fields of a request, with phases or masters too.")
            Map<String, ?> request,

            @Schema(
                    description = "The values of the OIDC roles claim that may launch it.",
                    implementation = String[].class)
            Value launcherRoles) {
        @Override
        public String toString() {
            return "a template";
        }
    }

    /** A request, and the paths of its {@link SecretPlaces}. */
    public record Filled(Map<String, Object> request, List<List<String>> secrets) {
        @Override
        public String toString() {
            return "a filled template";
        }
    }

    private final Map<String, Parameter> parameters = new LinkedHashMap<>();
    private final Map<String, ?> request;
    private final List<String> launcherRoles;
    private final PlaceholderCount placeholders = new PlaceholderCount();

    /** Throws {@link BadRequest}. */
    public Template(Map<String, ?> definition) {
        Body body = RequestReader.read(definition, Body.class);
        if (body.parameters().size() > MOST_PARAMETERS) {
            throw new BadRequest("parameters", "there are more than " + MOST_PARAMETERS + ".");
        }
        var allowance = new CheckAllowance();
        body.parameters().forEach((name, schema) -> parameters.put(name, new Parameter(name, schema, allowance)));
        request = body.request();
        if (request.isEmpty()) {
            throw new BadRequest("request", "is missing. Give a batch's fields, such as tgt, fun and batch.");
        }
        if (!(requireNonNullElse(body.launcherRoles().json(), List.of()) instanceof List<?> roles)
                || !roles.stream().allMatch(role -> role instanceof String text && text.matches("[^\\p{Cc}]{1,200}"))) {
            throw body.launcherRoles().bad("give a list of values of the OIDC roles claim.");
        }
        launcherRoles = roles.stream().map(String::valueOf).toList();
        replaceAll((text, position) -> {
            PLACEHOLDER.matcher(text).results().forEach(use -> placeholders.add(use, position));
            checkUses(text, position);
            return text;
        });
    }

    /** The keywords that a parameter's schema may have. */
    public static List<String> keywords() {
        return Parameter.OUTERMOST_KEYWORDS;
    }

    public static Template of(Map<String, ?> definition, Catalog catalog) {
        return catalog.once(definition, Template.class, Template::new);
    }

    /** Throws {@link BadRequest} for the faults that keep it from being stored, but not from being read. */
    void checkNew() {
        var allowance = new CheckAllowance();
        parameters.values().forEach(parameter -> parameter.checkNew(allowance));
    }

    /** The calendars that it names with those values, and with all that its other parameters offer. */
    Stream<String> calendars(Map<String, ?> given) {
        return levelsOf(request)
                .map(fields -> fields.get("calendar"))
                .filter(String.class::isInstance)
                .flatMap(text -> calendars((String) text, given))
                .distinct();
    }

    /** The top level, and then each phase. */
    private static Stream<Map<?, ?>> levelsOf(Map<?, ?> request) {
        Stream<?> phases = request.get("phases") instanceof List<?> list ? list.stream() : Stream.empty();
        return Stream.concat(
                Stream.of(request), phases.filter(Map.class::isInstance).map(phase -> (Map<?, ?>) phase));
    }

    /** The phase in which that text stands, or the top level. */
    private Map<?, ?> levelOf(Position position) {
        return position.inBatch().equals(position.path())
                ? request
                : (Map<?, ?>) ((List<?>) requireNonNull(request.get("phases")))
                        .get(Integer.parseInt(position.path().get(1)));
    }

    private Stream<String> calendars(String text, Map<String, ?> given) {
        List<String> names = List.of(text);
        for (var use : PLACEHOLDER.matcher(text).results().toList()) {
            List<?> values = given.get(use.group(1)) == null
                    ? requireNonNull(parameters.get(use.group(1))).offered()
                    : List.of(given.get(use.group(1)));
            names = names.stream()
                    .flatMap(name -> values.stream().map(value -> name.replace(use.group(), String.valueOf(value))))
                    .distinct()
                    .limit(MOST_CALENDARS)
                    .toList();
        }
        return names.stream().map(String::strip);
    }

    List<String> launcherRoles() {
        return launcherRoles;
    }

    public boolean isPlain(String parameter) {
        return parameters.containsKey(parameter) && !parameters.get(parameter).secret;
    }

    private void checkUses(String text, Position position) {
        if (MISTYPED.matcher(text).find()) {
            throw new BadRequest(position.field(), "a parameter is written ${params.NAME}.");
        }
        for (Matcher use = PLACEHOLDER.matcher(text); use.find(); ) {
            Parameter parameter = parameters.get(use.group(1));
            boolean alone = use.group().equals(text);
            if (parameter == null) {
                throw new BadRequest(
                        position.field(),
                        BadRequest.show(use.group(1)) + " is not among the parameters. "
                                + (parameters.isEmpty()
                                        ? "Give its schema there."
                                        : Spelling.hint(use.group(1), parameters.keySet())));
            }
            if (position.kind() == Param.FIXED) {
                throw new BadRequest(
                        position.field(),
                        "a parameter cannot stand here, because it would choose what runs or how it is checked.");
            }
            if (parameter.secret && !position.keepsSecrets()) {
                throw new BadRequest(
                        position.field(),
                        "a secret parameter can stand only in arg, kwarg and conditions. Viewers see the rest.");
            }
            if (!(alone && position.takesAnyValueAlone()) && !parameter.isLimited(alone)) {
                throw new BadRequest(
                        "parameters." + parameter.name,
                        "it stands in " + position.field()
                                + ", so it must be a number, a boolean, or a string with an enum or a pattern"
                                + (alone ? "; or an array of those." : "."));
            }
        }
    }

    /** Throws {@link BadRequest} unless the values are just those that the template takes. Those {@code storedAsSecrets} stay secret. */
    Filled fill(Map<String, ?> given, Set<String> storedAsSecrets) {
        var fields = new Fields(given, "parameters.").only(parameters.keySet());
        var values = new HashMap<String, @Nullable Object>();
        var allowance = new CheckAllowance();
        parameters.forEach((name, parameter) -> {
            if (!fields.has(name) && !parameter.hasDefault()) {
                throw fields.bad(name, "is missing, and has no default.");
            }
            values.put(name, fields.has(name) ? given.get(name) : parameter.defaultValue());
            parameter.check(values.get(name), "parameters." + name, allowance);
        });
        placeholders.requireRoomFor(values);
        var secrets = new ArrayList<List<String>>();
        Map<String, Object> filled = replaceAll((text, position) -> {
            return replace(text, position, values, (parameter, path) -> {
                if (storedAsSecrets.contains(parameter) && !position.keepsSecrets()) {
                    throw new BadRequest(
                            "parameters." + parameter,
                            "it was stored as a secret, and viewers would see it in " + position.field()
                                    + ". Give it another value.");
                }
                if (storedAsSecrets.contains(parameter) || !isPlain(parameter)) {
                    secrets.add(path);
                }
            });
        });
        return new Filled(filled, secrets);
    }

    /** A request such as a launch would make, to check the template with. */
    Map<String, Object> sample() {
        var values = new HashMap<String, @Nullable Object>();
        parameters.forEach(
                (name, parameter) -> values.put(name, parameter.example().orElse(parameter.standIn())));
        placeholders.requireRoomFor(values);
        Map<String, Object> sample = replaceAll((text, position) -> position.kind() == Param.UNGUESSED
                        && (isGuessed(text)
                                || (position.inBatch().equals(List.of("reserve"))
                                        && isGuessed(
                                                levelOf(position).get("calendar") + " " + request.get("calendar"))))
                ? null
                : replace(text, position, values, (parameter, path) -> {}));
        Iterator<Map<?, ?>> typed = levelsOf(request).iterator();
        for (Map<?, ?> level : levelsOf(sample).toList()) {
            Map<?, ?> original = typed.next();
            level.keySet().removeIf(field -> level.get(field) == null && original.get(field) != null);
        }
        if (request.containsKey("masters") && !sample.containsKey("masters")) {
            sample.remove("masters_at_once");
        }
        return sample;
    }

    private boolean isGuessed(String text) {
        return PLACEHOLDER
                .matcher(text)
                .results()
                .anyMatch(use ->
                        requireNonNull(parameters.get(use.group(1))).example().isEmpty());
    }

    /** In one pass, so that no value is read as a placeholder. {@code placed} is told where each parameter's value has come to stand. */
    private @Nullable Object replace(
            String text,
            Position position,
            Map<String, @Nullable Object> values,
            BiConsumer<String, List<String>> placed) {
        Matcher first = PLACEHOLDER.matcher(text);
        if (!first.find()) {
            return text;
        }
        boolean alone = first.group().equals(text);
        var built = new StringBuilder();
        Matcher use = PLACEHOLDER.matcher(text);
        while (use.find()) {
            Parameter parameter = requireNonNull(parameters.get(use.group(1)));
            Object value = values.get(parameter.name);
            String before = text.substring(0, use.start());
            ValueGuard.check(parameter, value, position, alone ? null : before);
            String shown = value instanceof Double || value instanceof BigDecimal
                    ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
                    : String.valueOf(value);
            use.appendReplacement(built, "");
            int start = built.length();
            built.append(isInPattern(before, position) && !parameter.isListed() ? shown.replace(".", "\\.") : shown);
            placed.accept(parameter.name, alone ? position.path() : position.pathOfPart(start, built.length()));
        }
        String joined = use.appendTail(built).toString();
        Object filled = alone && !isInPattern("", position) ? values.get(first.group(1)) : joined;
        ValueGuard.checkArgument(
                requireNonNull(parameters.get(first.group(1))), text.substring(0, first.start()), filled, position);
        return filled;
    }

    /** Whether what follows that text is read as a regular expression. */
    private boolean isInPattern(String before, Position position) {
        Map<?, ?> own = levelOf(position);
        Stream<Map<?, ?>> users = own.equals(request)
                ? levelsOf(request).filter(level -> level.equals(request) || !level.containsKey("tgt"))
                : Stream.of(own.containsKey("tgt_type") ? own : request, own);
        String type = users.map(level -> level.get("tgt_type") + " " + level.get("expr_form"))
                .collect(Collectors.joining(" "));
        return position.inBatch().get(0).equals("tgt")
                && (type.contains("pcre")
                        || (type.contains("compound") && before.matches("(?s)(.*\\s)?[EPJ]\\S?@\\S*")));
    }

    private Map<String, Object> replaceAll(BiFunction<String, Position, @Nullable Object> replacement) {
        return replaceIn(request, List.of(), replacement);
    }

    private Map<String, Object> replaceIn(
            Map<?, ?> map, List<String> path, BiFunction<String, Position, @Nullable Object> replacement) {
        var copy = new LinkedHashMap<String, Object>();
        map.forEach((key, item) -> {
            if (PLACEHOLDER.matcher(String.valueOf(key)).find()) {
                throw new BadRequest(
                        "request" + (path.isEmpty() ? "" : "." + path.get(0)), "a parameter cannot stand in a key.");
            }
            copy.put(String.valueOf(key), replaceAt(item, path, key, replacement));
        });
        return copy;
    }

    private @Nullable Object replaceAt(
            @Nullable Object value,
            List<String> parent,
            Object key,
            BiFunction<String, Position, @Nullable Object> replacement) {
        List<String> path =
                Stream.concat(parent.stream(), Stream.of(String.valueOf(key))).toList();
        if (value instanceof Map<?, ?> map) {
            return replaceIn(map, path, replacement);
        }
        if (value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(at -> replaceAt(list.get(at), path, at, replacement))
                    .toList();
        }
        return value instanceof String text ? replacement.apply(text, Position.of(request, path)) : value;
    }
}
