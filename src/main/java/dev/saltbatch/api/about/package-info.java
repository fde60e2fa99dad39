/** What the service says of itself. */
@NullMarked
package dev.saltbatch.api.about;

import org.jspecify.annotations.NullMarked;
