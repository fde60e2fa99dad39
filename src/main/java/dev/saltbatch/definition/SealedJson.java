package dev.saltbatch.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The encrypted form of a template's or a schedule's definition. */
public record SealedJson(BatchCipher cipher, String table) {
    public byte[] seal(String name, Map<String, ?> definition) {
        return cipher.seal(table + " " + name, StoredJson.write(definition).getBytes(UTF_8));
    }

    public Map<String, ?> open(String name, byte[] sealed) {
        return StoredJson.readObject(new String(cipher.open(table + " " + name, sealed), UTF_8));
    }

    /** The same for the text that was typed for it. */
    public byte @Nullable [] sealText(String name, @Nullable String text) {
        return text == null ? null : cipher.seal(table + " " + name, text.getBytes(UTF_8));
    }

    public @Nullable String openText(String name, byte @Nullable [] sealed) {
        return sealed == null ? null : new String(cipher.open(table + " " + name, sealed), UTF_8);
    }
}
