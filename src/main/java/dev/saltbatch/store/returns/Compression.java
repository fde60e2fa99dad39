package dev.saltbatch.store.returns;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.util.Native;
import dev.saltbatch.setup.SetupException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The first byte of a packed value says how the rest is compressed. */
final class Compression {
    private static final byte NOT = 0;
    private static final byte ALONE = 1;
    private static final byte AGAINST_SAMPLE = 2;

    private static final int SMALLEST = 128;

    /** Below this size a sample saves less than it costs. Above the next, the higher level would hold up the loop. */
    private static final int SMALLEST_SAMPLED = 1024;

    private static final int LARGEST_SAMPLED = 1 << 20;
    private static final int FAST = 3;
    private static final int THOROUGH = 9;

    /** JSON is full of short repeats. Passing them over finds the long ones in the sample: a quarter smaller, and no slower. */
    private static final int SHORTEST_MATCH = 7;

    private static final int SEARCH_LOG = 6;

    private Compression() {}

    static void requireLibrary() {
        try {
            Native.load();
        } catch (LinkageError e) {
            throw new SetupException(
                    "The library that compresses returns cannot be unpacked and loaded. If the temporary folder is read-only or"
                            + " mounted noexec, give Java another in JAVA_OPTS, such as -DZstdTempFolder=/var/lib/saltbatch. "
                            + e.getMessage());
        }
    }

    static boolean takesSample(byte[] plain) {
        return plain.length >= SMALLEST_SAMPLED && plain.length <= LARGEST_SAMPLED;
    }

    static byte[] pack(byte[] plain, byte @Nullable [] sample) {
        if (plain.length < SMALLEST) {
            return marked(NOT, plain);
        }
        try (var zstd = new ZstdCompressCtx()) {
            zstd.setChecksum(true).setLevel(plain.length > LARGEST_SAMPLED ? FAST : THOROUGH);
            return sample == null
                    ? marked(ALONE, zstd.compress(plain))
                    : marked(
                            AGAINST_SAMPLE,
                            zstd.setMinMatch(SHORTEST_MATCH)
                                    .setSearchLog(SEARCH_LOG)
                                    .loadDict(sample)
                                    .compress(plain));
        }
    }

    private static byte[] marked(byte form, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put(form).put(rest).array();
    }

    static byte[] unpack(byte[] packed, Supplier<byte[]> sample) {
        byte[] rest = Arrays.copyOfRange(packed, 1, packed.length);
        if (packed[0] == NOT) {
            return rest;
        }
        try (var zstd = new ZstdDecompressCtx()) {
            if (packed[0] == AGAINST_SAMPLE) {
                zstd.loadDict(sample.get());
            }
            return zstd.decompress(rest, Math.toIntExact(Zstd.getFrameContentSize(rest)));
        }
    }
}
