package dev.saltbatch.store.returns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdException;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.format.StoredJson;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Reads some returns of one batch, whether they are encrypted yet or not. It is for one thread, and may block. */
public final class ReturnOpener {
    /** What stands in for a return, as Salt's {@code VALUE_TRIMMED} does. */
    private static final String REMOVED = "\"VALUE_REMOVED\"";

    private static final String UNREADABLE = "\"VALUE_UNREADABLE\"";

    private final StoredReturns store;
    private final String batch;
    private final Supplier<Optional<ReturnKey>> key;
    private final Map<Integer, byte[]> samples = new HashMap<>();

    ReturnOpener(StoredReturns store, String batch) {
        this.store = store;
        this.batch = batch;
        this.key = SingletonSupplier.of(() -> store.key(batch))::obtain;
    }

    /** The JSON of a return that has come. */
    public String json(AttemptId id, byte @Nullable [] sealed, @Nullable String clear) {
        return sealed == null
                ? requireNonNullElse(clear, REMOVED)
                : open(id, "return", sealed).orElse(UNREADABLE);
    }

    /** Empty if there is none, or no longer one, or it cannot be read. */
    public Optional<Outline> outline(
            AttemptId id, byte @Nullable [] sealed, @Nullable String clearCause, @Nullable String clearStates) {
        return sealed == null
                ? Optional.of(Outline.ofClear(clearCause, clearStates)).filter(outline -> !outline.equals(Outline.NONE))
                : open(id, "outline", sealed).map(json -> StoredJson.read(json, Outline.class));
    }

    /** The digest that a return will have once it is encrypted. */
    public long keyed(long clearDigest) {
        return key.get().map(known -> known.keyed(clearDigest)).orElse(clearDigest);
    }

    private Optional<String> open(AttemptId id, String column, byte[] sealed) {
        try {
            return key.get()
                    .map(known -> Compression.unpack(
                            known.cipher.open(id.owner(column), sealed),
                            () -> samples.computeIfAbsent(
                                    id.step(),
                                    step -> store.sample(batch, known, step).orElse(new byte[0]))))
                    .map(plain -> new String(plain, UTF_8));
        } catch (SetupException | IllegalStateException | ZstdException damaged) {
            return Optional.empty();
        }
    }
}
