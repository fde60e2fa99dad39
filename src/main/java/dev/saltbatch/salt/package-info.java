/** What the service asks of a Salt master. The packages below this one do the asking. */
@NullMarked
package dev.saltbatch.salt;

import org.jspecify.annotations.NullMarked;
