package dev.saltbatch.salt;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import java.util.function.Consumer;

/** What a master has stored of its jobs. */
public interface JobCache {
    void readCache(CacheRead read, Consumer<CacheResult> reply);
}
