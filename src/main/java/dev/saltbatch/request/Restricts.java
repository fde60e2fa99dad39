package dev.saltbatch.request;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a field without which more can happen. Its key is refused if it is empty, as it is once its value has been commented out. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Restricts {
    /** Whether an empty text is a value here, so that only null is refused. */
    boolean takesBlank() default false;
}
