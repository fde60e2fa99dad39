package dev.saltbatch.store.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.setup.SetupException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts what must not be readable in the database, with AES-256-GCM. A sealed value is the key's four-byte
 * fingerprint, a twelve-byte nonce and the ciphertext, and opens only for its owner: a JID, or a table and a name.
 */
public final class BatchCipher {
    private static final int FINGERPRINT = 4;
    /** Making one costs more than sealing a short return. */
    private static final ThreadLocal<@Nullable Cipher> CIPHERS = new ThreadLocal<>();

    private static final int NONCE = 12;

    private final SecureRandom random = new SecureRandom();
    private final Map<String, SecretKeySpec> keys = new LinkedHashMap<>();
    private final String current;

    /** Seals with {@code key}, and opens with the others too. */
    public BatchCipher(String key, List<String> others) {
        current = add("saltbatch.encryption-key", key);
        others.stream()
                .filter(other -> !other.isBlank())
                .forEach(other -> add("A key in saltbatch.other-encryption-keys", other));
    }

    private String add(String setting, String base64Key) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64Key.strip());
            if (bytes.length == 32) {
                String fingerprint =
                        fingerprintOf(MessageDigest.getInstance("SHA-256").digest(bytes));
                keys.put(fingerprint, new SecretKeySpec(bytes, "AES"));
                return fingerprint;
            }
        } catch (IllegalArgumentException notBase64) {
            // reported below, without the value
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        throw new SetupException(setting + " is not 32 bytes in base64. Make one with: openssl rand -base64 32");
    }

    private static String fingerprintOf(byte[] bytes) {
        return HexFormat.of().formatHex(bytes, 0, FINGERPRINT);
    }

    /** In hexadecimal, like the others. */
    public String fingerprint() {
        return current;
    }

    public List<String> otherFingerprints() {
        return keys.keySet().stream().filter(other -> !other.equals(current)).toList();
    }

    public byte[] seal(String owner, byte[] plain) {
        byte[] nonce = new byte[NONCE];
        random.nextBytes(nonce);
        try {
            byte[] secret = cipher(Cipher.ENCRYPT_MODE, current, owner, nonce).doFinal(plain);
            return ByteBuffer.allocate(FINGERPRINT + NONCE + secret.length)
                    .put(HexFormat.of().parseHex(current))
                    .put(nonce)
                    .put(secret)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public byte[] open(String owner, byte[] sealed) {
        try {
            int start = FINGERPRINT + NONCE;
            byte[] nonce = Arrays.copyOfRange(sealed, FINGERPRINT, start);
            return cipher(Cipher.DECRYPT_MODE, fingerprintOf(sealed), owner, nonce)
                    .doFinal(sealed, start, sealed.length - start);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, String fingerprint, String owner, byte[] nonce) throws GeneralSecurityException {
        SecretKeySpec key = keys.get(fingerprint);
        if (key == null) {
            throw new SetupException(
                    "It is not stored under saltbatch.encryption-key. Add its key to saltbatch.other-encryption-keys.");
        }
        Cipher cipher = CIPHERS.get();
        if (cipher == null) {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
            CIPHERS.set(cipher);
        }
        cipher.init(mode, key, new GCMParameterSpec(128, nonce));
        cipher.updateAAD(owner.getBytes(UTF_8));
        return cipher;
    }
}
