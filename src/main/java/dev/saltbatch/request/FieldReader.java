package dev.saltbatch.request;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Gives a component its value, by its type. An absent field is null, false or an empty map; a {@link Value} says so itself. */
final class FieldReader extends ValueDeserializer<Object> {
    private static final Map<Class<?>, Function<Value, @Nullable Object>> BY_TYPE = Map.ofEntries(
            Map.entry(Value.class, value -> value),
            Map.entry(Object.class, Value::json),
            Map.entry(String.class, Value::text),
            Map.entry(boolean.class, Value::flag),
            Map.entry(Boolean.class, Value::flag),
            Map.entry(Double.class, Value::decimal),
            Map.entry(Duration.class, value -> value.duration().orElseThrow()),
            Map.entry(Instant.class, Value::instant),
            Map.entry(Share.class, Value::share),
            Map.entry(WindowSize.class, Value::size),
            Map.entry(Map.class, Value::object));

    private final BeanProperty component;

    FieldReader(BeanProperty component) {
        this.component = component;
    }

    @Override
    public FieldReader createContextual(DeserializationContext context, BeanProperty property) {
        return new FieldReader(property);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        if (!(parser.getEmbeddedObject() instanceof Value value)) {
            return parser.getEmbeddedObject();
        }
        if (component.getAnnotation(Field.class) != null) {
            value.requireCarried();
        }
        Class<?> type = component.getType().getRawClass();
        boolean neverNull = type == boolean.class
                || type == Map.class
                || (type == Value.class && component.getAnnotation(NotNull.class) == null);
        return value.isGiven() || neverNull ? read(value, type) : null;
    }

    private @Nullable Object read(Value value, Class<?> type) {
        if (BY_TYPE.containsKey(type)) {
            return BY_TYPE.get(type).apply(value);
        }
        if (type == Integer.class) {
            Range range = component.getAnnotation(Range.class);
            return value.integer(range.min(), range.max()).orElseThrow();
        }
        if (type.isEnum()) { // a blank text means the first, which is the usual one
            List<String> words = wordsOf(type);
            return type.getEnumConstants()[words.indexOf(value.choice(words.get(0), words))];
        }
        return type == List.class
                ? list(value, component.getType().getContentType().getRawClass())
                : RequestReader.read(new Fields(value.object(), value.field() + "."), type);
    }

    private static List<String> wordsOf(Class<?> type) {
        return Stream.of(type.getEnumConstants())
                .map(one -> Text.word((Enum<?>) one))
                .toList();
    }

    private List<?> list(Value value, Class<?> itemType) {
        if (itemType == Object.class) {
            return value.list();
        }
        if (itemType == LabelMatcher.class) {
            return GateRequest.matchers(value);
        }
        if (itemType == WindowSize.class) {
            return value.list().stream()
                    .map(size -> new Value(value.field(), size).size())
                    .toList();
        }
        if (itemType.isEnum()) {
            List<String> words = wordsOf(itemType);
            if (value.list().isEmpty()
                    || !value.list().stream().allMatch(word -> word != null && words.contains(word))) {
                throw value.bad("give a list of one or more of: " + String.join(", ", words) + ".");
            }
            return value.list().stream()
                    .map(word -> read(new Value(value.field(), word), itemType))
                    .toList();
        }
        Size size = component.getAnnotation(Size.class); // before the items, so that a long list costs nothing
        if (!(value.json() instanceof List<?> items) || items.size() > size.max()) {
            throw value.bad(size.message());
        }
        return IntStream.range(0, items.size())
                .mapToObj(at -> {
                    var item = new Value(value.field() + "[" + at + "]", items.get(at));
                    if (!(item.json() instanceof Map)) {
                        throw itemType == StepRequest.class
                                ? item.bad("is not a step. Give an object with fun in it.")
                                : value.bad(size.message());
                    }
                    return read(item, itemType);
                })
                .toList();
    }
}
