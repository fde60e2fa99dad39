package dev.saltbatch.request;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Says of a component of a batch's request what becomes of it in other batches and in templates. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Field {
    /** Which later batches take a field over. From {@code RETRY} on, each includes the one before. */
    enum KeptBy {
        /** It stands in a step, a gate or the silence, and goes wherever that goes. */
        PARENT,
        /** It belongs to one batch. */
        NONE,
        RETRY,
        /** The dashboard's form for running a batch again, too. */
        RERUN,
        /** A rollback too. That is to reach everyone at once, so it keeps no stages, budget, times or clean-up. */
        ALL
    }

    KeptBy keptBy() default KeptBy.PARENT;

    Param param();

    /** For the OpenAPI document. */
    String doc() default "";
}
