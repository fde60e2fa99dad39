/** {@code saltbatch doctor}. */
@NullMarked
package dev.saltbatch.doctor;

import org.jspecify.annotations.NullMarked;
