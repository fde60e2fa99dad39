/** Who a caller is, and what each role may do. */
@NullMarked
package dev.saltbatch.security;

import org.jspecify.annotations.NullMarked;
