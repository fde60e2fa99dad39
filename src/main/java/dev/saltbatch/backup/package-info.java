/** {@code saltbatch backup} and {@code saltbatch restore}. */
@NullMarked
package dev.saltbatch.backup;

import org.jspecify.annotations.NullMarked;
