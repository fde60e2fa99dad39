package dev.saltbatch.store;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;
import java.util.EnumSet;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;

/** Stores constants as the lower-case words that the API shows. */
abstract class Words<E extends Enum<E>> implements AttributeConverter<E, String> {
    private final Map<String, E> byWord;

    @SuppressWarnings("unchecked") // the subclass names it
    Words() {
        var type = (Class<E>) requireNonNull(GenericTypeResolver.resolveTypeArgument(getClass(), Words.class));
        this.byWord = EnumSet.allOf(type).stream().collect(Collectors.toMap(Text::word, constant -> constant));
    }

    @Override
    public @Nullable String convertToDatabaseColumn(@Nullable E constant) {
        return constant == null ? null : Text.word(constant);
    }

    @Override
    public @Nullable E convertToEntityAttribute(@Nullable String word) {
        return word == null ? null : requireNonNull(byWord.get(word), "A newer release wrote this row.");
    }

    @Converter(autoApply = true)
    static class OfOrigin extends Words<Origin> {}

    @Converter(autoApply = true)
    static class OfBatchKind extends Words<BatchKind> {}

    @Converter(autoApply = true)
    static class OfBatchState extends Words<BatchState> {}

    @Converter(autoApply = true)
    static class OfMinionState extends Words<MinionState> {}

    @Converter(autoApply = true)
    static class OfSlotUse extends Words<SlotUse> {}

    @Converter(autoApply = true)
    static class OfReason extends Words<Reason.Code> {}

    @Converter(autoApply = true)
    static class OfHistory extends Words<HistoryEntry.Kind> {}
}
