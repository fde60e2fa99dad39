package dev.saltbatch.salt;

import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs a function on salt-ssh hosts. The reply comes when they have done the work, or after the call's timeout. */
public interface HostCaller {
    void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply);
}
