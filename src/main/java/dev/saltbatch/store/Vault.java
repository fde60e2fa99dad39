package dev.saltbatch.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.SetupException;
import dev.saltbatch.batch.Jid;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts what must not be readable in the database, with AES-256-GCM. A sealed value is the key's four-byte
 * fingerprint, a twelve-byte nonce and the ciphertext, and opens only for the batch that it was sealed for.
 */
final class Vault {
    private static final int FINGERPRINT = 4;
    private static final int NONCE = 12;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec key;
    private final byte[] fingerprint;

    Vault(String base64Key) {
        byte[] bytes = decode(base64Key);
        key = new SecretKeySpec(bytes, "AES");
        try {
            fingerprint = Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(bytes), FINGERPRINT);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] decode(String base64Key) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64Key.strip());
            if (bytes.length == 32) {
                return bytes;
            }
        } catch (IllegalArgumentException notBase64) {
            // reported below, without the value
        }
        throw new SetupException(
                "saltbatch.encryption-key is not 32 bytes in base64. Make one with: openssl rand -base64 32");
    }

    byte[] seal(Jid batch, byte[] plain) {
        byte[] nonce = new byte[NONCE];
        random.nextBytes(nonce);
        try {
            byte[] secret = cipher(Cipher.ENCRYPT_MODE, batch, nonce).doFinal(plain);
            return ByteBuffer.allocate(FINGERPRINT + NONCE + secret.length)
                    .put(fingerprint)
                    .put(nonce)
                    .put(secret)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] open(Jid batch, byte[] sealed) {
        if (!Arrays.equals(sealed, 0, FINGERPRINT, fingerprint, 0, FINGERPRINT)) {
            throw new SetupException("It was stored under another key. Set saltbatch.encryption-key to that one.");
        }
        try {
            int start = FINGERPRINT + NONCE;
            return cipher(Cipher.DECRYPT_MODE, batch, Arrays.copyOfRange(sealed, FINGERPRINT, start))
                    .doFinal(sealed, start, sealed.length - start);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, Jid batch, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(128, nonce));
        cipher.updateAAD(batch.value().getBytes(UTF_8));
        return cipher;
    }
}
