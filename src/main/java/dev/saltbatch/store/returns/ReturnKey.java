package dev.saltbatch.store.returns;

import dev.saltbatch.store.crypto.BatchCipher;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The key of one batch's returns, which is stored under the service's key. So a rotation rewrites one value for each batch, and a
 * digest can be compared only within its batch. One half encrypts, and the other keys the digests.
 */
public final class ReturnKey {
    private static final int HALF = 32;
    private static final String MAC = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    final BatchCipher cipher;
    private final SecretKeySpec ofDigests;

    ReturnKey(byte[] bytes) {
        cipher = new BatchCipher(Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, HALF)), List.of());
        ofDigests = new SecretKeySpec(bytes, HALF, HALF, MAC);
    }

    /** A new key for that batch, as it is stored. */
    public static byte[] create(BatchCipher service, String batch) {
        byte[] bytes = new byte[2 * HALF];
        RANDOM.nextBytes(bytes);
        return service.seal(batch, bytes);
    }

    long keyed(long digest) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(ofDigests);
            return ByteBuffer.wrap(mac.doFinal(
                            ByteBuffer.allocate(Long.BYTES).putLong(digest).array()))
                    .getLong();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
